#include "grammar/search/stack_tree.hpp"

#include <array>

#include "grammar/search/cost.hpp"

namespace ostend::grammar {
namespace {

/// Enough for any call, and few enough that a search cannot pile up leaves without end.
constexpr unsigned tallest_stack = limit::arity;

}  // namespace

using search::State;

StackTree::StackTree(const Rules& rules, const Sample& sample, std::size_t most_rules)
    : rules_(rules),
      sample_(sample),
      most_rules_(most_rules),
      entries_{{.cost = 2 * worst_cost}},
      values_(sample.rows()),
      keys_(sample.rows() + 2) {
  for (const Rule& rule : rules.rules()) {
    alphabet_.push_back({static_cast<search::Size>(rule.size)});
  }
}

bool StackTree::applies(State state, const Rule& rule) const {
  if (rule.is_any_constant() || entries_[state].rules >= most_rules_) return false;
  if (rule.arguments.empty()) return entries_[state].height < tallest_stack;
  for (std::size_t i = rule.arguments.size(); i-- > 0;) {
    if (state == search::start_state || entries_[state].nonterminal != rule.arguments[i])
      return false;
    state = entries_[state].below;
  }
  return true;
}

std::span<const search::Choice> StackTree::choices(State state) {
  choices_.clear();
  for (RuleId id = 0; id < alphabet_.size(); ++id) {
    if (applies(state, rules_[id])) choices_.push_back(id);
  }
  return choices_;
}

State StackTree::step(State state, search::Choice choice) {
  const Rule& rule = rules_[choice];
  if (!applies(state, rule)) return search::dead_state;
  std::array<const Word*, limit::arity> arguments{};
  State below = state;
  for (std::size_t i = rule.arguments.size(); i-- > 0; below = entries_[below].below) {
    arguments[i] = entries_[below].values.data();
  }
  const std::size_t rows = sample_.rows();
  if (!rule.callee) {
    fill_leaf(rule, 0, sample_, values_.data());
  } else if (!rule.callee->meaning(*rule.callee,
                                   {arguments.data(), values_.data(), rows, texts_})) {
    return search::dead_state;
  }

  for (Row row = 0; row < rows; ++row) keys_[row] = key_of(rules_.sort(rule.owner), values_[row]);
  keys_[rows] = below;
  keys_[rows + 1] = rule.owner;
  const auto [known, is_new] =
      states_.try_emplace(fingerprint(keys_.data(), keys_.size() * sizeof(Word)), entries_.size());
  if (is_new) {
    search::Cost cost = entries_[below].cost;
    if (rule.owner == Rules::start) cost = std::min(cost, cost_of(sample_, values_.data(), cost));
    entries_.push_back(
        {below, rule.owner, entries_[below].height + 1, entries_[state].rules + 1, cost, values_});
  }
  return known->second;
}

double StackTree::size_price() const { return price_of_size; }

std::size_t StackTree::bytes() const {
  return entries_.size() * (sizeof(Entry) + sample_.rows() * sizeof(Word) + 80) + texts_.bytes();
}

void StackTree::clear() {
  entries_.resize(1);
  states_.clear();
  texts_.clear();
}

std::vector<Step> StackTree::best_term(const search::Candidate& path) {
  std::vector<std::vector<Step>> stack;
  for (const search::Choice choice : path) {
    const auto first = stack.end() - std::ssize(rules_[choice].arguments);
    std::vector<Step> term{{choice}};
    for (auto part = first; part != stack.end(); ++part) {
      term.insert(term.end(), part->begin(), part->end());
    }
    stack.erase(first, stack.end());
    stack.push_back(std::move(term));
  }
  std::erase_if(stack, [&](auto& term) { return rules_[term[0].rule].owner != Rules::start; });
  if (stack.empty()) return {};
  Evaluator evaluator(rules_, sample_);
  return std::ranges::min(stack, {}, [&](const std::vector<Step>& term) {
    return cost_of(sample_, evaluator.run(term, texts_), search::infinite);
  });
}

}  // namespace ostend::grammar
