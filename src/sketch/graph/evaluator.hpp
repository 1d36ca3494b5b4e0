// The plain evaluator, which has the last word on every answer.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/guard.hpp"
#include "search/candidate.hpp"
#include "sketch/graph/graph.hpp"

namespace ostend::sketch {

using search::Candidate;

/// The algebra of numbers. The values of one run lie `stride` apart.
struct Numbers {
  const Graph& graph;
  const Candidate& holes;
  const Example& example;
  const Value* values;
  std::size_t stride = 1;

  Value of(NodeId id) const { return values[id * stride]; }

  static Value constant(Value value) { return value; }
  Value hole(std::uint32_t number) const { return holes[number]; }
  Value input(std::uint32_t number) const { return example.inputs[number]; }
  Value select(NodeId gate, std::span<const NodeId> arms) const { return of(arms[of(gate)]); }

  Value lookup(std::uint32_t number, std::span<const NodeId> arguments) const {
    const Table& table = graph.tables[number];
    std::size_t position = 0;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      position = position * table.extents[i] + of(arguments[i]);
    }
    return or_zero(table.entries[position]);
  }
};

class Evaluator {
 public:
  explicit Evaluator(const Graph& graph) : graph_(graph), values_(graph.nodes.size()) {}

  /// Runs the example, and returns how many of its demands are not met.
  std::size_t run(const Candidate& holes, const Example& example);

  /// A node's value in the last run.
  Value operator[](NodeId id) const { return values_[id]; }

  /// For each hole, whether it has a choice of values that no demand of these runs depends on.
  std::vector<bool> unread_holes(const Candidate& holes, std::span<const Example> examples,
                                 Guard& guard);

 private:
  const Graph& graph_;
  std::vector<Value> values_;
};

/// How many nodes the example's demands depend on, less those that its inputs settle.
std::size_t open_nodes(const Graph& graph, const Example& example, Guard& guard);

}  // namespace ostend::sketch
