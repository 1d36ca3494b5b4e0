#include "text/values/numerals.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/utf8.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using std::string;
using std::string_view;
using Units = Decimal::Units;

constexpr string_view digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr string_view letters = digits.substr(10);

constexpr auto prefixes =
    std::to_array<std::pair<string_view, int>>({{"0X", 16}, {"#", 16}, {"0O", 8}, {"0B", 2}});

// clang-format off
constexpr auto roman_signs = std::to_array<std::pair<string_view, int>>({
    {"M", 1000}, {"CM", 900}, {"D", 500}, {"CD", 400}, {"C", 100}, {"XC", 90}, {"L", 50},
    {"XL", 40}, {"X", 10}, {"IX", 9}, {"V", 5}, {"IV", 4}, {"I", 1}});
// clang-format on

std::optional<Units> whole(Decimal number) {
  number = number.reduced();
  return number.scale == 0 ? std::optional(number.units) : std::nullopt;
}

string capitals(string_view text) {
  string out;
  append_upper(trimmed(text), out);
  return out;
}

/// The first of the alphabet's signs is worth `least`.
std::optional<Decimal> read_positional(string_view text, string_view alphabet, int least) {
  if (text.empty()) return {};
  Decimal value;
  for (const char sign : text) {
    const std::size_t index = alphabet.find(sign);
    value.units = value.units * static_cast<int>(alphabet.size()) + least + static_cast<int>(index);
    if (index == npos || value >= Decimal::power_of_ten(Decimal::most_digits)) return {};
  }
  return value;
}

}  // namespace

std::optional<Decimal> read_in_base(string_view text, int base) {
  const string numeral = capitals(text);
  text = numeral;
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  for (const auto& [prefix, own] : prefixes) {
    if (own == base && text.starts_with(prefix)) text.remove_prefix(prefix.size());
  }
  const std::optional<Decimal> value = read_positional(text, digits.substr(0, base), 0);
  return value && negative ? -*value : value;
}

bool write_in_base(Decimal number, int base, string& out) {
  std::optional<Units> rest = whole(number.magnitude());
  if (!rest) return false;
  if (number.units < 0) out += '-';
  const std::size_t start = out.size();
  do {
    out += digits[static_cast<std::size_t>(*rest % base)];
  } while ((*rest /= base) != 0);
  std::reverse(out.begin() + start, out.end());
  return true;
}

std::optional<Decimal> read_roman(string_view text) {
  const string numeral = capitals(text);
  Decimal value;
  text = numeral;
  for (const auto& [sign, worth] : roman_signs) {
    for (; text.starts_with(sign); text.remove_prefix(sign.size())) value.units += worth;
  }
  string standard;
  return write_roman(value, standard) && standard == numeral ? std::optional(value) : std::nullopt;
}

bool write_roman(Decimal number, string& out) {
  Units rest = whole(number).value_or(0);
  if (rest < 1 || rest > 3999) return false;
  for (const auto& [sign, worth] : roman_signs) {
    for (; rest >= worth; rest -= worth) out += sign;
  }
  return true;
}

std::optional<Decimal> read_column_letters(string_view text) {
  return read_positional(capitals(text), letters, 1);
}

bool write_column_letters(Decimal number, string& out) {
  Units rest = whole(number).value_or(0);
  if (rest < 1) return false;
  const std::size_t start = out.size();
  for (; rest > 0; rest = (rest - 1) / std::ssize(letters)) {
    out += letters[static_cast<std::size_t>((rest - 1) % std::ssize(letters))];
  }
  std::reverse(out.begin() + start, out.end());
  return true;
}

std::optional<Decimal> read_code_point(string_view text) {
  std::size_t end = 0;
  const int code = text.empty() ? -1 : next_code_point(text, end);
  return code >= 0 && end == text.size() ? std::optional(Decimal{code}) : std::nullopt;
}

bool write_code_point(Decimal number, string& out) {
  const Units code = whole(number).value_or(0);
  if (code < 1 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return false;
  out += to_utf8(std::u32string(1, static_cast<char32_t>(code)));
  return true;
}

}  // namespace ostend::text
