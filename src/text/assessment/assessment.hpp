#pragma once

#include <span>

#include "text/assessment/audit.hpp"
#include "text/assessment/evidence.hpp"

namespace ostend::text {

/// The evidence of the examples, and of a sample of the rows to fill. It points into both.
Evidence gather_evidence(const TextTask& task, std::span<const TextExample* const> met,
                         const Statistics& statistics);

/// Whether the product stands behind the candidate: it compresses its examples, and is not much
/// likelier to fit them by chance than to be the rule.
bool is_credible(const Candidate& best, const Evidence& evidence, Audit* audit);

/// Gives the first candidate what it needs to doubt its results.
Model assess(const TextTask& task, std::span<const Candidate> candidates, const Evidence& evidence,
             const Statistics& statistics, const Options& options, Audit* audit);

/// What stands in for a rule where there is none. It has no result and is sure of no row, but it
/// tells which rows would teach the most.
Rule no_rule(const TextTask& task, const Survey& rows);

}  // namespace ostend::text
