// Programs that do the same in one step, or in two neighbouring steps, by other values of the
// holes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "sketch/steps/steps.hpp"

namespace ostend::sketch {

/// Of the ways to do one thing it keeps the first. So it drops the second order of commutative
/// operands and of independent steps, and all values but one of an operand that is ignored.
class Windows {
 public:
  Windows(Steps& steps, std::span<const Example> examples, Guard& guard);

  /// The moves of a step that differ on what it can get. The step has to have moves.
  std::vector<std::uint32_t> kept_moves(std::size_t step);

  /// Tells of each kept move of a step and each move of the next, whether that pair is kept.
  void for_each_pair(std::size_t step,
                     const std::function<void(std::uint32_t, std::uint32_t, bool)>& visit);

  /// About the work of that, in the units of a Guard.
  double work_for_pairs(std::size_t step);

 private:
  using Row = std::vector<Pattern>;

  Row patterns_before(std::size_t step);
  Row exchange(std::size_t step, std::size_t cell) const;
  bool rest_ignores_order(std::size_t step, std::size_t cell);
  bool has_same_moves(const Moves& moves, const Row& before, const Row& after);

  Steps& steps_;
  std::span<const Example> examples_;
  Guard& guard_;
  std::map<std::pair<std::size_t, std::size_t>, bool> ignores_order_;
};

}  // namespace ostend::sketch
