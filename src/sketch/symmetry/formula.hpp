#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/guard.hpp"
#include "sketch/graph/graph.hpp"

namespace ostend::sketch {

/// A problem in a form that favours no value and no order. The leaves say that a hole or an input
/// has a value. Every other vertex is a set of earlier ones, and equal sets are one vertex.
class SetFormula {
 public:
  using Vertex = std::uint32_t;

  enum class Kind : std::uint8_t {
    hole_value,
    input_value,
    all,
    any,
    hole,
    inputs,
    example,
    batch,
    problem
  };

  SetFormula(const Graph& graph, std::span<const Example> examples, Guard& guard);

  std::size_t size() const { return kinds_.size(); }
  std::size_t edges() const { return members_.size(); }
  Kind kind(Vertex vertex) const { return kinds_[vertex]; }
  std::span<const Vertex> members(Vertex vertex) const {
    return std::span(members_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

  /// The leaves come first, and among them the values of each hole in turn.
  Vertex leaves() const { return leaves_; }
  Vertex first_value(std::size_t hole) const { return first_values_[hole]; }

  /// The vertices above the leaves that the whole depends on, in order. The last is the whole.
  std::span<const Vertex> needed() const { return needed_; }

  /// Whether the whole stays the same if each leaf is replaced by its image.
  bool is_kept_by(std::vector<Vertex> images) const;

 private:
  template <class Algebra>
  friend auto interpret(const Graph&, NodeId, Algebra&);

  /// For each value of a node, the vertex that says that it has it.
  using Cases = std::vector<Vertex>;

  Cases constant(Value value) const;
  Cases hole(std::uint32_t number) const;
  Cases input(std::uint32_t number);
  Cases lookup(std::uint32_t table, std::span<const NodeId> arguments);
  Cases select(NodeId gate, std::span<const NodeId> arms);
  Cases any_of_each(std::vector<std::vector<Vertex>>& ways);

  Vertex join(Kind kind, std::vector<Vertex> members);
  Vertex add(Kind kind, std::vector<Vertex> members);

  /// The vertex with these sorted members. If there is none, `hash` is left at a free place.
  std::optional<Vertex> find(Kind kind, std::span<const Vertex> members, std::size_t& hash) const;

  const Graph& graph_;
  Guard& guard_;
  std::vector<Kind> kinds_;
  std::vector<std::uint32_t> starts_;
  std::vector<Vertex> members_;
  absl::flat_hash_map<std::size_t, Vertex> by_hash_;
  std::vector<Vertex> first_values_;
  absl::flat_hash_map<std::uint32_t, Cases> inputs_;
  std::vector<Cases> cases_;
  std::vector<Vertex> needed_;
  Vertex leaves_ = 0;
  Vertex yes_ = 0;
  Vertex no_ = 0;
};

}  // namespace ostend::sketch
