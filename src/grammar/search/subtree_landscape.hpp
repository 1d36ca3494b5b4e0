#pragma once

#include <vector>

#include "grammar/search/sample.hpp"
#include "search/landscape.hpp"

namespace ostend::grammar {

/// A grammar as a landscape. A candidate is the rules of a term, parents first. A move grows a
/// subtree anew, changes one rule, or puts a rule above a subtree or takes one away. Each kind of
/// move has a reverse that is as likely to be chosen, and so an exact Hastings ratio.
class SubtreeLandscape final : public search::Landscape {
 public:
  SubtreeLandscape(const Rules& rules, const Sample& sample, std::size_t most_rules);

  const search::Candidate& current() const override { return current_; }
  double propose_move(Random& random) override;
  void propose_fresh(Random& random) override;
  void propose_jump(const search::Candidate& candidate) override { proposal_ = candidate; }
  void propose_cross(const search::Candidate& mother, const search::Candidate& father,
                     Random& random) override;
  void propose_repair(std::size_t depth, std::size_t tries, search::Bound bound,
                      search::Worker& worker) override;
  search::Grade score(search::Bound bound) override;
  void accept() override { current_ = proposal_; }
  void undo() override {}
  double size_price() const override;

 private:
  using Subtree = std::span<const search::Choice>;

  /// An argument of a rule that is of the rule's own nonterminal.
  struct Slot {
    RuleId rule;
    std::size_t argument;
  };

  Subtree subtree(const search::Candidate& term, std::size_t at) const;
  double log_chance(Subtree rules) const;
  void grow(NonterminalId nonterminal, Random& random);
  void replace(const search::Candidate& term, Subtree old, Subtree fresh);

  // Each returns the logarithm of the ratio, but for the choice of the node.
  double regrow(Subtree old, Random& random);
  double relabel(Subtree old, Random& random);
  double wrap(Subtree old, Random& random);
  double unwrap(Subtree old, Random& random);

  const Rules& rules_;
  const Sample& sample_;
  std::size_t most_rules_;
  std::vector<double> chances_;             ///< Of each rule, when its nonterminal grows.
  std::vector<std::vector<Slot>> slots_;    ///< Of each nonterminal.
  std::vector<std::vector<RuleId>> alike_;  ///< For each rule, those with its arguments.

  search::Candidate current_;
  search::Candidate proposal_;  ///< Empty if it grew too large.
  search::Candidate grown_;
  std::vector<Step> steps_;
  Evaluator evaluator_;
  Arena texts_;
};

}  // namespace ostend::grammar
