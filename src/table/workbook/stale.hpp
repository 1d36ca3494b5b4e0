#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "table/workbook/book.hpp"
#include "table/workbook/range.hpp"

namespace ostend::table::workbook {

/// Takes the stored value from each formula of the archive that depends on the cells which changed
/// in one of its sheets, so that whatever opens the file has to calculate it. Says whether any
/// does. That sheet is not read if it is known to have no formulas.
bool forget_stale_values(const Book& book, Archive& archive, std::size_t sheet, bool has_formulas,
                         std::span<const Range> changed);

/// For each range that is asked about, whether it has a formula that depends on changed cells of
/// the same sheet.
std::vector<bool> depend_on(const Book& book, std::size_t sheet, std::span<const Range> changed,
                            std::span<const Range> asked);

}  // namespace ostend::table::workbook
