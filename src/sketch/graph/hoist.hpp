#pragma once

#include "core/guard.hpp"
#include "sketch/graph/graph.hpp"

namespace ostend::sketch {

/// A graph that computes the same with less repetition. A `with` copies its body for each value, so
/// an interpreter's model holds its whole machine once for each line of the program. Where the arms
/// of a gate do alike things, the choice moves from their results to their operands:
///
///     select(g, f(a0, b0), f(a1, b1))   becomes   f(select(g, a0, a1), select(g, b0, b1))
///
/// Runs are unchanged; forward marginals are not.
Graph hoist(const Graph& graph, Guard& guard);

}  // namespace ostend::sketch
