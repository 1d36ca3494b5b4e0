// Odds that follow from counting, and that no fit may undercut.
#pragma once

#include "text/assessment/evidence.hpp"
#include "text/doubt/model.hpp"

namespace ostend::text {

/// Whether all that the program does is to give a column as it is.
bool copies_a_column(const DecisionList& program);

/// The least odds that a branch which so many of the examples take is wrong.
Odds least_odds(const DecisionList& program, std::size_t branch, const Evidence& evidence,
                std::size_t examples);

}  // namespace ostend::text
