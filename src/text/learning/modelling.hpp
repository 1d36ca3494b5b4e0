#pragma once

#include <span>

#include "text/doubt/model.hpp"
#include "text/learning/candidate.hpp"

namespace ostend::text {

/// From 0 to 1: how little the examples that a candidate meets bear it out. At 1 no row is sure.
float wariness(const Candidate& best, std::span<const TextExample* const> met);

/// Gives the best candidate what it needs to doubt its results. `met` are the examples that it
/// fits, or a varied part of them.
Model make_model(const TextTask& task, std::span<const TextExample* const> met,
                 std::span<const Candidate> candidates, const Statistics& statistics);

}  // namespace ostend::text
