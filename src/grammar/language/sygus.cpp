#include "grammar/language/sygus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "grammar/language/term_reader.hpp"
#include "ostend/error.hpp"

namespace ostend::grammar {
namespace {

using Refusal = std::pair<std::string_view, std::string_view>;

/// Commands of the standard, by how they start, and what they would need.
constexpr auto refusals = std::to_array<Refusal>({{"synth-inv", "invariants"},
                                                  {"inv-constraint", "invariants"},
                                                  {"declare-primed-var", "invariants"},
                                                  {"chc-constraint", "Horn clauses"},
                                                  {"declare-datatype", "datatypes"},
                                                  {"declare-sort", "uninterpreted sorts"},
                                                  {"declare-fun", "uninterpreted functions"},
                                                  {"declare-weight", "weights"},
                                                  {"optimize-synth", "objectives"},
                                                  {"define-fun-rec", "recursive functions"},
                                                  {"define-funs-rec", "recursive functions"},
                                                  {"oracle-", "oracles"},
                                                  {"declare-oracle", "oracles"},
                                                  {"declare-correctness", "oracles"}});

/// The rules of a default grammar for one sort, which is `T`; and then the tests on it.
std::pair<std::string_view, std::string_view> usual_rules(Sort sort, bool linear) {
  if (sort.is_bits()) {
    return {
        "(bvnot T) (bvneg T) (bvand T T) (bvor T T) (bvxor T T) (bvadd T T) (bvsub T T) "
        "(bvmul T T) (bvshl T T) (bvlshr T T) (bvashr T T) (bvudiv T T) (bvurem T T) "
        "(ite B T T)",
        "(= T T) (bvult T T) (bvslt T T)"};
  }
  if (sort.is_string()) {
    return {
        "(str.++ T T) (str.at T I) (str.substr T I I) (str.replace T T T) (str.from_int I) "
        "(ite B T T) (str.len T) (str.to_int T) (str.indexof T T I)",
        "(= T T) (str.contains T T) (str.prefixof T T) (str.suffixof T T)"};
  }
  if (sort == boolean_sort) return {"", "(not T) (and T T) (or T T) (xor T T) (ite T T T)"};
  return {linear ? "(+ T T) (- T T) (ite B T T)" : "(+ T T) (- T T) (* T T) (ite B T T)",
          "(= T T) (<= T T) (< T T)"};
}

/// A nonterminal for each sort of the signature, with any constant and the usual operators.
Syntax default_syntax(const Signature& function, bool linear) {
  Syntax syntax;
  const auto number_of = [&](Sort sort) -> std::size_t {
    auto& all = syntax.nonterminals;
    const auto found = std::ranges::find(all, sort, [](auto& known) { return known.head.sort; });
    if (found != all.end()) return found - all.begin();
    all.push_back({{print(sort), sort}, {}, true});
    return all.size() - 1;
  };
  number_of(function.result);
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const std::size_t number = number_of(function.parameters[i].sort);
    syntax.nonterminals[number].rules.push_back(variable(function.parameters[i], i));
  }
  for (std::size_t number = 0; number < syntax.nonterminals.size(); ++number) {
    const Sort sort = syntax.nonterminals[number].head.sort;
    const auto [values, tests] = usual_rules(sort, linear);
    const std::string text = fmt::format("{} {}", values, tests);
    Guard unlimited;
    for (const Sexpr& rule : read_sexprs(text, "", unlimited)) {
      std::vector<Term> holes;
      for (const Sexpr& item : std::span(rule.items).subspan(1)) {
        const Sort own = item.text == "B" ? boolean_sort : item.text == "I" ? integer_sort : sort;
        holes.push_back(hole({print(own), own}, number_of(own)));
      }
      const Term term = call(rule.head(), std::move(holes));
      const std::size_t owner = number_of(term->sort);
      syntax.nonterminals[owner].rules.push_back(term);
    }
  }
  return syntax;
}

bool is_choice(const Sexpr& rule) {
  return rule.head() == "Constant" || rule.head() == "Variable" || rule.head() == "InputVariable";
}

/// Version 2.1 lists the nonterminals before their rules.
bool is_of_version_1(const Sexpr& command) {
  return command.head() == "synth-fun" && command.size() == 5;
}

class SygusReader {
 public:
  SygusReader(const std::string& file, Guard& guard) : terms_(file, guard), guard_(guard) {
    file_.name = file;
  }

