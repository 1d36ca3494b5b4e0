#include "sketch/graph/evaluator.hpp"

#include <algorithm>
#include <utility>

namespace ostend::sketch {

std::size_t Evaluator::run(const Candidate& holes, const Example& example) {
  const Numbers numbers{graph_, holes, example, values_.data()};
  for (NodeId id = 0; id < values_.size(); ++id) values_[id] = interpret(graph_, id, numbers);
  std::size_t unmet = 0;
  for_each_demand(graph_, example,
                  [&](NodeId id, Value wanted) { unmet += values_[id] != wanted; });
  return unmet;
}

std::vector<bool> Evaluator::unread_holes(const Candidate& holes, std::span<const Example> examples,
                                          Guard& guard) {
  std::vector<bool> unread(holes.size());
  for (std::size_t hole = 0; hole < holes.size(); ++hole)
    unread[hole] = graph_.hole_sizes[hole] > 1;
  std::size_t readable = std::ranges::count(graph_.nodes, Op::hole, &Node::op);
  std::vector<std::uint8_t> needed(values_.size());
  for (const Example& example : examples) {
    if (readable == 0) break;
    if (&example != examples.data()) guard.tick(graph_.weight() / 2);
    run(holes, example);
    for_each_demand(graph_, example, [&](NodeId id, Value) { needed[id] = 1; });
    for (NodeId id = values_.size(); id-- > 0;) {
      if (std::exchange(needed[id], 0) == 0) continue;
      const Node& node = graph_.nodes[id];
      const auto operands = graph_.operands(node);
      if (node.op == Op::select) {
        needed[operands[0]] = needed[operands[1 + values_[operands[0]]]] = 1;
      } else if (node.op == Op::hole && unread[node.detail]) {
        unread[node.detail] = false;
        --readable;
      } else {
        for (const NodeId operand : operands) needed[operand] = 1;
      }
    }
  }
  return unread;
}

std::size_t open_nodes(const Graph& graph, const Example& example, Guard& guard) {
  guard.tick(graph.weight());
  const Candidate no_holes;
  std::vector<Value> values(graph.nodes.size());
  const Numbers numbers{graph, no_holes, example, values.data()};
  const auto is_open = [&](NodeId id) { return values[id] == no_value; };
  const auto waits = [&](const Node& node) {
    const auto operands = graph.operands(node);
    return std::ranges::any_of(node.op == Op::select ? operands.first(1) : operands, is_open);
  };
  for (NodeId id = 0; id < values.size(); ++id) {
    const Node& node = graph.nodes[id];
    values[id] = node.op == Op::hole || waits(node) ? no_value : interpret(graph, id, numbers);
  }

  std::vector<bool> needed(values.size());
  for_each_demand(graph, example, [&](NodeId id, Value) { needed[id] = true; });
  std::size_t count = 0;
  for (NodeId id = values.size(); id-- > 0;) {
    if (!needed[id] || !is_open(id) || graph.nodes[id].op == Op::hole) continue;
    const auto operands = graph.operands(graph.nodes[id]);
    if (waits(graph.nodes[id])) {
      ++count;
      for (const NodeId operand : operands) needed[operand] = true;
    } else {
      needed[operands[1 + values[operands[0]]]] = true;
    }
  }
  return count;
}

}  // namespace ostend::sketch
