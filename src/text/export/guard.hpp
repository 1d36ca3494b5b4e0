// The guard of exported code: a few plain tests that tell the rows of which the rule is sure from
// those that it doubts.
//
// The model of doubt itself is too large to export. So the guard is learned from its verdicts. Each
// candidate test is drawn as tightly as the sure rows allow, and those are kept that stop the most
// doubtful rows for their length.
#pragma once

#include <span>
#include <vector>

#include "text/export/lowering.hpp"
#include "text/export/probes.hpp"

namespace ostend::text {

struct Guard {
  /// For each column, what its cells have to match, if anything. Only a rule of one branch has any.
  std::vector<std::optional<core::Regex>> forms;

  std::vector<core::Exprs> by_branch;
};

/// Every sure row that is real gets through, unless no test can tell it from a doubtful one that
/// is. `rivals` are other rules that a row's result may have to agree with.
Guard fit_guard(const Lowering& lowering, std::span<const LoweredBranch> branches,
                std::span<const core::Expr> rivals, std::span<const Specimen> rows,
                std::size_t read);

}  // namespace ostend::text
