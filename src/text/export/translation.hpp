#pragma once

#include <span>
#include <string>
#include <vector>

#include "text/export/core.hpp"
#include "text/export/probes.hpp"

namespace ostend::text {

/// The rule in the core, with its guard unless `guess` is set. `names` are those of the first so
/// many of its columns, and `rows` are from a table that has them; there may be none.
core::Expr translate(const Rule& rule, const core::Texts& names, std::vector<Specimen> rows,
                     bool guess);

}  // namespace ostend::text
