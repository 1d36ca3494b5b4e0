// Places in a sheet. Columns and rows both count from 1, as their names do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ostend::table::workbook {

inline constexpr std::uint32_t last_column = 16'384;
inline constexpr std::uint32_t last_row = 1'048'576;

/// Some columns or rows, with both ends. It starts out empty.
struct Interval {
  std::uint32_t first = UINT32_MAX;
  std::uint32_t last = 0;

  bool empty() const { return first > last; }
  bool contains(std::uint32_t place) const { return first <= place && place <= last; }
  bool meets(Interval other) const {
    return std::max(first, other.first) <= std::min(last, other.last);
  }
  void include(Interval other) {
    *this = {std::min(first, other.first), std::max(last, other.last)};
  }
  void include(std::uint32_t place) { include({place, place}); }

  bool operator==(const Interval&) const = default;
};

struct Range {
  Interval columns;
  Interval rows;

  /// From `B2` or `$B$2:$D$9`.
  static std::optional<Range> parse(std::string_view text);

  /// As `B2:D9`, with `mark` before each column and row.
  std::string name(std::string_view mark = "") const;
};

/// The column whose letters start the text, which are taken from it; 0 if there are none.
inline std::uint32_t take_column(std::string_view& text) {
  std::uint32_t column = 0;
  for (; !text.empty() && column <= last_column; text.remove_prefix(1)) {
    const unsigned letter = (text[0] | 0x20) - 'a';
    if (letter >= 26) break;
    column = 26 * column + letter + 1;
  }
  return column;
}

std::string column_name(std::uint32_t column);

/// One end of a reference. It has no column or no row, which is then 0, in `A:C` and `2:5`.
struct Corner {
  std::uint32_t column = 0;
  std::uint32_t row = 0;
  bool fixed_column = false;
  bool fixed_row = false;

  static std::optional<Corner> parse(std::string_view text);
};

}  // namespace ostend::table::workbook
