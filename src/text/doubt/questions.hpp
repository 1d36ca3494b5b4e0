// Which rows to ask about. An answer clears the grounds for doubt that its row has, wherever else
// in the table they occur, so the best row is the one that settles the most.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ostend/text.hpp"

namespace ostend::text {

/// Doubtful rows with one signature.
struct Cluster {
  std::size_t rows = 0;
  std::vector<Ground> grounds;

  /// An example has the same cells where the rule reads, so it would teach the rule nothing.
  bool repeats_example = false;
};

/// Up to `most` clusters by index, each the most useful once those before it are answered.
std::vector<std::size_t> choose_questions(std::span<const Cluster> clusters, std::size_t most);

}  // namespace ostend::text
