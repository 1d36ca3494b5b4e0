// Works from what is wanted of a term to what is wanted of its parts, until the bank has them.
// deducer.cpp undoes operators by their inverses, look_up.cpp finds the parts, deduce_strings.cpp
// undoes operators by their roles, and decision_tree.cpp joins terms that are right on some rows.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <vector>

#include "core/guard.hpp"
#include "grammar/search/index.hpp"

namespace ostend::grammar {

using Found = std::optional<Derivation>;

/// How hard to look for a term.
struct Scope {
  unsigned size;  ///< The largest that is of use.

  /// About how many terms of the bank a step may read. A goal hands the more of it to a subgoal the
  /// more that one promises, and that is all that ends the descent.
  double effort;

  bool branches = false;  ///< Whether decision trees are allowed.
  bool shared = false;    ///< Whether the other threads have this same goal, and each does a share.

  /// For a part of the term, when the rest takes `taken` of the size.
  Scope part(unsigned taken, double share = 1) const {
    return {size - std::min(size, taken), effort * share, branches};
  }
  Scope straight() const { return {size, effort, false, shared}; }
};

/// A goal that is being worked on. The size of its scope falls with each term that is offered.
struct Attempt {
  const Goal& goal;
  Scope scope;
  Found best;

  void offer(Found found) {
    if (!found || found->size > scope.size) return;
    scope.size = found->size - 1;
    best = std::move(found);
  }
};

/// One thread's deductions in one round.
class Deducer {
 public:
  struct Share {
    unsigned index;
    unsigned count;
  };

  /// Past `most_work` it only looks terms up.
  Deducer(const Bank& bank, Indexes& indexes, Guard guard, Work most_work, Share share);

  /// The smallest term that it comes across.
  Found solve(const Goal& goal, Scope scope);

  /// Replaces parts of a term that meets the goal by smaller ones.
  void shrink(Derivation& term, const Goal& goal, double effort);

  /// The rows of a goal by which to find its terms in an index. None if it fixes too few bits.
  static std::vector<Pivot> pivots_of(const Goal& goal);

  Work work() const { return work_; }
  void allow(Work more) { most_work_ = work_ + more; }

 private:
  friend class DecisionTree;
  friend class StringDeduction;

  /// With less effort than this, a goal is only looked up.
  static constexpr double least_effort = 8;

  /// The share of its effort that a goal hands to what the best lead of its joins leaves.
  static constexpr double lead_share = 0.25;

  /// A binary rule, and the argument that is to be deduced from a term for the other.
  struct Side {
    RuleId rule;
    unsigned unknown;
  };

  /// A term of the bank as the known argument of a side, and how much it promises.
  struct Lead {
    Side side;
    TermId term;
    double merit;
  };

  struct Memo {
    double effort = 0;
    unsigned size = 0;
    Found found;
  };

  /// Of a term that settles so many bits or characters of a goal.
  static double merit(std::size_t settled, unsigned size) {
    return static_cast<double>(settled) / (size + 4);
  }

  void deduce(Attempt& attempt);
  Found look_up(const Goal& goal, Scope scope);
  Found constant(const Goal& goal);
  std::vector<Side> sides_of(NonterminalId nonterminal) const;
  bool invert(const Goal& goal, Side side, const Word* other, Goal& into);
  void join(Attempt& attempt, Side side, std::optional<Index>& own_index, std::vector<Lead>& leads);
  void follow(Attempt& attempt, std::vector<Lead>& leads, double first_share, bool shared = false);
  void peel(Attempt& attempt, Side side);
  void split(Attempt& attempt, Side side);
  void descend(Attempt& attempt, Side side, TermId other, double share, bool shared = false);
  void offer_pair(Attempt& attempt, Side side, TermId other, const Found& deduced);
  const Index* index_for_join(const Attempt& attempt, NonterminalId target,
                              std::optional<Index>& own_index);
  const Index* shared_index(NonterminalId nonterminal, const Goal& goal);

  void shrink_at(std::vector<Step>& steps, std::size_t at, const Goal& goal, double effort);
  Goal goal_of_argument(std::span<const Step> steps, std::size_t argument, const Goal& goal);

  Goal empty_goal(NonterminalId nonterminal) const {
    return {nonterminal, rules_.sort(nonterminal)};
  }
  Found compose(RuleId rule, std::initializer_list<const Found*> arguments) const;

  /// Empty if an operator has no value on some row.
  std::vector<Word> values_of(std::span<const Step> steps);

  /// Whether a job of the attempt falls to this thread.
  bool takes(const Attempt& attempt, std::size_t job) const {
    return !attempt.scope.shared || (job + depth_) % share_.count == share_.index;
  }

  /// How many of the first terms an effort reads.
  static std::size_t reach(const Terms& terms, double effort) {
    return std::min(static_cast<double>(terms.count()), effort);
  }

  void charge(Work work) {
    work_ += work;
    guard_.tick(work / 4);
  }
  bool tired() const { return work_ > most_work_ || texts_.bytes() > guard_.memory_left() / 2; }

  const Bank& bank_;
  const Rules& rules_;
  Indexes& indexes_;
  Guard guard_;
  Work work_ = 0;
  Work most_work_;
  Share share_;
  unsigned depth_ = 0;
  Evaluator evaluator_;
  Arena texts_;
  absl::flat_hash_map<Word, Memo> memo_;
};

}  // namespace ostend::grammar
