#include "table/workbook/range.hpp"

#include <fmt/core.h>

#include "table/workbook/xml.hpp"

namespace ostend::table::workbook {

std::optional<Corner> Corner::parse(std::string_view text) {
  const auto take_dollar = [&] {
    const bool found = text.starts_with('$');
    text.remove_prefix(found);
    return found;
  };
  Corner corner;
  corner.fixed_column = take_dollar();
  corner.column = take_column(text);
  corner.fixed_row = corner.column == 0 ? corner.fixed_column : take_dollar();
  corner.row = text.empty() ? 0 : whole_number(text, UINT32_MAX);
  if (corner.column > last_column || corner.row > last_row || corner.column + corner.row == 0) {
    return {};
  }
  return corner;
}

std::optional<Range> Range::parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  Range range;
  for (const std::string_view end : {text.substr(0, colon), text.substr(colon + 1)}) {
    const auto corner = Corner::parse(end);
    if (!corner || corner->column == 0 || corner->row == 0) return {};
    range.columns.include(corner->column);
    range.rows.include(corner->row);
  }
  return range;
}

std::string Range::name(std::string_view mark) const {
  return fmt::format("{0}{1}{0}{2}:{0}{3}{0}{4}", mark, column_name(columns.first), rows.first,
                     column_name(columns.last), rows.last);
}

std::string column_name(std::uint32_t column) {
  std::string name;
  for (; column > 0; column = (column - 1) / 26) name.insert(0, 1, 'A' + (column - 1) % 26);
  return name;
}

}  // namespace ostend::table::workbook