  SygusFile read(std::string_view text) {
    const std::vector<Sexpr> commands = read_sexprs(text, file_.name, guard_);
    if (std::ranges::any_of(commands, is_of_version_1)) terms_.read_backslashes_literally();
    for (const Sexpr& command : commands) read_command(command);
    if (file_.function.name.empty()) throw Error({file_.name}, "there is no synth-fun");
    // The standard has the assumptions imply all constraints, wherever they stand.
    for (Constraint& constraint : file_.constraints) {
      if (assumption_) constraint.term = call("=>", {assumption_, constraint.term});
      count_symbols(constraint.term, {"", constraint.line});
      guard_.claim(static_cast<std::size_t>(constraint.term->symbols) * 64);
      constraint.term = expand(constraint.term);
    }
    return std::move(file_);
  }

 private:
  void read_command(const Sexpr& command) {
    const std::string_view head = command.head();
    if (head == "constraint" || head == "assume") {
      terms_.require(command, 2, fmt::format("({} TERM)", head));
      const Term term = terms_.term(command[1], boolean_sort, file_.variables);
      if (head == "constraint") return file_.constraints.push_back({term, command.line});
      assumption_ = assumption_ ? call("and", {assumption_, term}) : term;
      if (assumption_->depth > limit::nesting) {
        terms_.fail(command, past_limit("with those before it, this", limit::nesting, "level"));
      }
    } else if (head == "synth-fun") {
      read_function(command);
    } else if (head == "declare-var") {
      read_variable(command);
    } else if (head == "define-fun") {
      terms_.define_function(command);
    } else if (head == "define-sort") {
      terms_.define_sort(command);
    } else if (head == "set-logic") {
      terms_.require(command, 2, "(set-logic NAME)");
      linear_ = command[1].text.find("NIA") == std::string_view::npos && command[1].text != "ALL";
    } else if (head != "check-synth" && !head.starts_with("set-")) {
      refuse(command);
    }
  }

  [[noreturn]] void refuse(const Sexpr& command) const {
    for (const auto& [start, feature] : refusals) {
      if (!command.head().starts_with(start)) continue;
      terms_.fail(command,
                  fmt::format("{} ({}) are not supported", feature, quote(command.head())));
    }
    terms_.fail(command, "expected a command of SyGuS, not " + quote(command.text));
  }

  void count_symbols(const Term& term, const Sexpr& at) {
    symbols_ += term->symbols;
    if (symbols_ <= limit::symbols) return;
    terms_.fail(at, past_limit("written out, the specification", limit::symbols, "symbol"));
  }

  void read_variable(const Sexpr& command) {
    terms_.require(command, 3, "(declare-var NAME SORT)");
    if (command[1].is_list() ||
        std::ranges::count(file_.variables, command[1].text, &Variable::name) > 0) {
      terms_.fail(command, quote(command[1].text) + " is not a new name");
    }
    if (file_.variables.size() == limit::variables) {
      terms_.fail(command, past_limit("the specification", limit::variables, "variable"));
    }
    file_.variables.push_back({std::string(command[1].text), terms_.sort(command[2])});
  }

  void read_function(const Sexpr& command) {
    if (!file_.function.name.empty()) {
      terms_.fail(command, "several functions to find (a second 'synth-fun') are not supported");
    }
    if (command.size() < 4 || command.size() > 6) {
      terms_.require(command, 4, "(synth-fun NAME ((NAME SORT) ...) SORT [GRAMMAR])");
    }
    const Signature& function = file_.function = terms_.signature(command);
    if (command.size() == 4) {
      file_.syntax = default_syntax(function, linear_);
    } else {
      read_syntax(command.items.back(), is_of_version_1(command));
    }
    Operator unknown{function.name, {}, function.result, nullptr, {.role = Role::unknown}};
    for (const Variable& parameter : function.parameters) {
      unknown.parameters.push_back(parameter.sort);
    }
    terms_.declare(command[1], std::make_shared<Operator>(std::move(unknown)));
  }

