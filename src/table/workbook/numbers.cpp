#include "table/workbook/numbers.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "ostend/table.hpp"

namespace ostend::table::workbook {
namespace {

using Kind = Token::Kind;
using Tokens = std::span<const Token>;

/// The 15 digits that a spreadsheet keeps. It rounds these, so that 1.005 shows as 1.01.
class Decimal {
 public:
  explicit Decimal(double number) {
    if (number == 0) return;
    std::array<char, 32> text{};
    const char* const end =
        std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific).ptr;
    const char* at = text.data();
    for (; *at != 'e'; ++at) {
      if (*at != '.') digits_[count_++] = *at;
    }
    std::from_chars(at + 1 + (at[1] == '+'), end, whole_);
    ++whole_;
    round(15 - whole_);
  }

  bool is_zero() const { return count_ == 0; }
  int whole_digits() const { return is_zero() ? 0 : whole_; }
  int decimals() const { return is_zero() ? 0 : count_ - whole_; }

  /// The digit that counts for ten to this power.
  char digit(int power) const {
    const int at = whole_ - 1 - power;
    return at >= 0 && at < count_ ? digits_[at] : '0';
  }

  void scale(int power) { whole_ += power; }

  /// Halves go up. Says whether any digit was lost.
  bool round(int places) {
    if (decimals() <= places || is_zero()) return false;
    const bool up = digit(-places - 1) >= '5';
    count_ = std::max(whole_ + places, 0);
    while (count_ > 0 && digits_[count_ - 1] == (up ? '9' : '0')) --count_;
    if (up && count_ == 0) {
      digits_[count_++] = '1';
      ++whole_;
    } else if (up) {
      ++digits_[count_ - 1];
    }
    return true;
  }

 private:
  std::array<char, 20> digits_{};  ///< With no zero at either end, but for a whole number's.
  int count_ = 0;
  int whole_ = 0;  ///< How many of them stand before the point.
};

int count_digits(Tokens tokens) { return std::ranges::count(tokens, Kind::digit, &Token::kind); }

/// Splits before the first token of a kind.
std::pair<Tokens, Tokens> split_at(Tokens tokens, Kind kind) {
  const auto at = std::ranges::find(tokens, kind, &Token::kind);
  return {{tokens.begin(), at}, {at, tokens.end()}};
}

/// The digits take their places from the right, and the first place takes all that are left over.
void append_whole(std::string& out, Tokens tokens, const Decimal& number, bool grouped) {
  const auto append_digit = [&](int power) {
    out += number.digit(power);
    if (grouped && power > 0 && power % 3 == 0) out += ',';
  };
  int places = count_digits(tokens);
  int left = std::max(places, number.whole_digits());
  for (const Token& token : tokens) {
    if (token.kind != Kind::digit) {
      out += token.text;
      continue;
    }
    for (--places; left > places; --left) {
      if (left <= number.whole_digits() || token.text[0] == '0') append_digit(left - 1);
    }
  }
  while (left > 0) append_digit(--left);
}

void append_decimals(std::string& out, Tokens tokens, const Decimal& number) {
  const int places = count_digits(tokens);
  int place = 0;
  for (const Token& token : tokens) {
    if (token.kind != Kind::digit) {
      out += token.text;
    } else if (++place <= number.decimals() || token.text[0] == '0') {
      out += number.digit(-place);
    }
    if (place == places && token.kind != Kind::literal) {
      while (place < number.decimals()) out += number.digit(-++place);
    }
  }
}

/// The denominator of the nearest fraction that has one of at most `largest`.
double best_denominator(double fraction, int largest) {
  int best = 1;
  const auto error = [&](int d) { return std::abs(fraction - std::round(fraction * d) / d); };
  for (int denominator = 2; denominator <= largest && error(best) > 0; ++denominator) {
    if (error(denominator) < error(best) - 1e-15) best = denominator;
  }
  return best;
}

Shown append_fraction(std::string& out, Tokens tokens, double number) {
  auto [before, after] = split_at(tokens, Kind::slash);
  while (!before.empty() && before.back().kind == Kind::digit)
    before = before.first(before.size() - 1);
  std::string stated;
  for (after = after.subspan(1); !after.empty(); after = after.subspan(1)) {
    if (after[0].text.find_first_of("?#0123456789") != 0) break;
    stated += after[0].text;
  }
  const bool mixed = count_digits(before) > 0;
  const double fraction = number - std::floor(number);
  double denominator = to_number(stated).value_or(0);
  if (denominator < 1) {
    denominator = best_denominator(fraction, stated.size() < 2 ? 9 : stated.size() < 3 ? 99 : 999);
  }
  const double parts = std::round(number * denominator);
  const double numerator = mixed ? std::fmod(parts, denominator) : parts;
  if (!std::isfinite(parts)) return {};
  append_whole(out, before, Decimal((parts - numerator) / denominator), false);
  if (numerator > 0 || !mixed) {
    out += fmt::format("{:.0f}/{:.0f}", numerator, denominator);
  } else if (parts == 0) {
    out += '0';
  }
  for (const Token& token : after) out += token.text;
  return {parts == 0, std::abs(parts / denominator - number) > 1e-14 * number};
}

/// The text without the first occurrence of each of the section's literals, which may hold digits.
std::string without_literals(std::string_view text, const Section& section) {
  std::string rest(text);
  bool trails = false;
  for (const Token& token : section.tokens) {
    trails |= token.kind != Kind::literal;
    if (token.kind != Kind::literal || token.text.find_first_of(".0123456789/eE") == text.npos)
      continue;
    const std::string literal(absl::StripAsciiWhitespace(token.text));
    const std::size_t at = trails ? rest.rfind(literal) : rest.find(literal);
    if (at != rest.npos) rest.erase(at, literal.size());
  }
  return rest;
}

std::optional<double> parse_fraction(std::string_view text) {
  std::array<double, 3> numbers{};
  std::size_t count = 0;
  for (const char* at = text.begin(); at != text.end();) {
    if (!absl::ascii_isdigit(*at)) {
      ++at;
    } else if (count == numbers.size()) {
      return {};
    } else {
      at = std::from_chars(at, text.end(), numbers[count++], std::chars_format::fixed).ptr;
    }
  }
  if (count < 2) return numbers[0];
  if (numbers[count - 1] == 0) return {};
  return (count == 3 ? numbers[0] : 0) + numbers[count - 2] / numbers[count - 1];
}

}  // namespace

