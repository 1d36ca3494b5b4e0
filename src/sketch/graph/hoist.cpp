#include "sketch/graph/hoist.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "sketch/graph/builder.hpp"

namespace ostend::sketch {
namespace {

constexpr int most_passes = 6;
constexpr int deepest_merge = 100;

/// A gate with one of its values.
using Arm = std::pair<NodeId, std::uint32_t>;
using Arms = absl::InlinedVector<Arm, 3>;

/// About the number of terms that the graph's circuit has.
std::size_t cost_of(const Graph& graph) {
  std::size_t cost = 0;
  for (const Node& node : graph.nodes) {
    if (node.op == Op::lookup) cost += graph.tables[node.detail].entries.size();
    if (node.op != Op::select) continue;
    const auto operands = graph.operands(node);
    Nodes arms(operands.begin() + 1, operands.end());
    std::ranges::sort(arms);
    arms.erase(std::ranges::unique(arms).begin(), arms.end());
    for (const NodeId arm : arms) {
      cost += graph.nodes[arm].op == Op::constant ? 1 : graph.nodes[arm].size;
    }
  }
  return cost;
}

/// For each node, arms that all its uses lie in. Only such a node vanishes when its arm is merged
/// with others; any other would be computed twice.
std::vector<Arms> enclosing_arms(const Graph& graph, Guard& guard) {
  constexpr std::size_t most_kept = 8;
  std::vector<Arms> enclosing(graph.nodes.size());
  std::vector<bool> used(graph.nodes.size());
  const auto use = [&](NodeId id, const Arms& arms) {
    guard.tick(1 + arms.size());
    Arms& known = enclosing[id];
    if (!used[id]) known = arms;
    used[id] = true;
    const auto outside = [&](Arm arm) { return std::ranges::find(arms, arm) == arms.end(); };
    known.erase(std::ranges::remove_if(known, outside).begin(), known.end());
  };
  for (const NodeId check : graph.checks) use(check, {});
  for (const Content& output : graph.outputs) {
    use(output.value, {});
    use(output.is_set, {});
  }
  for (NodeId id = graph.nodes.size(); id-- > 0;) {
    const auto operands = graph.operands(graph.nodes[id]);
    for (std::uint32_t i = 0; i < operands.size(); ++i) {
      Arms arms = enclosing[id];
      if (graph.nodes[id].op == Op::select && i > 0) {
        if (arms.size() == most_kept) arms.erase(arms.begin());
        arms.emplace_back(operands[0], i - 1);
      }
      use(operands[i], arms);
    }
  }
  return enclosing;
}

/// One pass. It is also the algebra whose values are the nodes of the new graph.
class Hoister {
 public:
  Hoister(const Graph& graph, Guard& guard)
      : old_(graph), guard_(guard), builder_(guard), enclosing_(enclosing_arms(graph, guard)) {}

  Graph rebuild() {
    for (const Table& table : old_.tables) tables_.push_back(builder_.add_table(table));
    for (NodeId id = 0; id < old_.nodes.size(); ++id) {
      size_ = old_.nodes[id].size;
      renamed_.push_back(interpret(old_, id, *this));
    }
    std::vector<NodeId> checks = old_.checks;
    std::vector<Content> outputs = old_.outputs;
    for (NodeId& check : checks) check = renamed_[check];
    for (Content& output : outputs) output = {renamed_[output.value], renamed_[output.is_set]};
    return builder_.finish(old_.hole_sizes, std::move(checks), std::move(outputs));
  }

  NodeId constant(Value value) { return builder_.constant(value); }
  NodeId hole(std::uint32_t number) { return builder_.leaf(Op::hole, number, size_); }
  NodeId input(std::uint32_t number) { return builder_.leaf(Op::input, number, size_); }
  NodeId select(NodeId gate, std::span<const NodeId> arms) {
    return merge(gate, Nodes(arms.begin(), arms.end()), 0);
  }

  NodeId lookup(std::uint32_t table, std::span<const NodeId> arguments) {
    Nodes operands;
    for (const NodeId argument : arguments) operands.push_back(renamed_[argument]);
    return builder_.lookup(tables_[table], operands);
  }

 private:
  /// Nodes of one shape differ only in their operands.
  auto shape(NodeId id) const {
    const Node& node = old_.nodes[id];
    return std::tuple(node.op, node.detail, node.operand_count);
  }

  /// The new node for a selection among old ones.
  NodeId merge(NodeId gate, const Nodes& arms, int depth) {
    Nodes merged;
    Nodes private_arms;
    for (std::uint32_t value = 0; value < arms.size(); ++value) {
      const NodeId arm = arms[value];
      merged.push_back(arm == any_node ? any_node : renamed_[arm]);
      if (arm != any_node && old_.nodes[arm].operand_count > 0 &&
          std::ranges::count(enclosing_[arm], Arm(gate, value)) > 0) {
        private_arms.push_back(value);
      }
    }
    if (private_arms.size() < 2 || depth == deepest_merge) {
      return builder_.select(renamed_[gate], merged);
    }
    const std::pair key(gate, arms);
    if (const auto known = merges_.find(key); known != merges_.end()) return known->second;

    const auto shape_at = [&](std::uint32_t value) { return shape(arms[value]); };
    std::ranges::stable_sort(private_arms, {}, shape_at);
    for (auto* first = private_arms.begin(); first != private_arms.end();) {
      auto* last =
          std::ranges::upper_bound(first, private_arms.end(), shape_at(*first), {}, shape_at);
      if (last - first > 1) {
        const NodeId shared = merge_alike(gate, arms, {first, last}, depth);
        for (; first != last; ++first) merged[*first] = shared;
      }
      first = last;
    }
    guard_.claim_items<NodeId>(arms.size() + 16);
    return merges_[key] = builder_.select(renamed_[gate], merged);
  }

  NodeId merge_alike(NodeId gate, const Nodes& arms, std::span<const std::uint32_t> values,
                     int depth) {
    const Node& model = old_.nodes[arms[values[0]]];
    Nodes operands;
    Nodes column(arms.size(), any_node);
    for (std::uint32_t i = 0; i < model.operand_count; ++i) {
      for (const std::uint32_t value : values) {
        column[value] = old_.operands(old_.nodes[arms[value]])[i];
      }
      guard_.tick(arms.size());
      operands.push_back(merge(gate, column, depth + 1));
    }
    if (model.op == Op::lookup) return builder_.lookup(tables_[model.detail], operands);
    return builder_.select(operands[0], std::span(operands).subspan(1));
  }

  const Graph& old_;
  Guard& guard_;
  Builder builder_;
  std::vector<Arms> enclosing_;
  std::vector<std::uint32_t> tables_;
  std::vector<NodeId> renamed_;
  std::uint32_t size_ = 0;  ///< Of the node that is being rebuilt.
  absl::flat_hash_map<std::pair<NodeId, Nodes>, NodeId> merges_;
};

}  // namespace

Graph hoist(const Graph& graph, Guard& guard) {
  guard.claim(graph.nodes.size() * (sizeof(Node) + sizeof(Arms)) +
              graph.operand_pool.size() * sizeof(NodeId));
  Graph best = graph;
  if (std::ranges::count(graph.nodes, Op::select, &Node::op) == 0) return best;
  std::size_t lowest = cost_of(best);
  for (int pass = 0; pass < most_passes; ++pass) {
    Guard scratch = guard;
    Graph next = Hoister(best, scratch).rebuild();
    const std::size_t cost = cost_of(next);
    if (cost >= lowest) break;
    best = std::move(next);
    lowest = cost;
  }
  return best;
}

}  // namespace ostend::sketch
