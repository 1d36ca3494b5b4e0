// Splits delimited text into records without copying it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"
#include "table/batch.hpp"

namespace ostend::table {

/// How fields are parted.
struct Dialect {
  char delimiter = ',';
  bool padded = false;    ///< Spaces follow each delimiter, and are no part of the field.
  bool comments = false;  ///< A line that begins with # is one.

  /// Rows of so many fields may end in a delimiter, which then opens no further field.
  std::size_t closed_width = SIZE_MAX - 1;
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
  bool too_wide = false;    ///< The next record has more than `most_columns`.
  bool plain_ascii = true;  ///< All bytes are from 1 to 127.
};

/// First finds all delimiters, quotes and line ends with vector instructions, and then goes from
/// one of those marks to the next, as in Langdale and Lemire's parser of JSON.
class Splitter {
 public:
  /// Without a dialect each line is one cell.
  explicit Splitter(std::optional<Dialect> dialect) : dialect_(dialect) {}

  /// Fills the batch's records from its bytes and advances the position. Unless `last` is set, an
  /// unfinished record is left for the next batch.
  Split split(Batch& batch, Position& position, bool last);

 private:
  std::optional<Dialect> dialect_;
  std::vector<std::uint32_t> marks_;
};

/// Whether the text, or any part of it, would have to be put in quotes.
bool may_need_quotes(std::string_view text, Dialect dialect);

/// Appends a value as a field, in quotes if it needs them.
void append_field(Bytes& out, std::string_view value, Dialect dialect);

}  // namespace ostend::table
