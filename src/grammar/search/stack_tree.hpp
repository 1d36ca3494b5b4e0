#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <vector>

#include "grammar/search/sample.hpp"
#include "search/tree.hpp"

namespace ostend::grammar {

/// A grammar as a tree. A path is a program for a stack machine: each choice is a rule, which takes
/// its arguments off the stack and puts its term on. A state is the values on the stack, so terms
/// that agree on the sample meet in one state. Its cost is that of its best term.
class StackTree final : public search::Tree {
 public:
  StackTree(const Rules& rules, const Sample& sample, std::size_t most_rules);

  std::span<const search::ChoiceInfo> alphabet() const override { return alphabet_; }
  std::span<const search::Choice> choices(search::State state) override;
  search::State step(search::State state, search::Choice choice) override;
  search::Cost cost(search::State state, search::Cost) override { return entries_[state].cost; }
  double size_price() const override;
  std::size_t state_count() const override { return entries_.size(); }
  std::size_t bytes() const override;
  void clear() override;

  /// The best term on the stack at the end of a path. Empty if it has none of the start's.
  std::vector<Step> best_term(const search::Candidate& path);

 private:
  /// The top of a stack.
  struct Entry {
    search::State below = search::start_state;
    NonterminalId nonterminal = 0;
    unsigned height = 0;
    unsigned rules = 0;  ///< On the first path that led here.
    search::Cost cost;
    std::vector<Word> values;
  };

  bool applies(search::State state, const Rule& rule) const;

  const Rules& rules_;
  const Sample& sample_;
  std::size_t most_rules_;
  std::vector<search::ChoiceInfo> alphabet_;
  std::vector<search::Choice> choices_;
  std::deque<Entry> entries_;
  absl::flat_hash_map<Word, search::State> states_;
  std::vector<Word> values_;
  std::vector<Word> keys_;
  Arena texts_;
};

}  // namespace ostend::grammar
