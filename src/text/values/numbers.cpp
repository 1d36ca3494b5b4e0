#include "text/values/numbers.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "text/values/rational.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using Marks = Numeral::Marks;
using std::size_t;
using std::string_view;

struct Unit {
  string_view names;  ///< Each with a space before and after it.
  std::int64_t worth;
};

constexpr auto magnitudes = std::to_array<Unit>({
    {" k thousand ", 1'000},
    {" m mm mn mio million ", 1'000'000},
    {" b bn g billion ", 1'000'000'000},
    {" t tn trillion ", 1'000'000'000'000},
});

constexpr auto byte_units = std::to_array<Unit>({
    {" b byte bytes ", 1},
    {" k kb kib ", 1 << 10},
    {" m mb mib ", 1 << 20},
    {" g gb gib ", 1 << 30},
    {" t tb tib ", std::int64_t{1} << 40},
});

constexpr auto time_units = std::to_array<Unit>({
    {" s sec secs second seconds sek ", 1},
    {" m min mins minute minutes minuten minutos ", 60},
    {" h hr hrs hour hours std stunden heure heures hora horas ", 3600},
    {" d day days tag tage jour jours dia dias ", 86400},
    {" w wk wks week weeks ", 604800},
});

std::optional<Decimal> times_unit(Decimal amount, string_view word, std::span<const Unit> units) {
  if (word.size() > 10) return {};
  std::string key = " ";
  append_lower(word, key);
  key += ' ';
  for (const Unit& unit : units) {
    if (unit.names.find(key) != npos) return product(amount, {unit.worth});
  }
  return {};
}

size_t digits_end(string_view text, size_t at) {
  while (at < text.size() && is_digit(text[at])) ++at;
  return at;
}

size_t first_digit(string_view text, size_t at) {
  while (at < text.size() && !is_digit(text[at])) ++at;
  return at;
}

/// The size of the separator at `at`, if it is one that only ever parts thousands.
size_t grouping_size(string_view text, size_t at, bool spaced) {
  if (text[at] == '\'' || (spaced && text[at] == ' ')) return 1;
  if (is_ascii(text[at])) return 0;
  for (const string_view wide : {"\u00a0", "\u202f", "\u2009", "’"}) {
    if (text.substr(at).starts_with(wide)) return wide.size();
  }
  return 0;
}

/// The digits of a numeral whose decimals follow `mark`.
std::optional<Decimal> value_of(string_view numeral, char mark) {
  Decimal value;
  int digits = 0;
  bool fraction = false;
  for (const char c : numeral) {
    fraction |= c == mark;
    if (!is_digit(c)) continue;
    if (++digits > Decimal::most_digits) return {};
    value.units = value.units * 10 + (c - '0');
    value.scale += fraction ? 1 : 0;
  }
  return value;
}

/// Takes an exponent such as "e-4" from the front of `rest`, if there is one.
std::optional<Decimal> with_exponent(Decimal value, string_view& rest) {
  if (rest.size() < 2 || (rest[0] != 'e' && rest[0] != 'E')) return value;
  const size_t begin = rest[1] == '-' || rest[1] == '+' ? 2 : 1;
  const size_t end = digits_end(rest, begin);
  if (end == begin) return value;
  const auto exponent = value_of(rest.substr(begin, end - begin), '.');
  if (!exponent || exponent->units >= Decimal::most_digits) return {};
  const int power = static_cast<int>(rest[1] == '-' ? -exponent->units : exponent->units);
  rest.remove_prefix(end);
  return product(value, Decimal::power_of_ten(power));
}

bool is_negative(string_view before, string_view after, Notes& notes) {
  if (before.find('(') != npos && after.find(')') != npos) {
    notes |= note::bracketed;
    return true;
  }
  for (size_t at = before.size(); at-- > 0;) {
    string_view rest = before.substr(at);
    if (!take_minus(rest)) continue;
    if ((kind_before(before, at) & kind::letter) == 0) return true;
    break;
  }
  return take_minus(after) && after.empty();
}

bool is_bound(string_view before, string_view after) {
  constexpr auto signs = std::to_array<string_view>({"<", ">", "≤", "≥", "~", "≈", "±"});
  const auto stands_before = [&](string_view sign) { return before.find(sign) != npos; };
  return after.starts_with('+') || std::ranges::any_of(signs, stands_before);
}

std::optional<Decimal> read_number(string_view text, char mark, Notes& notes, string_view& after) {
  size_t begin = first_digit(text, 0);
  if (begin == text.size()) return {};
  const Numeral numeral = scan_numeral(text, begin, true);
  if (numeral.marks == Marks::neither) return {};
  if (numeral.marks == Marks::either) notes |= note::either_mark;
  if (numeral.marks == (mark == '.' ? Marks::comma : Marks::point)) {
    notes |= note::other_mark;
    mark = mark == '.' ? ',' : '.';
  }
  const bool bare_fraction = begin > 0 && text[begin - 1] == mark &&
                             (kind_before(text, begin - 1) & kind::letter) == 0 &&
                             numeral.end == digits_end(text, begin);
  if (bare_fraction) --begin;

  const string_view before = text.substr(0, begin);
  after = text.substr(numeral.end);
  std::optional<Decimal> value = value_of(text.substr(begin, numeral.end - begin), mark);
  if (!value || (before.empty() && after.empty())) return value;

  value = with_exponent(*value, after);
  if (!value || has_kind(after, kind::digit)) return {};
  if (has_kind(before, kind::letter) || has_kind(after, kind::letter)) notes |= note::lettered;
  if (after.find('%') != npos) notes |= note::percent;
  if (is_bound(before, after)) notes |= note::bound;
  return is_negative(before, after, notes) ? -*value : value;
}

std::optional<Decimal> read_with_unit(string_view text, char mark, Notes& notes,
                                      std::span<const Unit> units) {
  string_view after;
  const auto amount = read_number(text, mark, notes, after);
  notes &= ~note::lettered;
  after = trimmed(after);
  const string_view word = after.substr(0, skip(after, 0, kind::letter));
  return !amount || word.empty() ? amount : times_unit(*amount, word, units);
}

size_t take_all(string_view& text, char c) {
  const size_t count = std::min(text.find_first_not_of(c), text.size());
  text.remove_prefix(count);
  return count;
}

bool take(string_view& text, string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// A whole number in nothing but digits.
std::optional<Decimal> read_digits(string_view text) {
  return !text.empty() && digits_end(text, 0) == text.size() ? value_of(text, '.') : std::nullopt;
}

/// Takes the "E+00" of a format off its end.
string_view take_exponent(string_view& notation) {
  const size_t letter = std::min(notation.find_first_of("Ee"), notation.size());
  string_view zeros = notation.substr(std::min(letter + 1, notation.size()));
  take(zeros, "+");
  if (const size_t count = take_all(zeros, '0'); count == 0 || count > 3 || !zeros.empty())
    return {};
  const string_view exponent = notation.substr(letter);
  notation.remove_suffix(exponent.size());
  return exponent;
}

/// Writes up to `end`, and returns the start.
char* write_plain(std::uint64_t units, int scale, char mark, char* end) {
  const auto put_digit = [&] {
    *--end = static_cast<char>('0' + units % 10);
    units /= 10;
  };
  for (int i = 0; i < scale; ++i) put_digit();
  if (scale > 0) *--end = mark;
  do {
    put_digit();
  } while (units != 0);
  return end;
}

void write_significant(NumberFormat format, Decimal number, std::string& out) {
  number = number.with_digits(std::exchange(format.most_significant, 0));
  format.least_decimals =
      std::clamp(format.least_significant - 1 - number.exponent(), 0, NumberFormat::all_decimals);
  format.most_decimals = NumberFormat::all_decimals;
  format.write(number, out);
}

void write_scientific(NumberFormat format, Decimal number, std::string& out) {
  const std::string exponent = std::exchange(format.exponent, "");
  // Rounding comes first, as it may carry into another power of ten.
  number = number.with_digits(format.most_decimals + 1);
  const int power = number.exponent();
  format.write({number.units, number.scale + power}, out);
  const bool plus = exponent[1] == '+';
  out += exponent[0];
  if (power < 0 || plus) out += power < 0 ? '-' : '+';
  NumberFormat{.least_digits = static_cast<int>(exponent.size()) - (plus ? 2 : 1)}.write(
      {std::abs(power)}, out);
}

}  // namespace

bool take_minus(string_view& text) {
  if (text.empty() || is_ascii(text[0])) return take(text, "-");
  constexpr auto dashes =
      std::to_array<string_view>({"−", "‐", "‑", "‒", "–", "—", "―", "﹣", "－"});
  return std::ranges::any_of(dashes, [&](string_view dash) { return take(text, dash); });
}

Numeral scan_numeral(string_view text, size_t at, bool spaced) {
  size_t end = digits_end(text, at);
  bool grouped = end - at <= 3 && text[at] != '0';  // Whether all but the last separator can group.
  int separators = 0;
  char group = 0;
  char last = 0;
  size_t last_digits = 0;
  while (end + 1 < text.size()) {
    const bool mark = text[end] == '.' || text[end] == ',';
    const size_t begin = end + (mark ? 1 : grouping_size(text, end, spaced));
    const size_t digits = digits_end(text, begin) - begin;
    if (digits == 0 || (!mark && digits != 3)) break;
    if (++separators > 1) {
      const bool lakh = last_digits == 2 && last == ',' && text[end] == ',';
      grouped &= (last_digits == 3 || lakh) && (group == 0 || group == last);
      group = last;
    }
    last = mark ? text[end] : ' ';
    last_digits = digits;
    end = begin + digits;
  }

  if (separators == 0) return {end, Marks::any};
  const Marks as_decimal = last == '.' ? Marks::point : Marks::comma;
  if (separators == 1 && last != ' ') {
    return {end, grouped && last_digits == 3 ? Marks::either : as_decimal};
  }
  if (!grouped) return {end, Marks::neither};
  if (last == ' ') return {end, group == 0 || group == ' ' ? Marks::any : Marks::neither};
  if (last != group) return {end, as_decimal};
  return {end, last_digits != 3 ? Marks::neither : last == '.' ? Marks::comma : Marks::point};
}

std::optional<Decimal> read_number(string_view text, char mark, Notes& notes) {
  if (const std::optional<PlainNumber> plain = read_plain(text, mark)) {
    if (plain->either_mark) notes |= note::either_mark;
    return Decimal{plain->units, plain->scale};
  }
  string_view after;
  return read_number(text, mark, notes, after);
}

std::optional<Decimal> read_quantity(string_view text, char mark, Notes& notes) {
  return read_with_unit(text, mark, notes, magnitudes);
}

std::optional<Decimal> read_fraction(string_view text, char mark, Notes& notes) {
  text = trimmed(text);
  const bool negative = take_minus(text);
  std::string spelled;
  if (!is_ascii(text)) {
    // The plain form of "½" is "1⁄2", which must not run into the digits before it.
    const size_t whole = digits_end(text, 0);
    spelled = text.substr(0, whole);
    std::string rest;
    append_plain_forms(text.substr(whole), rest);
    if (whole > 0 && !rest.empty() && is_digit(rest[0])) spelled += ' ';
    text = spelled += absl::StrReplaceAll(rest, {{"⁄", "/"}});
  }

  std::optional<Decimal> value;
  if (const size_t slash = text.find('/'); slash == npos) {
    const size_t first = text.starts_with(mark) ? 1 : 0;
    if (first < text.size() && is_digit(text[first]) &&
        scan_numeral(text, first, true).end == text.size()) {
      value = read_number(text, mark, notes);
    }
  } else {
    const size_t gap = text.find_last_of(" -", slash);
    const auto whole = gap == npos ? Decimal{} : read_digits(text.substr(0, gap));
    const auto above = read_digits(text.substr(gap + 1, slash - gap - 1));
    const auto below = read_digits(text.substr(slash + 1));
    if (!whole || !above || !below || (gap != npos && *above >= *below)) return {};
    value = (Rational(*whole) + Rational(*above) / Rational(*below)).decimal();
  }
  return value && negative ? -*value : value;
}

std::optional<Decimal> read_bytes(string_view text, char mark, Notes& notes) {
  return read_with_unit(text, mark, notes, byte_units);
}

std::optional<Decimal> read_duration(string_view text) {
  std::optional<Decimal> total;
  std::optional<Decimal> clock;
  for (size_t at = first_digit(text, 0); at < text.size(); at = first_digit(text, at)) {
    size_t end = digits_end(text, at);
    if (end + 1 < text.size() && text[end] == '.') end = digits_end(text, end + 1);
    std::optional<Decimal> amount = value_of(text.substr(at, end - at), '.');
    const bool before_colon = end + 1 < text.size() && text[end] == ':';
    if (amount && (clock || before_colon)) {
      amount = sum(clock.value_or(Decimal{}), *amount);
      clock = amount && before_colon ? product(*amount, {60}) : std::nullopt;
      at = end;
      if (clock) continue;
    } else if (amount) {
      const size_t word = skip(text, end, kind::space);
      at = skip(text, word, kind::letter);
      string_view unit = text.substr(word, at - word);
      if (unit == "DT") unit = "D";  // ISO 8601 puts a T between the days and the hours.
      amount = times_unit(*amount, unit, time_units);
    }
    total = amount ? sum(total.value_or(Decimal{}), *amount) : amount;
    if (!total) return {};
  }
  return total;
}

std::optional<NumberFormat> NumberFormat::parse(string_view notation) {
  NumberFormat format;
  if (take(notation, "+")) {
    format.sign = Sign::always;
  } else if (notation.ends_with('-') || (notation.ends_with(')') && take(notation, "("))) {
    format.sign = notation.ends_with('-') ? Sign::trailing : Sign::brackets;
    notation.remove_suffix(1);
  }
  format.exponent = take_exponent(notation);
  if (take(notation, "#")) {
    format.group = notation.substr(0, notation.find('#'));
    notation.remove_prefix(format.group.size());
    if (format.group.empty() || format.group.size() > 4 || !take(notation, "##")) return {};
    format.lakhs = take(notation, format.group + "##");
  }
  if (notation.starts_with('@')) {
    const size_t least = take_all(notation, '@');
    const size_t most = least + take_all(notation, '#');
    if (take(notation, ",")) format.mark = ',';
    if (!notation.empty() || most > all_decimals || !format.exponent.empty()) return {};
    format.least_significant = static_cast<int>(least);
    format.most_significant = static_cast<int>(most);
    return format;
  }
  const size_t spaces = take_all(notation, '?');
  const size_t digits = take_all(notation, '0');
  size_t zeros = 0;
  size_t optional = 0;
  if (notation.starts_with('.') || notation.starts_with(',')) {
    format.mark = notation[0];
    notation.remove_prefix(1);
    zeros = take_all(notation, '0');
    format.spaced_decimals = notation.starts_with('?');
    optional = take(notation, "#*") ? all_decimals - zeros
                                    : take_all(notation, format.spaced_decimals ? '?' : '#');
  }
  if (!notation.empty() || digits == 0 ||
      std::max({spaces + digits, zeros, zeros + optional}) > all_decimals) {
    return {};
  }
  format.least_digits = static_cast<int>(digits);
  format.whole_width = spaces == 0 ? 0 : static_cast<int>(spaces + digits);
  format.least_decimals = static_cast<int>(zeros);
  format.most_decimals = static_cast<int>(zeros + optional);
  return format;
}

std::string NumberFormat::notation() const {
  std::string text = sign == Sign::always ? "+" : sign == Sign::brackets ? "(" : "";
  if (!group.empty()) text += "#" + group + "##" + (lakhs ? group + "##" : "");
  const char* const ending = sign == Sign::trailing ? "-" : sign == Sign::brackets ? ")" : "";
  if (most_significant > 0) {
    text.append(least_significant, '@').append(most_significant - least_significant, '#');
    return text + (mark == ',' ? "," : "") + ending;
  }
  text.append(std::max(whole_width - least_digits, 0), '?');
  text.append(least_digits, '0');
  if (most_decimals > 0) text += mark;
  text.append(least_decimals, '0');
  text += most_decimals == all_decimals && !spaced_decimals
              ? "#*"
              : std::string(most_decimals - least_decimals, spaced_decimals ? '?' : '#');
  return text + exponent + ending;
}

void NumberFormat::write(Decimal number, std::string& out) const {
  if (!exponent.empty()) return write_scientific(*this, number, out);
  if (most_significant > 0) return write_significant(*this, number, out);
  number = number.with_decimals(most_decimals);
  if (number.scale > least_decimals) number = number.reduced();
  const bool negative = number.units < 0;

  // Written from the last digit to the first: two sets of digits, their separators and the signs.
  std::array<char, 6 * Decimal::most_digits> buffer;
  char* const end = buffer.data() + buffer.size();
  char* at = end;
  auto units = static_cast<unsigned __int128>(number.magnitude().units);
  if (units >> 64 == 0 && number.scale >= least_decimals && least_digits == 1 && group.empty() &&
      sign == Sign::minus && whole_width == 0 && !spaced_decimals) {
    at = write_plain(static_cast<std::uint64_t>(units), number.scale, mark, end);
    if (negative) *--at = '-';
    out.append(at, end - at);
    return;
  }
  const auto put_digit = [&] {
    const auto rest = units >> 64 ? units / 10 : static_cast<std::uint64_t>(units) / 10;
    *--at = static_cast<char>('0' + static_cast<int>(units - rest * 10));
    units = rest;
  };

  if (negative && sign == Sign::brackets) *--at = ')';
  if (negative && sign == Sign::trailing) *--at = '-';
  for (int i = std::max(number.scale, least_decimals); spaced_decimals && i < most_decimals; ++i) {
    *--at = ' ';
  }
  for (int i = number.scale; i < least_decimals; ++i) *--at = '0';
  for (int i = 0; i < number.scale; ++i) put_digit();
  if (number.scale > 0 || least_decimals > 0 || spaced_decimals) *--at = mark;
  const char* const whole_end = at;
  for (int i = 0, next_group = 3; i < least_digits || units != 0; ++i) {
    if (i == next_group) {
      at = std::copy_backward(group.begin(), group.end(), at);
      next_group += lakhs ? 2 : 3;
    }
    put_digit();
  }
  if (negative && sign != Sign::trailing) *--at = sign == Sign::brackets ? '(' : '-';
  if (number.units > 0 && sign == Sign::always) *--at = '+';
  while (whole_end - at < whole_width) *--at = ' ';
  out.append(at, end - at);
}

string_view ordinal_ending(int number) {
  constexpr auto endings = std::to_array<string_view>({"th", "st", "nd", "rd"});
  return endings[number % 10 > 3 || number / 10 % 10 == 1 ? 0 : number % 10];
}

std::string plain(Decimal number) {
  std::string text;
  NumberFormat().write(number, text);
  return text;
}

}  // namespace ostend::text
