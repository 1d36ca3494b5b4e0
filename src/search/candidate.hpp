#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <vector>

namespace ostend::search {

/// How far a candidate is from fitting the examples: zero only when it fits them all.
using Cost = double;

/// How long a candidate is to describe.
using Size = double;

using Choice = std::uint32_t;

/// A program as the searches see it: the path through a tree, or a value for each hole.
using Candidate = std::vector<Choice>;

/// The cost of a candidate that fails.
inline constexpr Cost infinite = std::numeric_limits<Cost>::infinity();

/// Lower is better: first the cost, then the size.
struct Grade {
  Cost cost = infinite;
  Size size = 0;

  /// Cost and size as one number, where a unit of size is worth `size_price` units of cost.
  double energy(double size_price) const { return cost + size_price * size; }

  auto operator<=>(const Grade&) const = default;
};

}  // namespace ostend::search
