#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sketch/circuit/circuit.hpp"
#include "sketch/graph/graph.hpp"

namespace ostend::sketch {

/// Evaluates a graph on an example with sets of possible values, each with the wire that says
/// whether it is the one. Whatever the inputs decide is folded away.
class Encoder {
 public:
  enum class Reading {
    logic,      ///< Wires are true or false.
    marginals,  ///< Wires are probabilities; there are no complements and no laws of logic.
  };

  /// A demand of an example. In logic `total` is truth; marginals may lose mass on the way.
  struct Goal {
    Literal met;
    Literal total;
  };

  Encoder(const Graph& graph, Reading reading, Guard& guard);

  const Circuit& circuit() const { return circuit_; }
  const Graph& graph() const { return graph_; }

  /// The wire that says that the hole has the value.
  Literal hole_literal(std::size_t hole, std::size_t value) const {
    return pool_[holes_[hole].first + value].literal;
  }

  /// The example's demands, less those that are met whatever the holes are.
  std::vector<Goal> encode(const Example& example);

  /// Calls `visit` with each set of wires, new in the last example, of which exactly one is true.
  template <class Visit>
  void for_each_new_choice(Visit visit) const {
    std::vector<Literal> literals;
    for (const Signal signal : new_choices_) {
      literals.clear();
      for (const Case& one : cases(signal)) literals.push_back(one.literal);
      visit(literals);
    }
  }

 private:
  template <class Algebra>
  friend auto interpret(const Graph&, NodeId, Algebra&);

  struct Case {
    Value value;
    Literal literal;

    auto operator<=>(const Case&) const = default;
  };

  /// The possible values of a node, in order, as a part of the pool.
  struct Signal {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  /// That a group of equal arms may give a value.
  struct Share {
    Value value;
    std::uint32_t group;
    Literal literal;

    auto operator<=>(const Share&) const = default;
  };

  Signal constant(Value value);
  Signal hole(std::uint32_t number) const { return holes_[number]; }
  Signal input(std::uint32_t number) { return constant(example_->inputs[number]); }
  Signal lookup(std::uint32_t table, std::span<const NodeId> arguments);
  Signal select(NodeId gate, std::span<const NodeId> arms);

  std::span<const Case> cases(Signal signal) const {
    return std::span(pool_).subspan(signal.first, signal.count);
  }
  void append(Case one);
  Signal look_into(const Table& table, std::span<const NodeId> arguments, std::size_t axis,
                   std::size_t position);
  Signal choose(Signal gate, std::span<const Signal> arms);
  void group_arms(Signal gate, std::span<const Signal> arms);
  Literal any_of(Signal gate, std::span<const std::uint32_t> members);
  Literal sum_of(std::span<const Share> shares);

  const Graph& graph_;
  Guard& guard_;
  bool logic_;
  bool complete_;  ///< The wires of a signal always add up to one.
  Circuit circuit_;

  std::vector<Case> pool_;
  std::size_t pool_peak_ = 0;
  std::size_t lasting_ = 0;  ///< The part of the pool that is the same for all examples.
  std::vector<Signal> holes_;
  std::vector<Signal> signals_;
  std::vector<Signal> new_choices_;
  const Example* example_ = nullptr;

  // Scratch space of `choose`.
  std::vector<std::uint32_t> order_;
  std::vector<Literal> guards_;
  std::vector<Share> shares_;
  std::vector<Term> terms_;
};

}  // namespace ostend::sketch
