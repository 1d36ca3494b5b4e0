// Numbers as people write them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "text/values/decimal.hpp"
#include "text/values/notes.hpp"

namespace ostend::text {

/// Digits with the separators between them, such as "1,234.5".
struct Numeral {
  /// Which decimal marks make sense of it.
  enum class Marks : std::uint8_t { neither, point, comma, either, any };

  std::size_t end = 0;
  Marks marks = Marks::any;  ///< `any` if the mark makes no difference.
};

/// The numeral whose first digit is at `at`. Spaces part thousands in it only if `spaced`.
Numeral scan_numeral(std::string_view text, std::size_t at, bool spaced);

/// The one number in the text, with its sign or brackets; currencies and units are passed over.
/// `mark` is '.' or ','. A number that makes sense only with the other mark is read with that.
std::optional<Decimal> read_number(std::string_view text, char mark, Notes& notes);

struct PlainNumber {
  std::int64_t units = 0;
  int scale = 0;
  bool either_mark = false;
};

/// The same, but quickly, for the most common spelling: a few digits with at most a minus before
/// them and the mark among them.
inline std::optional<PlainNumber> read_plain(std::string_view text, char mark) {
  constexpr std::size_t longest = 18;
  if (text.empty() || text.size() > longest) return {};
  const char* const end = text.data() + text.size();
  const char* const first = text.data() + (text[0] == '-' ? 1 : 0);
  const char* at = first;
  PlainNumber number;
  const auto take_digits = [&] {
    const char* const begin = at;
    for (unsigned digit = 0; at < end && (digit = *at - '0') < 10; ++at) {
      number.units = 10 * number.units + digit;
    }
    return static_cast<int>(at - begin);
  };
  const int whole = take_digits();
  if (whole == 0) return {};
  if (at < end) {
    if (*at++ != mark || (number.scale = take_digits()) == 0 || at < end) return {};
    number.either_mark = number.scale == 3 && whole <= 3 && *first != '0';
  }
  if (first != text.data()) number.units = -number.units;
  return number;
}

/// As `read_number`, times the magnitude that follows it, as in "4.7K" or "2 million".
std::optional<Decimal> read_quantity(std::string_view text, char mark, Notes& notes);

/// The number in "3/4", "-2 1/2", "2-1/2", "2½" or "2.5", with nothing else in the text.
std::optional<Decimal> read_fraction(std::string_view text, char mark, Notes& notes);

/// Takes a minus sign or any dash off the front of the text. False if there is none.
bool take_minus(std::string_view& text);

/// The bytes in a size such as "1.5 MB", at 1024 to the kilobyte.
std::optional<Decimal> read_bytes(std::string_view text, char mark, Notes& notes);

/// The seconds in "1h 30m", "2 days", "PT45S" or "26:03:10". "4:05" is minutes and seconds.
std::optional<Decimal> read_duration(std::string_view text);

/// How to write a number. Its notation is a spreadsheet's: "#,##0.00", "(0.0#)", "??0.??",
/// "#.##0,#*", "0.00E+00". Significant digits are as in Unicode's patterns: "@@@", "@##".
struct NumberFormat {
  enum class Sign : std::uint8_t { minus, always, brackets, trailing };
  static constexpr int all_decimals = Decimal::most_digits;

  int least_digits = 1;
  int least_decimals = 0;
  int most_decimals = all_decimals;
  char mark = '.';
  std::string group;   ///< What parts thousands, if anything.
  bool lakhs = false;  ///< Groups of two before the last three, as in India.
  Sign sign = Sign::minus;

  /// Spaces that line up the marks of a column, as "?" asks for: before the whole part up to this
  /// width, and in place of the decimals that are not needed.
  int whole_width = 0;
  bool spaced_decimals = false;

  /// Unless zero, these take the place of the numbers of decimals.
  int least_significant = 0;
  int most_significant = 0;

  /// Empty, or the end of a scientific notation: "E0", "e+00".
  std::string exponent;

  static std::optional<NumberFormat> parse(std::string_view notation);
  std::string notation() const;

  void write(Decimal number, std::string& out) const;

  bool operator==(const NumberFormat&) const = default;
};

/// With all its decimals and nothing else.
std::string plain(Decimal number);

/// The "st" of "21st".
std::string_view ordinal_ending(int number);

}  // namespace ostend::text
