// The guard of exported code: a few plain tests that tell the rows of which the rule is sure from
// those that it doubts.
//
// The model of doubt itself is too large to export. So the guard is learned from its verdicts. Of
// the candidate tests, those are kept that stop the most doubtful rows for their length.
#pragma once

#include <span>
#include <vector>

#include "text/export/lowering.hpp"
#include "text/export/probes.hpp"

namespace ostend::text {

/// The first part, which tells the lowering the most: a pattern for each of the first `read`
/// columns, unless none is worth its length.
std::vector<std::optional<core::Regex>> fit_forms(const Lowering& lowering,
                                                  std::span<const LoweredBranch> branches,
                                                  std::span<const Specimen> rows, std::size_t read);

/// The rest, for each branch. Every sure row gets through, unless no test can tell it from a
/// doubtful row of the table. `rivals` are other rules that a result may have to agree with.
std::vector<core::Exprs> fit_tests(const Lowering& lowering,
                                   std::span<const LoweredBranch> branches,
                                   std::span<const core::Expr> rivals,
                                   std::span<const Specimen> rows, std::size_t read);

}  // namespace ostend::text
