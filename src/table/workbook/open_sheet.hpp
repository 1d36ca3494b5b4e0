#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "table/workbook/book.hpp"
#include "table/workbook/sheet_reader.hpp"
#include "table/workbook/values.hpp"

namespace ostend::table::workbook {

/// Where the table stands in its sheet.
struct Placement {
  std::uint32_t header_row = 0;
  std::uint32_t first_column = 1;
  std::vector<std::string> names;

  /// How far into the sheet's XML the header ends.
  std::size_t header_end = 0;

  Interval columns() const {
    return {first_column, first_column + static_cast<std::uint32_t>(names.size()) - 1};
  }
};

/// A sheet, with all that is known of it before its rows are read.
struct OpenSheet {
  /// The header is in `header_row`, or else it is found; `expected` are names that would mark it.
  OpenSheet(File opened, std::string_view name, std::optional<std::size_t> header_row,
            std::span<const std::string> expected);

  const Sheet& sheet() const { return book.sheets[index]; }
  const Part& part() const { return book.archive.part(sheet().part); }

  std::string file;
  Book book;
  std::size_t index;
  Values values;
  Outline outline;
  std::vector<TablePart> tables;
  Placement placement;
};

}  // namespace ostend::table::workbook
