// Excel's workbooks, as all other code sees them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "table/source.hpp"

namespace ostend::table::workbook {

/// Takes a regular file that starts as a zip archive does. `format.sheet` may be empty, for the
/// first sheet that is not hidden. The header lists the sheets.
std::unique_ptr<Source> open(File file, const TableFormat& format, const Hints& hints);

/// Those of the header, without opening any.
std::vector<std::string> sheets(File file);

/// One sheet, whose cells are all formatted as text, so that none that is typed is respelled.
std::unique_ptr<RowWriter> create(const std::string& path);

}  // namespace ostend::table::workbook
