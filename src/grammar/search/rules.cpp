#include "grammar/search/rules.hpp"

#include <algorithm>
#include <cwctype>
#include <set>
#include <utility>

namespace ostend::grammar {
namespace {

using Kind = Node::Kind;

constexpr NonterminalId unreached = ~NonterminalId{0};

/// Of one sort. Any other constant can still be deduced.
constexpr std::size_t most_listed_constants = 24;

/// A macro that uses each parameter once is just a nested rule.
bool is_linear(const Operator& callee) {
  if (!callee.body || callee.body->kind != Kind::call) return false;
  std::vector<unsigned> uses(callee.parameters.size());
  for_each_node(callee.body, [&](const Term& part) {
    if (part->kind == Kind::variable) ++uses[part->value];
  });
  return std::ranges::count(uses, 1) == std::ssize(uses);
}

/// The longest stretches of the first output that all outputs have, and the marks in the inputs.
std::vector<std::wstring> telling_strings(const Problem& problem) {
  const auto cases =
      std::span(problem.cases).first(std::min<std::size_t>(problem.cases.size(), 20));
  std::vector<Text> outputs;
  std::set<wchar_t> marks;
  for (const Case& known : cases) {
    if (!known.output) continue;
    if (problem.function.result.is_string()) outputs.push_back(text_of(*known.output));
    for (std::size_t i = 0; i < known.calls[0].size(); ++i) {
      if (!problem.function.parameters[i].sort.is_string()) continue;
      for (const wchar_t mark : text_of(known.calls[0][i])) {
        if (mark < 128 && std::iswalnum(mark) == 0) marks.insert(mark);
      }
    }
  }
  std::vector<std::wstring> found{L"", L" "};
  for (const wchar_t mark : marks) found.emplace_back(1, mark);
  for (Text rest = outputs.empty() ? Text() : outputs[0].substr(0, 200); !rest.empty();) {
    const auto in_all = [&](Text part) {
      return std::ranges::all_of(outputs, [&](Text text) { return text.find(part) != Text::npos; });
    };
    std::size_t length = 0;
    while (length < rest.size() && in_all(rest.substr(0, length + 1))) ++length;
    if (length > 0) found.emplace_back(rest.substr(0, length));
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return found;
}

/// Those to enumerate where any constant of the sort is allowed.
std::vector<Term> listed_constants(Sort sort, const Problem& problem) {
  std::vector<Term> listed;
  const auto add = [&](Word value) {
    const auto equal = [&](const Term& known) { return same(sort, known->value, value); };
    if (listed.size() < most_listed_constants && std::ranges::none_of(listed, equal)) {
      listed.push_back(literal(sort, value));
    }
  };
  if (sort.is_string()) {
    for (const std::wstring& text : telling_strings(problem)) add(word_of(text));
  } else {
    for (const Word value : {Word{0}, Word{1}, all_bits, Word{2}}) add(value & sort.mask());
  }
  for (const Term& known : problem.literals) {
    if (known->sort == sort) add(known->value);
  }
  return listed;
}

/// The nonterminal, and those that rules such as `Start -> Number` let it stand for.
std::vector<std::size_t> stands_for(const Syntax& syntax, std::size_t nonterminal) {
  std::vector<std::size_t> all{nonterminal};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Term& rule : syntax.nonterminals[all[i]].rules) {
      if (rule->kind == Kind::hole && std::ranges::count(all, rule->value) == 0) {
        all.push_back(rule->value);
      }
    }
  }
  return all;
}

}  // namespace

Rules::Rules(const Problem& problem) : numbers_(problem.syntax.nonterminals.size(), unreached) {
  const auto& written = problem.syntax.nonterminals;
  // A start that only names another nonterminal would have every term of it a second time.
  const bool alias = !written[0].any_constant && written[0].rules.size() == 1 &&
                     written[0].rules[0]->kind == Kind::hole;
  reached_.push_back(alias ? written[0].rules[0]->value : 0);
  numbers_[0] = numbers_[reached_[0]] = start;
  nonterminals_.push_back({written[0].head.sort});

  // Lowering a rule reaches further nonterminals.
  for (std::size_t next = 0; next < reached_.size();) {
    const std::size_t own = reached_[next++];
    const NonterminalId owner = numbers_[own];
    bool any_constant = false;
    for (const std::size_t source : stands_for(problem.syntax, own)) {
      any_constant |= written[source].any_constant;
      for (const Term& rule : written[source].rules) {
        if (rule->kind != Kind::hole) add_written(owner, rule);
      }
    }
    if (!any_constant) continue;
    for (const Term& constant : listed_constants(sort(owner), problem)) {
      add_written(owner, constant);
    }
    if (sort(owner) == boolean_sort) continue;
    rules_.push_back({.owner = owner, .size = 1});
    lists_every_term_ = false;
  }
  drop_barren_rules();
}

