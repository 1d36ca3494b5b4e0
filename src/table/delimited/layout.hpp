#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "ostend/table.hpp"
#include "table/delimited/splitter.hpp"

namespace ostend::table {

/// With what stands above it.
inline constexpr std::size_t longest_header = 1 << 20;

/// How a file lays out its table.
struct Layout {
  Dialect dialect;
  Header header;
  Record header_record;    ///< With its place in the file.
  std::size_t length = 0;  ///< Of all that comes before the first row.
  std::size_t first_data_line = 0;
};

/// Finds the separator and the header in the start of a file, or throws an Error if they are
/// unclear. `whole` says that there is no more of the file.
Layout find_layout(std::string_view sample, bool whole, const std::string& file,
                   const TableFormat& format, std::span<const std::string> expected);

[[noreturn]] void fail_on_quote(const std::string& file, std::size_t line);
[[noreturn]] void fail_on_width(const std::string& file, std::size_t line);

}  // namespace ostend::table
