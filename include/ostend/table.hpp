#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ostend {

/// What to take as given about a table's file. The rest is found from the file itself.
struct TableFormat {
  std::optional<char> delimiter;
  std::optional<std::size_t> header_row;  ///< The header's line, from 1.
  std::string encoding;                   ///< Any name that ICU knows; UTF-8 if empty.
  std::string sheet;                      ///< Of a workbook.
  std::string missing;  ///< What stands for an empty cell in a column to fill, such as "NA".

  bool operator==(const TableFormat&) const = default;
};

/// The names of a table's columns.
struct Header {
  std::string file;
  std::size_t line = 0;
  std::vector<std::string> names;
  std::string sheet;                ///< Empty unless the file is a workbook.
  std::vector<std::string> sheets;  ///< All its sheets of cells that are not hidden.

  /// The column of exactly that name, or else the one that differs only in case and outer spaces.
  /// Throws an Error if there are several.
  std::optional<std::size_t> find(std::string_view name) const;

  /// As `find`, but a missing column is an Error that lists those there are.
  std::size_t require(std::string_view name) const;
};

/// A table that lives elsewhere in memory, such as a data frame.
class Frame {
 public:
  virtual ~Frame() = default;

  virtual std::vector<std::string> names() const = 0;
  virtual std::size_t rows() const = 0;

  /// UTF-8 that lasts as long as the frame; empty for a missing value.
  virtual std::string_view cell(std::size_t row, std::size_t column) const = 0;
};

/// Where a table is, and how to read it.
struct TableInput {
  std::string path = "-";  ///< Delimited text or a workbook; "-" is standard input.
  TableFormat format;
  bool lines = false;            ///< No header and no fields: each line is a cell of `input`.
  const Frame* frame = nullptr;  ///< To use in place of a file.
};

/// A number as a cell that has no format shows it: to 15 digits, which hides the noise of binary
/// arithmetic, and whole numbers in full. Empty for NaN.
std::string spell(double number);

/// A length of time, or a time of day. The nanoseconds are added, also to negative seconds.
struct Duration {
  std::int64_t seconds = 0;
  std::uint32_t nanoseconds = 0;
};

/// "09:30:00" or "-130:00:00.25", with as many decimals as it needs.
std::string spell(Duration length);

/// A time on the clock, counted from the start of 1970.
struct Timestamp {
  std::int64_t seconds = 0;
  std::uint32_t nanoseconds = 0;
  std::optional<std::int32_t> zone;  ///< How many seconds that clock is ahead of UTC.
};

/// Frames keep dates as timestamps at midnight. Among other times of day, midnight is one of them.
enum class Midnight { as_date, as_time };

/// "2024-03-14 09:30:00.25", then "Z" or "+0100" if it has a zone. One that has is never a date.
std::string spell(Timestamp moment, Midnight midnight = Midnight::as_date);

}  // namespace ostend
