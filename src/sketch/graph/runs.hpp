#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/guard.hpp"
#include "sketch/graph/evaluator.hpp"

namespace ostend::sketch {

/// The runs of all examples, kept up to date as holes change. Only the nodes that a change reaches
/// are computed again. All holes start at 0.
class Runs {
 public:
  Runs(const Graph& graph, std::span<const Example> examples, Guard& guard);

  const Candidate& holes() const { return holes_; }
  bool reads(std::uint32_t hole) const { return node_of_hole_[hole] != never; }

  /// For a hole that the graph reads.
  void set(std::uint32_t hole, search::Choice value);

  /// The demands that are not met.
  std::size_t cost();

  /// These three speak of the changes since the last `keep` or `undo`.
  bool unchanged() const { return old_holes_.empty(); }
  void keep();
  void undo();

 private:
  struct Demand {
    std::uint32_t example;
    Value wanted;
  };

  /// A list for each node, in one array.
  template <class Item>
  struct Lists {
    std::vector<std::size_t> starts;
    std::vector<Item> items;

    /// `list` is called twice, with a function that takes a node and an item.
    template <class List>
    Lists(std::size_t nodes, Guard& guard, List list);

    std::span<const Item> operator[](NodeId id) const {
      return std::span(items).subspan(starts[id], starts[id + 1] - starts[id]);
    }
  };

  void mark(NodeId id);
  void compute(NodeId id, Value* row) const;
  void refresh(NodeId id);
  Value* row(NodeId id) { return &values_[id * examples_.size()]; }
  std::size_t unmet(NodeId id, const Value* row) const;

  const Graph& graph_;
  std::span<const Example> examples_;
  Guard& guard_;
  Lists<NodeId> readers_;
  Lists<Demand> demands_;
  std::vector<NodeId> node_of_hole_;

  Candidate holes_;
  std::vector<Value> values_;  ///< A row for each node, with a value for each example.
  std::size_t cost_ = 0;
  std::vector<std::uint64_t> stale_;  ///< A bit for each node.
  std::size_t first_stale_ = ~std::size_t{0};
  std::size_t stale_count_ = 0;

  std::size_t old_cost_ = 0;
  std::vector<std::pair<std::uint32_t, search::Choice>> old_holes_;
  std::vector<NodeId> old_nodes_;
  std::vector<Value> old_rows_;
  std::vector<Value> new_row_;
};

}  // namespace ostend::sketch
