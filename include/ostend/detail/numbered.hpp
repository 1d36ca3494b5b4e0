#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ostend/detail/machine.hpp"

namespace ostend::detail {

/// Gives flat states to an example whose own hold strings, vectors or Python objects: it numbers
/// them. It also remembers each action, condition and cost of a state, so that the domain's code
/// runs once for each, however often a search comes by.
template <class Example>
class Numbered {
 public:
  using State = std::uint32_t;
  State start = 0;

  Numbered(const Example& example, const Vocabulary& words)
      : example_(&example),
        actions_(words.actions.size()),
        width_(actions_ + words.conditions.size()) {
    forget();
  }

  bool act(State& state, int action) const {
    const std::size_t slot = state * width_ + action;
    if (answers_[slot] == unknown) {
      Inner next = *states_[state];
      const State answer = example_->act(next, action) ? number(std::move(next)) : failed;
      answers_[slot] = answer;
    }
    if (answers_[slot] == failed) return false;
    state = answers_[slot];
    return true;
  }

  std::optional<bool> test(State state, int condition) const {
    State& answer = answers_[state * width_ + actions_ + condition];
    if (answer == unknown) {
      const std::optional<bool> value = ask(*example_, *states_[state], condition);
      answer = value ? State{*value} : failed;
    }
    return answer == failed ? std::nullopt : std::optional(answer != 0);
  }

  double cost(State state, std::size_t which) const {
    if (costs_[state] < 0) costs_[state] = cost_of(*example_, *states_[state], which);
    return costs_[state];
  }

  std::int64_t fuel() const { return fuel_of(*example_); }

  std::size_t bytes() const {
    std::size_t each = 256;
    if constexpr (requires { example_->state_bytes(); }) each = example_->state_bytes();
    return states_.size() * (each + sizeof(Inner) + 64 + 2 * width_ * sizeof(State));
  }

  void forget() {
    numbers_.clear();
    states_.clear();
    answers_.clear();
    costs_.clear();
    number(example_->start);
  }

 private:
  using Inner = typename Example::State;
  static constexpr State unknown = ~State{0};
  static constexpr State failed = unknown - 1;

  State number(Inner state) const {
    const auto [entry, fresh] = numbers_.try_emplace(std::move(state), states_.size());
    if (fresh) {
      states_.push_back(&entry->first);
      answers_.resize(answers_.size() + width_, unknown);
      costs_.push_back(-1);
    }
    return entry->second;
  }

  const Example* example_;
  std::size_t actions_;
  std::size_t width_;
  mutable std::unordered_map<Inner, State> numbers_;
  mutable std::vector<const Inner*> states_;
  mutable std::vector<State> answers_;  ///< For each state, its actions and then its conditions.
  mutable std::vector<double> costs_;
};

}  // namespace ostend::detail