  /// Version 1 starts at the nonterminal named Start, and version 2.1 at the first.
  void read_syntax(const Sexpr& grammar, bool version_1) {
    if (grammar.size() == 0) terms_.fail(grammar, "the grammar has no nonterminal");
    if (grammar.size() > limit::nonterminals) {
      terms_.fail(grammar, past_limit("the grammar", limit::nonterminals, "nonterminal"));
    }
    std::vector<const Sexpr*> groups;
    std::vector<Variable> heads;
    for (const Sexpr& group : grammar.items) {
      terms_.require(group, 3, "(NAME SORT (RULE ...))");
      if (!group[2].is_list()) terms_.fail(group[2], "expected a list of rules");
      if (std::ranges::count(heads, group.head(), &Variable::name) > 0) {
        terms_.fail(group, quote(group.head()) + " is not a new name");
      }
      const std::size_t at = version_1 && group.head() == "Start" ? 0 : groups.size();
      groups.insert(groups.begin() + at, &group);
      heads.insert(heads.begin() + at, {std::string(group.head()), terms_.sort(group[1])});
    }
    if (heads[0].sort != file_.function.result) {
      terms_.fail(*groups[0], fmt::format("the grammar starts with {}, but the function gives {}",
                                          print(heads[0].sort), print(file_.function.result)));
    }
    std::vector<std::span<const Sexpr>> rules;
    rules.reserve(groups.size());
    for (const Sexpr* group : groups) rules.emplace_back((*group)[2].items);
    for (const Sexpr* group : groups) {
      for (const Sexpr& rule : (*group)[2].items) name_inner_choices(rule, heads, rules);
    }
    for (std::size_t i = 0; i < heads.size(); ++i) {
      Syntax::Nonterminal nonterminal{heads[i]};
      for (const Sexpr& rule : rules[i]) read_rule(rule, heads, nonterminal);
      file_.syntax.nonterminals.push_back(std::move(nonterminal));
    }
  }

  /// Version 1 allows `(Constant Int)` inside a rule. It becomes a nonterminal of that name.
  void name_inner_choices(const Sexpr& rule, std::vector<Variable>& heads,
                          std::vector<std::span<const Sexpr>>& rules) {
    for (const Sexpr& part : rule.items) {
      if (!is_choice(part)) {
        name_inner_choices(part, heads, rules);
      } else if (std::ranges::count(heads, part.text, &Variable::name) == 0) {
        if (heads.size() == limit::nonterminals)
          terms_.fail(part, past_limit("the grammar", limit::nonterminals, "nonterminal"));
        heads.push_back({std::string(part.text), terms_.sort(part.items.back())});
        rules.emplace_back(&part, 1);
      }
    }
  }

  void read_rule(const Sexpr& rule, std::span<const Variable> heads, Syntax::Nonterminal& into) {
    const std::vector<Variable>& parameters = file_.function.parameters;
    const std::string_view head = rule.head();
    if (is_choice(rule)) {
      terms_.require(rule, 2, fmt::format("({} SORT)", head));
      if (terms_.sort(rule[1]) != into.head.sort) {
        terms_.fail(rule,
                    fmt::format("{} is of sort {}", quote(into.head.name), print(into.head.sort)));
      }
      into.any_constant |= head == "Constant";
      for (std::size_t i = 0; i < parameters.size() && head != "Constant"; ++i) {
        if (parameters[i].sort == into.head.sort) add_rule(variable(parameters[i], i), rule, into);
      }
    } else {
      add_rule(terms_.term(rule, into.head.sort, parameters, heads), rule, into);
    }
  }

  void add_rule(const Term& term, const Sexpr& at, Syntax::Nonterminal& into) {
    rule_symbols_ += term->symbols;
    if (rule_symbols_ > limit::rule_symbols) {
      terms_.fail(at, past_limit("written out, the grammar", limit::rule_symbols, "symbol"));
    }
    for_each_node(term, [&](const Term& part) {
      if (part->arguments.size() <= limit::arity) return;
      terms_.fail(at, past_limit("a call in a rule", limit::arity, "argument"));
    });
    into.rules.push_back(term);
  }

  TermReader terms_;
  Guard& guard_;
  SygusFile file_;
  Term assumption_;
  bool linear_ = false;
  double symbols_ = 0;
  double rule_symbols_ = 0;
};

}  // namespace

SygusFile read_sygus(std::string_view text, const std::string& file, Guard& guard) {
  return SygusReader(file, guard).read(text);
}

bool starts_as_sygus(std::string_view text) {
  const auto skip = [&](std::size_t count) { text.remove_prefix(std::min(count, text.size())); };
  for (skip(text.find_first_not_of(" \t\r\n")); text.starts_with(';');) {
    skip(text.find('\n'));
    skip(text.find_first_not_of(" \t\r\n"));
  }
  return std::ranges::any_of(std::array{"(set-", "(synth-", "(define-", "(declare-"},
                             [&](const char* start) { return text.starts_with(start); });
}

}  // namespace ostend::grammar
