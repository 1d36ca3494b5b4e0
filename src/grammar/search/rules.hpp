// A grammar as the searches see it: each rule is a leaf, or one operator on nonterminals.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "grammar/specification/problem.hpp"

namespace ostend::grammar {

using RuleId = std::uint32_t;
using NonterminalId = std::uint32_t;

struct Rule {
  NonterminalId owner = 0;
  OperatorPtr callee;  ///< Null for a leaf.
  std::vector<NonterminalId> arguments;
  Term leaf;  ///< A literal or a variable. Null for any constant, which is then a part of the step.
  unsigned size = 0;

  /// The rule as it was written, and its holes in the order in which a derivation fills them.
  /// Null for a rule of an inner nonterminal.
  Term written;
  std::vector<const Node*> holes;

  bool is(Role role) const { return callee && callee->traits.role == role; }
  bool is_any_constant() const { return !callee && !leaf; }
};

struct Nonterminal {
  Sort sort;
  std::vector<RuleId> rules;

  /// It stands for a part of a nested rule or of a macro, and has one rule, of no size. So the
  /// operators inside those are searched and undone like any other.
  bool inner = false;
};

struct Step {
  RuleId rule;
  Word constant = 0;
};

/// The rules of a term, parents first.
struct Derivation {
  std::vector<Step> steps;
  unsigned size = 0;
};

class Rules {
 public:
  static constexpr NonterminalId start = 0;

  /// Leaves out what the start cannot reach, and what derives no term.
  explicit Rules(const Problem& problem);

  std::span<const Rule> rules() const { return rules_; }
  std::span<const Nonterminal> nonterminals() const { return nonterminals_; }
  const Rule& operator[](RuleId rule) const { return rules_[rule]; }
  Sort sort(NonterminalId nonterminal) const { return nonterminals_[nonterminal].sort; }

  /// Whether the rules list every term, which they cannot where any integer is a constant.
  bool lists_every_term() const { return lists_every_term_; }

  /// Whether the rule chooses between two terms of its own nonterminal.
  bool branches(RuleId id) const;

  /// The value, with its characters held for as long as the rules, as a step's constant must be.
  Word keep(Sort sort, Word value) const;

  /// Just past the term that starts at `begin`.
  std::size_t end_of(std::span<const Step> steps, std::size_t begin) const;
  unsigned size_of(std::span<const Step> steps) const;

  Term term_of(std::span<const Step> steps) const;

 private:
  void add_written(NonterminalId owner, const Term& written);
  Rule lower(NonterminalId owner, Term term, std::vector<const Node*>& holes);
  void drop_barren_rules();
  Term take_term(std::span<const Step>& steps) const;
  void take_holes(const Rule& rule, std::span<const Step>& steps, std::vector<Term>& fills) const;

  std::vector<Nonterminal> nonterminals_;
  std::vector<Rule> rules_;
  std::vector<NonterminalId> numbers_;  ///< Of the nonterminals as they were written.
  std::vector<std::size_t> reached_;    ///< The other way round, for those that are not inner.
  bool lists_every_term_ = true;

  mutable std::mutex keeping_;
  mutable std::set<std::wstring> kept_;
};

}  // namespace ostend::grammar