void Rules::add_written(NonterminalId owner, const Term& written) {
  std::vector<const Node*> holes;
  Rule rule = lower(owner, written, holes);
  rule.size = grammar::size_of(written);
  rule.written = written;
  rule.holes = std::move(holes);
  rules_.push_back(std::move(rule));
}

Rule Rules::lower(NonterminalId owner, Term term, std::vector<const Node*>& holes) {
  while (term->callee && is_linear(*term->callee)) {
    term = substitute(term->callee->body, term->arguments);
  }
  Rule rule{owner, term->callee, {}, term->callee ? nullptr : term};
  for (const Term& argument : term->arguments) {
    if (argument->kind != Kind::hole) {
      rule.arguments.push_back(nonterminals_.size());
      nonterminals_.push_back({argument->sort, {}, true});
      Rule inner = lower(rule.arguments.back(), argument, holes);
      rules_.push_back(std::move(inner));
      continue;
    }
    if (numbers_[argument->value] == unreached) {
      numbers_[argument->value] = nonterminals_.size();
      nonterminals_.push_back({argument->sort});
      reached_.push_back(argument->value);
    }
    rule.arguments.push_back(numbers_[argument->value]);
    holes.push_back(argument.get());
  }
  return rule;
}

void Rules::drop_barren_rules() {
  std::vector<bool> fertile(nonterminals_.size());
  const auto derives = [&](const Rule& rule) {
    return std::ranges::all_of(rule.arguments, [&](NonterminalId at) { return fertile[at]; });
  };
  for (bool more = true; std::exchange(more, false);) {
    for (const Rule& rule : rules_) {
      if (!fertile[rule.owner] && derives(rule)) more = fertile[rule.owner] = true;
    }
  }
  std::erase_if(rules_, std::not_fn(derives));
  for (RuleId id = 0; id < rules_.size(); ++id) nonterminals_[rules_[id].owner].rules.push_back(id);
}

bool Rules::branches(RuleId id) const {
  const Rule& rule = rules_[id];
  return rule.is(Role::branch) && rule.arguments[1] == rule.owner &&
         rule.arguments[2] == rule.owner;
}

Word Rules::keep(Sort sort, Word value) const {
  if (!sort.is_string()) return value;
  const std::scoped_lock lock(keeping_);
  return word_of(*kept_.emplace(text_of(value)).first);
}

std::size_t Rules::end_of(std::span<const Step> steps, std::size_t begin) const {
  for (std::size_t open = 1; open > 0; --open) open += rules_[steps[begin++].rule].arguments.size();
  return begin;
}

unsigned Rules::size_of(std::span<const Step> steps) const {
  unsigned size = 0;
  for (const Step& step : steps) size += rules_[step.rule].size;
  return size;
}

Term Rules::term_of(std::span<const Step> steps) const { return take_term(steps); }

Term Rules::take_term(std::span<const Step>& steps) const {
  const Step step = steps.front();
  const Rule& rule = rules_[step.rule];
  std::vector<Term> fills;
  take_holes(rule, steps, fills);
  if (rule.is_any_constant()) return literal(sort(rule.owner), step.constant);
  return map_leaves(rule.written, [&](const Term& leaf) {
    const auto hole = std::ranges::find(rule.holes, leaf.get());
    return hole == rule.holes.end() ? leaf : fills[hole - rule.holes.begin()];
  });
}

void Rules::take_holes(const Rule& rule, std::span<const Step>& steps,
                       std::vector<Term>& fills) const {
  steps = steps.subspan(1);
  for (const NonterminalId argument : rule.arguments) {
    if (nonterminals_[argument].inner) {
      take_holes(rules_[steps.front().rule], steps, fills);
    } else {
      fills.push_back(take_term(steps));
    }
  }
}

}  // namespace ostend::grammar
