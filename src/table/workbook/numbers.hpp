// Numbers as a section of a format shows them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "table/workbook/format_code.hpp"

namespace ostend::table::workbook {

struct Shown {
  bool is_zero = false;
  bool is_rounded = false;
};

/// Appends a number that is finite and not negative. With `in_full`, it gets as many more decimals
/// as it needs.
Shown append_number(std::string& out, const Section& section, double number, bool in_full);

/// The size of the number that the text would stand for in this section.
std::optional<double> parse_number(std::string_view text, const Section& section);

/// The finite number that all of the text is.
std::optional<double> to_number(std::string_view text);

}  // namespace ostend::table::workbook
