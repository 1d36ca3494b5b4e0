#include "sketch/graph/evaluator.hpp"

namespace ostend::sketch {

std::size_t Evaluator::run(const Candidate& holes, const Example& example) {
  const Numbers numbers{graph_, holes, example, values_.data()};
  for (NodeId id = 0; id < values_.size(); ++id) values_[id] = interpret(graph_, id, numbers);
  std::size_t unmet = 0;
  for_each_demand(graph_, example,
                  [&](NodeId id, Value wanted) { unmet += values_[id] != wanted; });
  return unmet;
}

void Evaluator::mark_holes_read(const Example& example, std::vector<bool>& read) const {
  std::vector<bool> needed(values_.size());
  for_each_demand(graph_, example, [&](NodeId id, Value) { needed[id] = true; });
  for (NodeId id = values_.size(); id-- > 0;) {
    if (!needed[id]) continue;
    const Node& node = graph_.nodes[id];
    const auto operands = graph_.operands(node);
    if (node.op == Op::hole) read[node.detail] = true;
    if (node.op == Op::select) {
      needed[operands[0]] = needed[operands[1 + values_[operands[0]]]] = true;
    } else {
      for (const NodeId operand : operands) needed[operand] = true;
    }
  }
}

}  // namespace ostend::sketch
