// The first source of doubt: other rules that fit the examples, by their share of the posterior.
#pragma once

#include <span>

#include "text/assessment/audit.hpp"
#include "text/assessment/circumstances.hpp"

namespace ostend::text {

/// Sets the model's rivals and agreed shapes. They come from the other candidates, from other
/// columns in place of those that the best one reads, and from the ends of the intervals in which
/// its fitted constants may lie.
void choose_rivals(Model& model, std::span<const Candidate> candidates, const Evidence& evidence,
                   const Features& circumstances, Audit* audit);

/// How many examples the program misses, or meets only with one of the notes; at most `enough`.
std::size_t misses(const DecisionList& program, const Evidence& evidence, std::size_t enough,
                   Notes against = 0);

}  // namespace ostend::text
