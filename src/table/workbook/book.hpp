// What a workbook consists of, and which part of its archive holds what.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "table/workbook/archive.hpp"
#include "table/workbook/dates.hpp"
#include "table/workbook/range.hpp"

namespace ostend::table::workbook {

/// A range that was made a table in the spreadsheet.
struct TablePart {
  std::string part;
  std::string name;
  Range range;
  std::vector<std::string> columns;
  bool has_header = true;
  bool has_totals = false;
  bool is_plain = true;  ///< Not bound to a query, which would own its columns.
};

struct Sheet {
  std::string name;
  std::string part;  ///< Empty for a chart, or another sheet that has no cells.
  bool hidden = false;
};

struct DefinedName {
  std::string name;
  std::string formula;
};

struct Book {
  explicit Book(File file);

  /// The place of the sheet of that name, in either case. With no name, the first that is shown.
  std::size_t find_sheet(std::string_view name) const;

  std::vector<std::string> shown_sheets() const;
  std::vector<TablePart> tables_of(const Sheet& sheet) const;

  Archive archive;
  std::string main_part;
  std::string styles_part;   ///< May be empty.
  std::string strings_part;  ///< May be empty.
  std::vector<Sheet> sheets;
  std::vector<DefinedName> names;
  Epoch epoch = Epoch::of_1900;

  /// Whether it is from a library that calculates nothing, and may give each formula the value 0.
  bool has_placeholders = false;
};

/// A sheet's, table's or defined name, in the form in which it is compared.
std::string folded(std::string_view name);

}  // namespace ostend::table::workbook
