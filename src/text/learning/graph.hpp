#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "core/interner.hpp"
#include "text/learning/store.hpp"

namespace ostend::text {

using NodeId = std::uint32_t;

/// The invented pieces. Those with the same value on every example share a node, and each way to
/// reach a node is an edge: so the graph holds the rivals of every piece at little cost.
class Graph {
 public:
  static constexpr NodeId no_node = ~NodeId{0};

  struct Node {
    Sort sort;
    Bits bits;      ///< Of the shortest piece.
    Mask fits = 0;  ///< The examples in whose outputs its values occur.
    std::uint32_t last_edge = no_node;
  };

  /// A piece of the node, by its last edge and which of the parent's pieces comes before that.
  struct Derivation {
    Bits bits;
    std::uint32_t edge;
    std::uint32_t parent_rank;
  };

  explicit Graph(std::size_t examples) : examples_(examples), values_((examples + 1) / 2) {}

  std::size_t size() const { return nodes_.size(); }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  std::span<const Id> values(NodeId node) const;

  /// These give the node of the values. It is `size() - 1` if it is new.
  NodeId add_source(Piece piece, Bits bits, Node node, std::span<const Id> values);
  NodeId add(NodeId parent, const Move& move, Node node, std::span<const Id> values);

  /// Gives a move that is not on the catalogue a place that lasts as long as the graph.
  const Move& keep(Move move) { return kept_.emplace_back(std::move(move)); }

  /// The node's shortest pieces, in order. They last until `forget_derivations`.
  std::span<const Derivation> derivations(NodeId node);
  void forget_derivations() { derivations_.clear(); }

  Piece piece(const Derivation& derivation) const;
  Piece shortest_piece(NodeId node) const;

  /// Whether the node's shortest piece is a cell, or a value that is fetched for one.
  bool is_source(NodeId node) const { return edges_[shortest_edges_[node]].move == nullptr; }

  std::size_t bytes() const;

 private:
  struct Edge {
    const Move* move;  ///< Null at a source, where `parent` counts among the sources.
    NodeId parent;
    std::uint32_t previous;  ///< The node's next edge.
    Bits bits;
  };

  NodeId link(Edge edge, Node node, std::span<const Id> values);

  std::size_t examples_;
  Interner values_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> shortest_edges_;
  std::vector<Edge> edges_;
  std::vector<Piece> sources_;
  std::deque<Move> kept_;
  absl::flat_hash_map<NodeId, std::vector<Derivation>> derivations_;
};

}  // namespace ostend::text
