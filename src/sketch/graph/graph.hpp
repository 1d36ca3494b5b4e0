// The flat form of a sketch, which every back end reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ostend::sketch {

using Value = std::uint16_t;
using NodeId = std::uint32_t;

/// In a table, a result that is out of range; in an example, an output that is not given.
inline constexpr Value no_value = 0xffff;

/// A function of finite arguments. The last argument varies fastest.
struct Table {
  std::vector<std::uint32_t> extents;
  std::vector<Value> entries;

  bool operator==(const Table&) const = default;
};

/// Every node has a value on every run: where a table has none, it is 0 and a check fails.
inline Value or_zero(Value entry) { return entry == no_value ? 0 : entry; }

enum class Op : std::uint8_t {
  constant,  ///< `detail` is the value.
  hole,      ///< `detail` numbers the Param.
  input,     ///< `detail` numbers the Input.
  lookup,    ///< `detail` numbers the table; the operands are its arguments.
  select,    ///< The operands are a gate, then an arm for each of the gate's values.
};

struct Node {
  Op op;
  std::uint32_t size;  ///< Its values are below this.
  std::uint32_t detail = 0;
  std::uint32_t first_operand = 0;
  std::uint32_t operand_count = 0;

  bool operator==(const Node&) const = default;
};

/// Every graph starts with these two constants.
inline constexpr NodeId never = 0;
inline constexpr NodeId always = 1;

/// What a cell holds, and whether it has been set.
struct Content {
  NodeId value = never;
  NodeId is_set = never;

  bool operator==(const Content&) const = default;
};

/// Nodes come after their operands. Gates have become selections among values, and whatever
/// can make a run fail has become a check.
struct Graph {
  std::vector<Node> nodes;
  std::vector<NodeId> operand_pool;
  std::vector<Table> tables;

  std::vector<std::uint32_t> hole_sizes;
  std::vector<NodeId> checks;  ///< Each has to be 1.
  std::vector<Content> outputs;

  std::span<const NodeId> operands(const Node& node) const {
    return {operand_pool.data() + node.first_operand, node.operand_count};
  }

  /// The work of one run.
  std::size_t weight() const { return nodes.size() + operand_pool.size(); }

  bool operator==(const Graph&) const = default;
};

struct Example {
  std::vector<Value> inputs;
  std::vector<Value> outputs;

  auto operator<=>(const Example&) const = default;
};

/// What a node means, in any kind of value: numbers, literals, probabilities or formulas.
/// The algebra keeps the values of the nodes before this one.
template <class Algebra>
auto interpret(const Graph& graph, NodeId id, Algebra& algebra) {
  const Node& node = graph.nodes[id];
  const std::span<const NodeId> operands = graph.operands(node);
  switch (node.op) {
    case Op::constant: return algebra.constant(node.detail);
    case Op::hole: return algebra.hole(node.detail);
    case Op::input: return algebra.input(node.detail);
    case Op::lookup: return algebra.lookup(node.detail, operands);
    case Op::select: break;
  }
  return algebra.select(operands[0], operands.subspan(1));
}

/// Calls `demand(node, value)` for each thing that has to hold for the example to be met.
template <class Demand>
void for_each_demand(const Graph& graph, const Example& example, Demand demand) {
  for (const NodeId check : graph.checks) demand(check, Value{1});
  for (std::size_t i = 0; i < graph.outputs.size(); ++i) {
    if (example.outputs[i] == no_value) continue;
    if (graph.outputs[i].is_set != always) demand(graph.outputs[i].is_set, Value{1});
    demand(graph.outputs[i].value, example.outputs[i]);
  }
}

}  // namespace ostend::sketch
