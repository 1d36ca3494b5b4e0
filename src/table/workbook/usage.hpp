#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "table/workbook/number_format.hpp"
#include "table/workbook/numbers.hpp"
#include "table/workbook/sheet_reader.hpp"

namespace ostend::table::workbook {

/// A type and a style that some cells of a column have.
struct CellFormat {
  /// A figure is text that starts with a digit, which someone has kept from becoming a number.
  enum class Kind : std::uint8_t { text, figure, number, boolean };

  Kind kind = Kind::text;
  std::uint32_t style = 0;
  bool is_formula = false;
  std::size_t count = 0;
  Extremes numbers;  ///< Of its first cells.

  void add(const Cell& cell) {
    constexpr std::size_t most_measured = 256;
    if (++count > most_measured || kind != Kind::number) return;
    if (const std::optional<double> number = to_number(cell.value)) {
      numbers = {std::min(numbers.least, *number), std::max(numbers.greatest, *number)};
    }
  }

  static Kind kind_of_text(std::string_view text) {
    return text[0] >= '0' && text[0] <= '9' ? Kind::figure : Kind::text;
  }
};

/// What a pass over a sheet tells of its columns, from the header down.
class Usage {
 public:
  /// For a cell of the table that shows this text, which is not blank.
  void add(const Cell& cell, std::string_view shown) {
    constexpr std::size_t most_formats = 16;
    using enum Cell::Type;
    if (cell.type == error) return;
    const CellFormat::Kind kind = cell.type == number || cell.type == date
                                      ? CellFormat::Kind::number
                                  : cell.type == boolean ? CellFormat::Kind::boolean
                                                         : CellFormat::kind_of_text(shown);
    std::vector<CellFormat>& formats = column(cell.column).formats;
    for (CellFormat& cell_format : formats) {
      if (cell_format.style != cell.style || cell_format.kind != kind ||
          cell_format.is_formula != cell.has_formula())
        continue;
      return cell_format.add(cell);
    }
    if (formats.size() < most_formats) {
      formats.push_back({kind, cell.style, cell.has_formula()});
      formats.back().add(cell);
    }
  }

  /// For something beside the table.
  void occupy(Interval columns) {
    for (std::uint32_t at = columns.first; at <= columns.last; ++at) column(at).is_occupied = true;
  }

  bool is_occupied(std::uint32_t at) const {
    return at < columns_.size() && columns_[at].is_occupied;
  }

  /// The commonest first. Formulas, which may be totals, count only where nothing was typed.
  std::vector<CellFormat> formats(std::uint32_t at) const {
    std::vector<CellFormat> found =
        at < columns_.size() ? columns_[at].formats : std::vector<CellFormat>();
    if (!std::ranges::all_of(found, &CellFormat::is_formula)) {
      std::erase_if(found, [](const CellFormat& cell_format) { return cell_format.is_formula; });
    }
    std::ranges::stable_sort(found, std::greater(), &CellFormat::count);
    return found;
  }

 private:
  struct Column {
    std::vector<CellFormat> formats;
    bool is_occupied = false;
  };

  Column& column(std::uint32_t at) {
    if (at >= columns_.size()) columns_.resize(at + 1);
    return columns_[at];
  }

  std::vector<Column> columns_;
};

}  // namespace ostend::table::workbook
