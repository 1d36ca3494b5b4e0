// Whole numbers in other systems than the decimal one. Readers take nothing but the numeral, and
// writers give false for a number that their system lacks.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "text/values/decimal.hpp"

namespace ostend::text {

/// In either case, and perhaps after the base's prefix: "0x", "#", "0o" or "0b".
std::optional<Decimal> read_in_base(std::string_view text, int base);
bool write_in_base(Decimal number, int base, std::string& out);

/// From 1 to 3999, in the standard form: "IV", not "IIII".
std::optional<Decimal> read_roman(std::string_view text);
bool write_roman(Decimal number, std::string& out);

/// As a spreadsheet names its columns: "A" is 1 and "AA" is 27.
std::optional<Decimal> read_column_letters(std::string_view text);
bool write_column_letters(Decimal number, std::string& out);

/// A character and its number in Unicode.
std::optional<Decimal> read_code_point(std::string_view text);
bool write_code_point(Decimal number, std::string& out);

}  // namespace ostend::text
