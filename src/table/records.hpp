// Splits delimited text into records without copying it. A filled table is written back from the
// same bytes, which is why this gives spans of the text and not only the values.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ostend::table {

using Cells = std::span<const std::string_view>;

inline constexpr std::size_t most_columns = 100'000;

/// How fields are parted.
struct Dialect {
  char delimiter = ',';
  bool padded = false;  ///< Spaces follow each delimiter, and are no part of the field.
};

struct Record {
  std::string_view text;      ///< As written, without its line end.
  std::string_view line_end;  ///< Empty on a last line that has none.
  std::size_t line;
  std::size_t row;  ///< Counts from 1 below the header; 0 for an empty line, which is no row.
  std::size_t first_cell;
  std::size_t width;
};

/// A stretch of whole records. The views point into it, so it stays where it is.
struct Batch {
  Batch() = default;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  std::string bytes;
  std::vector<Record> records;
  std::vector<std::string_view> all_cells;
  std::string unescaped;  ///< The values of cells with doubled quotes.

  Cells cells(const Record& record) const {
    return Cells(all_cells).subspan(record.first_cell, record.width);
  }
};

/// Where the next record stands.
struct Position {
  std::size_t line = 1;
  std::size_t row = 1;
};

struct Split {
  std::size_t used = 0;  ///< Bytes in whole records.

  /// The line of a quote that is open at the end of the bytes, or closed where no field can end.
  std::optional<std::size_t> open_quote;
  bool malformed = false;
  bool too_wide = false;  ///< The next record has more than `most_columns`.
};

/// Fills the batch's records from its bytes and advances the position. Unless `last` is set, an
/// unfinished record is left for the next batch. Without a dialect each line is one cell.
Split split(Batch& batch, std::optional<Dialect> dialect, Position& position, bool last);

/// Where in the record's text the field at `column` is written, with its quotes.
std::string_view field_text(const Record& record, Cells cells, std::size_t column, Dialect dialect);

/// Appends a value as a field, in quotes if it needs them.
void append_field(std::string& text, std::string_view value, Dialect dialect);

/// Whether the text is only spaces and tabs, or nothing.
inline bool is_blank(std::string_view text) {
  return text.empty() || (text[0] <= ' ' && text.find_first_not_of(" \t") == text.npos);
}

inline bool all_blank(Cells cells) { return std::ranges::all_of(cells, is_blank); }

}  // namespace ostend::table
