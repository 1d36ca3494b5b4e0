#include "text/learning/graph.hpp"

#include <algorithm>
#include <cstring>

namespace ostend::text {
namespace {

/// No evidence makes up for a piece that is this much longer than the shortest with its values.
constexpr Bits widest_gap = 11;
constexpr std::size_t most_derivations = 96;

}  // namespace

std::span<const Id> Graph::values(NodeId node) const {
  return {reinterpret_cast<const Id*>(values_[node]), examples_};
}

NodeId Graph::add_source(Piece piece, Bits bits, Node node, std::span<const Id> values) {
  sources_.push_back(std::move(piece));
  node.bits = bits;
  return link({nullptr, static_cast<NodeId>(sources_.size() - 1), no_node, bits}, node, values);
}

NodeId Graph::add(NodeId parent, const Move& move, Node node, std::span<const Id> values) {
  node.bits = nodes_[parent].bits + move.bits;
  return link({&move, parent, no_node, move.bits}, node, values);
}

NodeId Graph::link(Edge edge, Node node, std::span<const Id> values) {
  std::uint64_t* draft = values_.draft();
  draft[(examples_ - 1) / 2] = 0;
  std::memcpy(draft, values.data(), values.size_bytes());
  const NodeId id = values_.intern();
  const auto index = static_cast<std::uint32_t>(edges_.size());
  if (id == nodes_.size()) {
    nodes_.push_back(node);
    shortest_edges_.push_back(index);
  }

  Node& held = nodes_[id];
  if (node.bits > held.bits + widest_gap) return id;
  if (node.bits < held.bits) shortest_edges_[id] = index;
  held.bits = std::min(held.bits, node.bits);
  edge.previous = std::exchange(held.last_edge, index);
  edges_.push_back(edge);
  return id;
}

std::span<const Graph::Derivation> Graph::derivations(NodeId node) {
  // The empty entry that this leaves while the node is worked on cuts any cycle through it.
  const auto [known, fresh] = derivations_.try_emplace(node);
  if (!fresh) return known->second;

  std::vector<Derivation> found;
  const Bits longest = nodes_[node].bits + widest_gap;
  for (std::uint32_t at = nodes_[node].last_edge; at != no_node; at = edges_[at].previous) {
    const Edge& edge = edges_[at];
    if (edge.move == nullptr) {
      found.push_back({edge.bits, at, 0});
    } else if (nodes_[edge.parent].bits + edge.bits <= longest) {
      const std::span<const Derivation> before = derivations(edge.parent);
      for (std::uint32_t rank = 0; rank < before.size(); ++rank) {
        if (before[rank].bits + edge.bits > longest) break;
        found.push_back({before[rank].bits + edge.bits, at, rank});
      }
    }
  }
  const auto end = found.begin() + std::min(found.size(), most_derivations);
  std::ranges::partial_sort(found, end, {}, [](const Derivation& derivation) {
    return std::tuple(derivation.bits, derivation.edge, derivation.parent_rank);
  });
  return derivations_[node] = {found.begin(), end};
}

Piece Graph::piece(const Derivation& derivation) const {
  const Edge& edge = edges_[derivation.edge];
  if (edge.move == nullptr) return sources_[edge.parent];
  Piece built = piece(derivations_.at(edge.parent)[derivation.parent_rank]);
  built.steps.insert(built.steps.end(), edge.move->steps.begin(), edge.move->steps.end());
  return built;
}

Piece Graph::shortest_piece(NodeId node) const {
  const Edge& edge = edges_[shortest_edges_[node]];
  if (edge.move == nullptr) return sources_[edge.parent];
  Piece built = shortest_piece(edge.parent);
  built.steps.insert(built.steps.end(), edge.move->steps.begin(), edge.move->steps.end());
  return built;
}

std::size_t Graph::bytes() const {
  constexpr std::size_t each_move = 3 * sizeof(Step);
  return values_.bytes() + 3 * (nodes_.size() * sizeof(Node) + edges_.size() * sizeof(Edge)) +
         kept_.size() * each_move;
}

}  // namespace ostend::text
