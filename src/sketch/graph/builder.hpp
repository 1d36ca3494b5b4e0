#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <optional>
#include <span>

#include "core/guard.hpp"
#include "sketch/graph/graph.hpp"

namespace ostend::sketch {

using Nodes = absl::InlinedVector<NodeId, 8>;

/// As an arm of a selection: any value will do.
inline constexpr NodeId any_node = ~NodeId{0};

/// Makes a graph in which constants are folded and equal nodes are one. It does nothing that would
/// change the forward marginals.
class Builder {
 public:
  explicit Builder(Guard& guard);

  const Node& operator[](NodeId id) const { return graph_.nodes[id]; }
  std::size_t size() const { return graph_.nodes.size(); }

  NodeId constant(Value value);
  NodeId leaf(Op op, std::uint32_t number, std::uint32_t size);

  /// The number of the table, for `lookup`.
  std::uint32_t add_table(Table table);
  NodeId lookup(std::uint32_t table, std::span<const NodeId> arguments);

  /// Arms past the size of the gate are ignored.
  NodeId select(NodeId gate, std::span<const NodeId> arms);

  NodeId equals(NodeId node, Value value);
  NodeId both(NodeId first, NodeId second);

  /// The graph of just the nodes that the checks and the outputs need.
  Graph finish(std::vector<std::uint32_t> hole_sizes, std::vector<NodeId> checks,
               std::vector<Content> outputs);

 private:
  /// What `lookup` asks of a table.
  struct Summary {
    Value largest = 0;
    bool is_constant = true;
    bool is_identity = true;
  };

  NodeId intern(Node node, std::span<const NodeId> operands);
  NodeId narrowed_lookup(std::uint32_t table, std::span<const NodeId> arguments);

  Guard& guard_;
  Graph graph_;
  std::vector<Summary> summaries_;

  /// By hash. What finds its place taken by another tries the next hash.
  absl::flat_hash_map<std::size_t, NodeId> nodes_;
  absl::flat_hash_map<std::size_t, std::uint32_t> tables_;
};

}  // namespace ostend::sketch
