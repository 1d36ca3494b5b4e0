#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/guard.hpp"
#include "search/candidate.hpp"

namespace ostend::sketch {

/// Covers the unwanted tuples of values with a few large boxes that hold no wanted one, as Espresso
/// covers a function with cubes. A tuple that is not added may fall on either side.
class Cover {
 public:
  /// For each place of a tuple, which of its values lie in the box.
  using Box = std::vector<std::vector<bool>>;

  Cover(std::span<const std::uint32_t> sizes, Guard& guard);

  void add(const search::Candidate& tuple, bool wanted);

  /// At most so many, which may leave some tuples uncovered.
  std::vector<Box> boxes(std::size_t most);

 private:
  /// A bit for each tuple.
  using Set = std::vector<std::uint64_t>;

  Box grow(const search::Candidate& seed);

  Guard& guard_;
  std::vector<std::vector<Set>> with_value_;  ///< The wanted tuples, by place and value.
  std::size_t wanted_ = 0;
  std::vector<search::Choice> unwanted_;  ///< One tuple after another.
};

}  // namespace ostend::sketch
