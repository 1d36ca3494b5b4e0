// The pass that fills the table and takes stock of its doubts.
#pragma once

#include "fill/job.hpp"

namespace ostend::filling {

/// Sets each job's questions, and the counts and listings of its report. `sink` may be null; it is
/// for `targets_of(jobs)`.
void apply(Scanner& scanner, const Jobs& jobs, table::Sink* sink, const FillOutput& output);

/// The columns of those jobs that can be filled.
std::vector<table::Target> targets_of(const Jobs& jobs);

}  // namespace ostend::filling
