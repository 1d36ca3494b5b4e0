// Small random sketches, each with an interpreter that shares no code with the product.
#pragma once

#include <set>

#include "core/random.hpp"
#include "helpers.hpp"

namespace ostend::test {

struct RandomSketch {
  Sketch sketch;
  std::set<Values> answers;  ///< By exhaustive search.
};

/// It has nested gates, missing cases, cells that only some arms set, and results out of range.
RandomSketch random_sketch(std::uint64_t seed);

}  // namespace ostend::test
