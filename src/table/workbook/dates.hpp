// A cell holds a date or a time as a count of days, its serial.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "table/workbook/format_code.hpp"

namespace ostend::table::workbook {

enum class Epoch : std::uint8_t { of_1900, of_1904 };

/// False if the serial is no date, and then nothing is appended. With `in_full`, a year has
/// four digits.
bool append_date(std::string& out, const Section& section, double serial, Epoch epoch,
                 bool in_full);

/// The serial that the text would stand for in this section, if it says which. `century` is added
/// to a year of two digits.
std::optional<double> parse_date(std::string_view text, const Section& section, Epoch epoch,
                                 int century);

/// The same for the ISO 8601 that a cell may hold in place of a serial.
std::optional<double> parse_iso_date(std::string_view text, Epoch epoch);

}  // namespace ostend::table::workbook
