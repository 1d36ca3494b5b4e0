// All that one step of a sketch can do, as tables.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/guard.hpp"
#include "search/candidate.hpp"
#include "sketch/graph/graph.hpp"

namespace ostend::sketch {

/// The values of the cells of a cut, as the digits of one number. The number of the cut's patterns
/// stands for a run that has failed.
using Pattern = std::uint16_t;
inline constexpr std::size_t most_patterns = 1 << 15;

/// So many values of a step's holes, taken together, can be gone through.
inline constexpr double most_choices = 1 << 17;

double product(std::span<const std::uint32_t> sizes);

/// A step by itself. Its inputs are the cut before it, and its outputs the cut after it.
struct Shape {
  Graph graph;
  std::vector<std::uint32_t> sizes_before;
  std::vector<std::uint32_t> sizes_after;

  bool operator==(const Shape&) const = default;
};

/// The different functions that a step can be, less the one that always fails.
struct Moves {
  std::size_t patterns_before = 0;
  std::size_t patterns_after = 0;

  /// For each move, the first values of the holes that make it. They are in lexicographic order.
  std::vector<search::Candidate> choices;
  std::vector<Pattern> rows;

  std::size_t size() const { return choices.size(); }

  /// What the move makes of each pattern, and of failure.
  std::span<const Pattern> operator[](std::size_t move) const {
    return std::span(rows).subspan(move * (patterns_before + 1), patterns_before + 1);
  }
};

/// Whether the holes have few values in all, or checks that may leave few.
bool may_list_moves(const Shape& shape);

/// In the units of a Guard, roughly.
double work_to_list_moves(const Shape& shape);

/// Nothing if there turn out to be too many.
std::optional<Moves> list_moves(const Shape& shape, Guard& guard);

}  // namespace ostend::sketch
