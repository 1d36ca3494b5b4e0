// How to add a token domain. examples/jugs.cpp is a whole one.
#pragma once

#include <algorithm>
#include <concepts>
#include <memory>
#include <vector>

#include "ostend/detail/machine.hpp"
#include "ostend/detail/numbered.hpp"
#include "ostend/task.hpp"

namespace ostend {

/// One example of a domain: a start, the rules of its world, and how far a state is from its goal.
///
/// - `act` does the action of that number, or returns false if it cannot be done.
/// - `cost` is never negative, and zero only at the goal. It may be infinite where the goal is out
///   of reach. With several costs in the vocabulary, it takes the number of one as well.
/// - A state of integers without padding is the fast case. Any other needs a `std::hash`.
///
/// An example may also have:
///
///     test(state, condition)  bool, or an optional that is empty where asking fails the program
///     text(state)             the state on one line
///     draw(state)             a picture of the state, for traces
///     reached(state)          a quicker `cost(state) == 0`
///     obstacle(all examples)  a proof in words that no program fits it, or ""
///     contradicts(other)      whether the two have one input and different outputs
///     needs(action)           false if the searches can leave that action out
///     fuel()                  the most rounds that a loop can usefully take; 1,000 otherwise
///     sweep(state, condition, wanted, action)   a loop of one action, all at once
template <class E>
concept Example = std::regular<typename E::State> &&
                  requires(const E example, typename E::State state, int action) {
                    { example.start } -> std::convertible_to<typename E::State>;
                    { example.act(state, action) } -> std::same_as<bool>;
                    { example.cost(state) } -> std::convertible_to<double>;
                  };

template <Example E>
class TaskOf : public Task {
 public:
  TaskOf(std::shared_ptr<const Vocabulary> words, std::vector<E> examples)
      : Task(std::move(words)), examples_(std::move(examples)) {}

  std::size_t size() const override { return examples_.size(); }

  Replay replay(const Program& program, std::size_t example, const Tracer& trace) const override {
    if (program.vocabulary().domain != vocabulary->domain) {
      throw Error({file}, "these examples are of the " + vocabulary->domain +
                              " domain, but the program is of the " + program.vocabulary().domain +
                              " domain");
    }
    return detail::PlainInterpreter(examples_.at(example), *vocabulary, trace)
        .replay(program.code());
  }

  std::string obstacle(std::size_t example) const override {
    const E& self = examples_.at(example);
    if constexpr (requires { self.obstacle(examples_); }) {
      if (std::string proof = self.obstacle(examples_); !proof.empty()) return proof;
    }
    if constexpr (requires { self.contradicts(self); }) {
      for (std::size_t other = 0; other < example; ++other) {
        if (self.contradicts(examples_[other]) && obstacle(other).empty()) {
          return "it has the same input as " + name_of(other) + " and another output";
        }
      }
    }
    return "";
  }

  bool offers(std::size_t action) const override {
    if constexpr (requires(const E example) { example.needs(0); }) {
      return std::ranges::any_of(examples_, [&](const E& each) { return each.needs(action); });
    } else {
      return true;
    }
  }

  std::unique_ptr<detail::Machine> machine(std::span<const std::size_t> chosen, std::size_t cost,
                                           const detail::Watch& watch) const override {
    if constexpr (detail::FlatState<typename E::State>) {
      return machine_of<E>(chosen, cost, watch);
    } else {
      return machine_of<detail::Numbered<E>>(chosen, cost, watch, *vocabulary);
    }
  }

 protected:
  const std::vector<E>& examples() const { return examples_; }

  /// A machine that runs each chosen example in the form `Fast(example, extras...)`.
  template <class Fast, class... Extras>
  std::unique_ptr<detail::Machine> machine_of(std::span<const std::size_t> chosen, std::size_t cost,
                                              const detail::Watch& watch,
                                              const Extras&... extras) const {
    auto machine = std::make_unique<detail::MachineOf<Fast>>(*vocabulary, cost, watch);
    for (const std::size_t example : chosen) machine->add(Fast(examples_[example], extras...));
    return machine;
  }

 private:
  std::vector<E> examples_;
};

template <Example E>
TaskOf<E> make_task(Vocabulary vocabulary, std::vector<E> examples) {
  return {std::make_shared<const Vocabulary>(std::move(vocabulary)), std::move(examples)};
}

}  // namespace ostend
