// The language of number formats, such as `#,##0.00;(#,##0.00)`: ECMA-376, part 1, 18.8.31.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ostend::table::workbook {

struct Token {
  enum class Kind : std::uint8_t {
    literal,
    general,
    text,
    digit,  ///< `0`, `#` or `?`.
    point,
    exponent,
    slash,
    year,
    month,
    day,
    weekday,
    hour,
    minute,
    second,
    subsecond,
    meridiem,
  };

  Kind kind = Kind::literal;
  std::string text;
  int length = 1;        ///< How often its letter stands.
  bool elapsed = false;  ///< As `[h]`, which goes past 24.

  /// Of the months, the weekdays from Sunday, or the halves of the day, if it shows a name.
  std::vector<std::string> names;
};

/// What stands between semicolons.
struct Section {
  std::vector<Token> tokens;
  std::string comparison;  ///< Of a condition such as `[>=100]`.
  double bound = 0;
  int scale = 0;  ///< The power of ten from percent signs and trailing commas.
  bool groups_digits = false;
  bool is_date = false;  ///< Or a time.

  bool has(Token::Kind kind) const;
  bool admits(double number) const;
};

/// At least one section. Padding, colours and fills are left out.
std::vector<Section> parse_format(std::string_view code);

/// The code of a format that files name by number alone. Where what it shows depends on the
/// reader's country, a date is that of ISO 8601, which no reader mistakes.
std::string_view built_in_format(std::uint32_t id);

}  // namespace ostend::table::workbook
