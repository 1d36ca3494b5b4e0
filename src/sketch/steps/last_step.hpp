#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sketch/steps/moves.hpp"

namespace ostend::sketch {

/// Where an example has got to, and the number of the pattern that it has to end at.
struct Run {
  Pattern pattern;
  Pattern goal;
};

/// Tries all moves of the last step at once, as the bits of a set.
class LastStep {
 public:
  LastStep(const Moves& moves, std::span<const Pattern> goals, Guard& guard);

  /// A move that takes each run to its goal, after `before` has changed its pattern. Adds to
  /// `work`.
  std::optional<std::uint32_t> finish(std::span<const Run> runs, std::span<const Pattern> before,
                                      std::size_t& work);

 private:
  static constexpr std::uint32_t empty_set = 0;
  static constexpr std::uint32_t unknown = ~std::uint32_t{0};

  std::uint32_t find_set(Run run);

  const Moves& moves_;
  std::span<const Pattern> goals_;
  Guard& guard_;
  std::size_t words_;
  std::vector<std::uint32_t> set_numbers_;  ///< For each pattern and goal.
  std::vector<std::uint64_t> sets_;
  std::vector<std::uint64_t> common_;
};

}  // namespace ostend::sketch
