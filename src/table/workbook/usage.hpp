#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "table/workbook/sheet_reader.hpp"

namespace ostend::table::workbook {

/// A type and a style that some cells of a column have.
struct Look {
  /// A figure is text that starts with a digit, which someone has kept from becoming a number.
  enum class Kind : std::uint8_t { text, figure, number, boolean };

  Kind kind = Kind::text;
  std::uint32_t style = 0;
  bool is_formula = false;
  std::size_t count = 0;

  static Kind kind_of_text(std::string_view text) {
    return text[0] >= '0' && text[0] <= '9' ? Kind::figure : Kind::text;
  }
};

/// What a pass over a sheet tells of its columns, from the header down.
class Usage {
 public:
  /// For a cell of the table that shows this text, which is not blank.
  void add(const Cell& cell, std::string_view shown) {
    constexpr std::size_t most_looks = 16;
    using enum Cell::Type;
    if (cell.type == error) return;
    const Look::Kind kind = cell.type == number || cell.type == date ? Look::Kind::number
                            : cell.type == boolean                   ? Look::Kind::boolean
                                                                     : Look::kind_of_text(shown);
    std::vector<Look>& looks = column(cell.column).looks;
    for (Look& look : looks) {
      if (look.style != cell.style || look.kind != kind || look.is_formula != cell.has_formula())
        continue;
      ++look.count;
      return;
    }
    if (looks.size() < most_looks) looks.push_back({kind, cell.style, cell.has_formula(), 1});
  }

  /// For something beside the table.
  void occupy(Interval columns) {
    for (std::uint32_t at = columns.first; at <= columns.last; ++at) column(at).is_occupied = true;
  }

  bool is_occupied(std::uint32_t at) const {
    return at < columns_.size() && columns_[at].is_occupied;
  }

  /// The commonest first. Formulas, which may be totals, count only where nothing was typed.
  std::vector<Look> looks(std::uint32_t at) const {
    std::vector<Look> found = at < columns_.size() ? columns_[at].looks : std::vector<Look>();
    if (!std::ranges::all_of(found, &Look::is_formula)) {
      std::erase_if(found, [](const Look& look) { return look.is_formula; });
    }
    std::ranges::stable_sort(found, std::greater(), &Look::count);
    return found;
  }

 private:
  struct Column {
    std::vector<Look> looks;
    bool is_occupied = false;
  };

  Column& column(std::uint32_t at) {
    if (at >= columns_.size()) columns_.resize(at + 1);
    return columns_[at];
  }

  std::vector<Column> columns_;
};

}  // namespace ostend::table::workbook
