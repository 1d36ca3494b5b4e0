// Rows pass from a source to a sink in batches, as views of the bytes that were read. So a sink can
// write all that it does not fill from those very bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ostend::table {

using Cells = std::span<const std::string_view>;

inline constexpr std::size_t most_columns = 100'000;

enum class Role : std::uint8_t {
  data,
  gap,      ///< An empty line, which is no row.
  comment,  ///< Free text, which has no columns.
  heading,  ///< Units, a second row of names, the header again, or a ruled line.
  totals,
};

struct Record {
  std::size_t line = 0;  ///< Of the file, or the row's number in its sheet; 0 in a frame.
  std::size_t row = 0;   ///< Counts from 1 below the header; 0 for a gap.

  /// Where it is written in the batch's bytes, without what ends it.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::uint32_t first_cell = 0;
  std::uint32_t width = 0;
  Role role = Role::data;
};

/// What a workbook's cell is, beyond what it shows.
struct Mark {
  bool is_formula : 1 = false;
  bool is_merged : 1 = false;  ///< Into a cell above it or to its left.
  bool is_rounded : 1 = false;
  bool hides_century : 1 = false;  ///< A date whose year shows as two digits.

  bool can_be_filled() const { return !is_formula && !is_merged; }
};

/// What a formula is read as if its workbook has no value for it.
inline constexpr std::string_view uncalculated = "#UNCALCULATED";

/// What else a kind of source knows about a batch.
struct Attachment {
  virtual ~Attachment() = default;

  /// A cell that is marked as either, with all its decimals or all the digits of its year.
  virtual std::string in_full(const Record&, std::size_t /*column*/) const { return {}; }
};

/// A stretch of whole records. The views point into it, so it stays where it is.
struct Batch {
  Batch() = default;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  std::string bytes;
  std::vector<Record> records;
  std::vector<std::string_view> all_cells;  ///< As a person sees them, in UTF-8.
  std::string spelled;                      ///< The cells that are not spelled so in `bytes`.
  std::vector<Mark> marks;                  ///< For each cell, unless none has any.
  std::unique_ptr<Attachment> attachment;

  Mark mark(const Record& record, std::size_t column) const {
    return marks.empty() || column >= record.width ? Mark() : marks[record.first_cell + column];
  }

  Cells cells(const Record& record) const {
    return {all_cells.data() + record.first_cell, record.width};
  }

  /// The cells, and after the header's width those that were derived from earlier rows.
  Cells with_derived(const Record& record) const {
    if (derived_width == 0) return cells(record);
    return {derived.data() + (&record - records.data()) * derived_width, derived_width};
  }

  std::vector<std::string_view> derived;  ///< Whole rows.
  std::size_t derived_width = 0;
  std::string derived_text;
};

/// Whether the text is only spaces and tabs, or nothing.
inline bool is_blank(std::string_view text) {
  return text.empty() ||
         (static_cast<unsigned char>(text[0]) <= ' ' && text.find_first_not_of(" \t") == text.npos);
}

inline bool all_blank(Cells cells) { return std::ranges::all_of(cells, is_blank); }

inline std::string_view cell_at(Cells cells, std::size_t column) {
  return column < cells.size() ? cells[column] : "";
}

}  // namespace ostend::table
