// Rows of a table that hold no data: units, repeated headers, ruled lines, comments and totals.
#pragma once

#include <string_view>

#include "ostend/table.hpp"
#include "table/batch.hpp"

namespace ostend::filling {

/// Gives those records of the batch their roles.
void mark_asides(table::Batch& batch, const Header& header);

std::string_view name(table::Role role);

}  // namespace ostend::filling