Shown append_number(std::string& out, const Section& section, double number, bool in_full) {
  const Tokens tokens = section.tokens;
  if (count_digits(tokens) == 0) {
    for (const Token& token : tokens) {
      out += token.kind == Kind::general || token.kind == Kind::text ? spell(number) : token.text;
    }
    return {number == 0};
  }
  if (section.has(Kind::slash)) {
    if (!in_full) return append_fraction(out, tokens, number);
    out += spell(number);
    return {number == 0};
  }

  const auto [mantissa, exponent] = split_at(tokens, Kind::exponent);
  const auto [whole, decimals] = split_at(mantissa, Kind::point);
  Decimal value(number);
  value.scale(section.scale);
  const int places = in_full ? 400 : count_digits(decimals);
  int power = 0;
  // With several places before the point, as in `##0.0E+0`, the power is a multiple of their count.
  const auto normalise = [&, step = std::max(count_digits(whole), 1)] {
    if (exponent.empty() || value.is_zero()) return;
    const int excess = std::floor(static_cast<double>(value.whole_digits() - 1) / step) * step;
    value.scale(-excess);
    power += excess;
  };
  normalise();
  const bool is_rounded = value.round(places);
  normalise();

  // What follows the last place, such as a unit, has to follow any further decimals too.
  Tokens before = whole;
  while (decimals.empty() && !before.empty() && before.back().kind != Kind::digit) {
    before = before.first(before.size() - 1);
  }
  append_whole(out, before, value, section.groups_digits);
  if (decimals.empty() && value.decimals() > 0) append_decimals(out, {{{Kind::point, "."}}}, value);
  append_decimals(out, mantissa.subspan(before.size()), value);
  if (!exponent.empty()) {
    out += exponent[0].text[0];
    if (power < 0 || exponent[0].text[1] == '+') out += power < 0 ? '-' : '+';
    append_whole(out, exponent.subspan(1), Decimal(std::abs(power)), false);
  }
  return {value.is_zero(), is_rounded};
}

std::optional<double> parse_number(std::string_view text, const Section& section) {
  if (section.has(Kind::slash)) return parse_fraction(text);
  const std::string bare = without_literals(text, section);
  std::string digits = "0";
  int power = 0;
  for (const char* at = bare.data(); *at != 0; ++at) {
    if (absl::ascii_isdigit(*at) || *at == '.') digits += *at;
    if (*at != 'E' && *at != 'e') continue;
    std::from_chars(at + 1 + (at[1] == '+'), bare.data() + bare.size(), power);
    break;
  }
  // Scaling the text is exact, where dividing the number is not.
  if (power != section.scale) digits += fmt::format("e{}", std::int64_t{power} - section.scale);
  return to_number(digits);
}

std::optional<double> to_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return {};
  return number;
}

}  // namespace ostend::table::workbook
