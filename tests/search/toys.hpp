// Small problems whose answers are known, to test the searches apart from any domain.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

#include "search/search.hpp"

namespace ostend::search::toys {

/// A walk on the numbers 0 to `last`, from 0: a choice adds its jump, and fails outside.
class Walk final : public Tree {
 public:
  struct Jump {
    int length;
    Size size;
  };

  Walk(std::vector<Jump> jumps, int last, std::function<Cost(int)> cost)
      : jumps_(std::move(jumps)), last_(last), cost_(std::move(cost)), all_(jumps_.size()) {
    for (const Jump& jump : jumps_) alphabet_.push_back({jump.size});
    std::iota(all_.begin(), all_.end(), 0);
  }

  std::span<const ChoiceInfo> alphabet() const override { return alphabet_; }
  std::span<const Choice> choices(State /*state*/) override { return all_; }

  State step(State state, Choice choice) override {
    const int next = places_[state] + jumps_[choice].length;
    if (next < 0 || next > last_) return dead_state;
    const auto [entry, fresh] = states_.try_emplace(next, places_.size());
    if (fresh) places_.push_back(next);
    return entry->second;
  }

  Cost cost(State state, Cost /*bound*/) override { return cost_(places_[state]); }
  double size_price() const override { return 0.1; }
  std::size_t state_count() const override { return places_.size(); }
  std::size_t bytes() const override { return 64 * places_.size(); }

  void clear() override {
    places_ = {0};
    states_ = {{0, 0}};
  }

  Grade grade(const Candidate& path) const {
    int place = 0;
    Size size = 0;
    for (const Choice choice : path) {
      place += jumps_[choice].length;
      size += jumps_[choice].size;
      if (place < 0 || place > last_) return {};
    }
    return {cost_(place), size};
  }

 private:
  std::vector<Jump> jumps_;
  int last_;
  std::function<Cost(int)> cost_;
  std::vector<Choice> all_;
  std::vector<ChoiceInfo> alphabet_;
  std::vector<int> places_{0};
  std::map<int, State> states_{{0, 0}};
};

/// A landscape of fixed length: place n queens, one in each column, so that none attack.
class Queens final : public Landscape {
 public:
  explicit Queens(std::size_t count) : rows_(count) {}

  const Candidate& current() const override { return rows_; }

  double propose_move(Random& random) override {
    proposal_ = rows_;
    proposal_[random.below(rows_.size())] = random.below(rows_.size());
    return 0;
  }

  void propose_fresh(Random& random) override {
    proposal_ = rows_;
    for (Choice& row : proposal_) row = random.below(rows_.size());
  }

  void propose_jump(const Candidate& candidate) override { proposal_ = candidate; }

  void propose_cross(const Candidate& mother, const Candidate& father, Random& random) override {
    proposal_ = father;
    std::copy_n(mother.begin(), random.below(rows_.size()), proposal_.begin());
  }

  void propose_repair(std::size_t depth, std::size_t tries, Bound /*bound*/,
                      Worker& worker) override {
    proposal_ = rows_;
    for (; depth > 0; --depth) {
      Choice& row = proposal_[worker.random().below(rows_.size())];
      std::pair<Cost, Choice> best{infinite, row};
      for (std::size_t count = 0; count < tries && worker.spend(); ++count) {
        row = worker.random().below(rows_.size());
        best = std::min(best, {attacks(proposal_), row});
      }
      row = best.second;
    }
  }

  Grade score(Bound /*bound*/) override { return {attacks(proposal_)}; }
  void accept() override { rows_ = proposal_; }
  void undo() override {}

  static Cost attacks(const Candidate& rows) {
    int count = 0;
    for (std::size_t a = 0; a < rows.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const std::size_t apart = std::max(rows[a], rows[b]) - std::min(rows[a], rows[b]);
        count += apart == 0 || apart == a - b ? 1 : 0;
      }
    }
    return count;
  }

 private:
  Candidate rows_;
  Candidate proposal_;
};

}  // namespace ostend::search::toys
