// The line between a domain and the searches. One virtual call runs a token on every example, so
// the domain's code is inlined into the interpreter and the searches are compiled once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

#include "ostend/detail/interpreters.hpp"

namespace ostend::detail {

using Word = std::uint64_t;

/// Bit c is set if condition c is so on some example.
struct Truths {
  std::uint64_t held = 0;
  std::uint64_t failed = 0;
};

/// Some examples and a cost. A joint state is their states one after another, `stride` words each.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual std::size_t examples() const = 0;
  virtual std::size_t stride() const = 0;
  std::size_t words() const { return examples() * stride(); }

  /// The most rounds that a loop may take: a measure of how large the examples' worlds are.
  virtual std::int64_t fuel() const = 0;

  virtual void start(Word* joint) const = 0;

  /// False if the code fails on any example.
  virtual bool run(Code code, const Word* from, Word* to) const = 0;

  /// On one example's state, with at most `fuel` rounds of loops; negative afterwards if too few.
  virtual bool run_one(Code code, std::size_t example, Word* state, std::int64_t& fuel) const = 0;

  virtual std::optional<bool> test_one(int condition, std::size_t example,
                                       const Word* state) const = 0;

  virtual Truths truths(const Word* joint, int conditions) const = 0;

  /// Stops adding up once it is past the bound.
  virtual double cost(const Word* joint, double bound) const = 0;

  /// Memory of the examples, and of states outside their words; and a way to free the states'.
  virtual std::size_t bytes() const = 0;
  virtual void forget() = 0;
};

/// Equal states have equal bytes, so they can be copied, hashed and compared as words.
template <class State>
concept FlatState = std::has_unique_object_representations_v<State>;

template <class Example>
double cost_of(const Example& example, const typename Example::State& state, std::size_t cost) {
  if constexpr (requires { example.cost(state, cost); }) {
    return example.cost(state, cost);
  } else {
    return example.cost(state);
  }
}

/// Rounds of loops that one token may take in a search. It ends loops that count upward forever.
template <class Example>
std::int64_t fuel_of(const Example& example) {
  if constexpr (requires { example.fuel(); }) {
    return example.fuel();
  } else {
    return 1000;
  }
}

template <class Example>
std::size_t bytes_of(const Example& example) {
  if constexpr (requires { example.bytes(); }) {
    return example.bytes();
  } else {
    return 0;
  }
}

template <class Example>
  requires FlatState<typename Example::State>
class MachineOf final : public Machine {
 public:
  MachineOf(const Vocabulary& words, std::size_t cost, Watch watch)
      : exact_(cost >= words.costs.size()), cost_(exact_ ? 0 : cost), watch_(std::move(watch)) {}

  void add(Example example) {
    look_up();
    fuel_ = std::max(fuel_, fuel_of(example));
    if constexpr (!keeps_states) fixed_bytes_ += sizeof example + bytes_of(example);
    examples_.push_back(std::move(example));
    is_slow_ = watch_ && fuel_ * std::ssize(examples_) > most_unwatched_fuel;
  }

  std::size_t examples() const override { return examples_.size(); }
  std::size_t stride() const override { return state_words; }

  std::int64_t fuel() const override { return fuel_; }

  void start(Word* joint) const override {
    for (std::size_t i = 0; i < examples_.size(); ++i) store(examples_[i].start, joint, i);
  }

  bool run(Code code, const Word* from, Word* to) const override {
    for (std::size_t i = 0; i < examples_.size(); ++i) {
      look_up();
      State state = load(from, i);
      std::int64_t fuel = fuel_of(examples_[i]) * static_cast<std::int64_t>(code.size());
      if (!execute(examples_[i], code.data(), code.data() + code.size(), state, fuel)) return false;
      store(state, to, i);
    }
    return true;
  }

  bool run_one(Code code, std::size_t example, Word* words, std::int64_t& fuel) const override {
    State state = load(words, 0);
    const bool ran =
        execute(examples_[example], code.data(), code.data() + code.size(), state, fuel);
    store(state, words, 0);
    return ran;
  }

  std::optional<bool> test_one(int condition, std::size_t example,
                               const Word* words) const override {
    return ask(examples_[example], load(words, 0), condition);
  }

  Truths truths(const Word* joint, int conditions) const override {
    Truths truths;
    for (std::size_t i = 0; i < examples_.size(); ++i) {
      const State state = load(joint, i);
      for (int condition = 0; condition < conditions; ++condition) {
        const std::optional<bool> value = ask(examples_[i], state, condition);
        truths.held |= std::uint64_t{value == true} << condition;
        truths.failed |= std::uint64_t{value == false} << condition;
      }
    }
    return truths;
  }

  double cost(const Word* joint, double bound) const override {
    double sum = 0;
    for (std::size_t i = 0; i < examples_.size() && sum <= bound; ++i) {
      look_up();
      const double cost = cost_of(examples_[i], load(joint, i), cost_);
      sum += exact_ && cost != 0 ? 1 : cost;
    }
    return sum;
  }

  std::size_t bytes() const override {
    std::size_t sum = fixed_bytes_;
    if constexpr (keeps_states) {
      for (const Example& example : examples_) sum += example.bytes();
    }
    return sum;
  }

  void forget() override {
    if constexpr (keeps_states) std::ranges::for_each(examples_, &Example::forget);
  }

 private:
  using State = typename Example::State;
  static constexpr std::size_t state_words = (sizeof(State) + sizeof(Word) - 1) / sizeof(Word);
  static constexpr bool keeps_states = requires(Example example) { example.forget(); };

  /// With less fuel than this in all, a pass over the examples takes well under a millisecond.
  static constexpr std::int64_t most_unwatched_fuel = keeps_states ? 2000 : 50'000;

  static constexpr std::int64_t fuel_between_looks = 4000;

  void look_up() const {
    if (!is_slow_) [[likely]]
      return;
    unwatched_fuel_ += fuel_;
    if (unwatched_fuel_ < fuel_between_looks) return;
    unwatched_fuel_ = 0;
    watch_(bytes());
  }

  static State load(const Word* joint, std::size_t example) {
    State state;
    std::memcpy(static_cast<void*>(&state), joint + example * state_words, sizeof state);
    return state;
  }

  static void store(const State& state, Word* joint, std::size_t example) {
    Word* words = joint + example * state_words;
    words[state_words - 1] = 0;
    std::memcpy(words, &state, sizeof state);
  }

  std::vector<Example> examples_;
  bool exact_;
  std::size_t cost_;
  Watch watch_;
  std::int64_t fuel_ = 1;
  std::size_t fixed_bytes_ = 0;
  bool is_slow_ = false;
  mutable std::int64_t unwatched_fuel_ = 0;
};

}  // namespace ostend::detail
