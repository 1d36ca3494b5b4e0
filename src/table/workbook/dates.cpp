#include "table/workbook/dates.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

namespace ostend::table::workbook {
namespace {

namespace chrono = std::chrono;
using Kind = Token::Kind;

constexpr std::int64_t day_length = 86'400'000;  // In milliseconds, as all times here.
constexpr std::array<std::int64_t, 4> last_place{1000, 100, 10, 1};  // By decimals of a second.

/// Lotus 1-2-3 took 1900 for a leap year, and spreadsheets still do.
constexpr std::int64_t false_leap_day = 60;

struct Date {
  std::int64_t year = 0;
  std::int64_t month = 0;
  std::int64_t day = 0;
};

chrono::sys_days day_zero(Epoch epoch) {
  return epoch == Epoch::of_1904 ? chrono::year(1904) / 1 / 1 : chrono::year(1899) / 12 / 30;
}

Date date_of(std::int64_t days, Epoch epoch) {
  if (epoch == Epoch::of_1900 && days <= false_leap_day) {
    return days <= 31 ? Date{1900, 1, days} : Date{1900, 2, days - 31};
  }
  const chrono::year_month_day date = day_zero(epoch) + chrono::days(days);
  return {int{date.year()}, unsigned{date.month()}, unsigned{date.day()}};
}

std::optional<std::int64_t> days_of(Date date, Epoch epoch) {
  if (date.year > 9999 || date.month > 12 || date.day > 31) return {};
  const auto civil = chrono::year(date.year) / chrono::month(date.month) / chrono::day(date.day);
  if (!civil.ok()) return {};
  const std::int64_t days = (chrono::sys_days(civil) - day_zero(epoch)).count();
  return days - (epoch == Epoch::of_1900 && days > 0 && days <= false_leap_day);
}

std::int64_t unit_of(const Token& token) {
  return token.kind == Kind::hour     ? 3'600'000
         : token.kind == Kind::minute ? 60'000
         : token.kind == Kind::second ? 1000
                                      : last_place[token.length];
}

void append_padded(std::string& out, std::int64_t number, int width) {
  std::array<char, 20> digits{};
  const char* const end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  for (auto length = end - digits.data(); length < width; ++length) out += '0';
  for (const char* digit = digits.data(); digit != end; ++digit) out += *digit;
}

std::optional<std::int64_t> take_number(std::string_view& text, std::size_t most_digits) {
  std::uint32_t number = 0;
  const std::string_view digits = text.substr(0, most_digits);
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc()) return {};
  text.remove_prefix(end - text.begin());
  return number;
}

/// The place of the only longest name that starts the text.
std::optional<std::int64_t> take_name(std::string_view& text,
                                      const std::vector<std::string>& names) {
  std::string_view best;
  for (const std::string& name : names) {
    if (name.size() > best.size() && text.starts_with(name)) best = name;
  }
  if (std::ranges::count(names, best) != 1) return {};
  text.remove_prefix(best.size());
  return std::ranges::find(names, best) - names.begin();
}

}  // namespace

bool append_date(std::string& out, const Section& section, double serial, Epoch epoch,
                 bool in_full) {
  std::int64_t step = last_place[0];
  bool elapsed = false;
  bool twelve_hours = false;
  for (const Token& token : section.tokens) {
    if (token.kind == Kind::subsecond) step = unit_of(token);
    elapsed |= token.elapsed;
    twelve_hours |= token.kind == Kind::meridiem;
  }
  constexpr double year_10000 = 2'958'466;
  if (std::abs(serial) >= year_10000) return false;
  const std::int64_t signed_time = std::llround(serial * day_length / step) * step;
  // Excel has no days before its epoch, but others count back from it.
  const std::int64_t days = signed_time / day_length - (signed_time % day_length < 0);
  const Date date = date_of(days < 0 && epoch == Epoch::of_1900 ? days - 1462 : days,
                            days < 0 ? Epoch::of_1904 : epoch);
  const bool is_span =
      elapsed || (serial < 0 && !section.has(Kind::year) && section.has(Kind::minute));
  if (!is_span && date.year < 1) return false;
  if (is_span && signed_time < 0) out += '-';
  const std::int64_t time = is_span ? std::abs(signed_time) : signed_time - days * day_length;

  for (const Token& token : section.tokens) {
    const int width = std::min(token.length, 2);
    switch (token.kind) {
      case Kind::year: {
        const bool is_whole = in_full || token.length > 2;
        append_padded(out, is_whole ? date.year : date.year % 100, is_whole ? 4 : 2);
        break;
      }
      case Kind::month:
        if (token.names.empty()) {
          append_padded(out, date.month, width);
        } else {
          out += token.names[date.month - 1];
        }
        break;
      case Kind::day: append_padded(out, date.day, width); break;
      case Kind::weekday:
        out += token.names[chrono::weekday(day_zero(epoch) + chrono::days(days)).c_encoding()];
        break;
      case Kind::hour:
      case Kind::minute:
      case Kind::second: {
        std::int64_t count = time / unit_of(token);
        if (!token.elapsed) count %= token.kind == Kind::hour ? 24 : 60;
        if (twelve_hours && token.kind == Kind::hour) count = (count + 11) % 12 + 1;
        append_padded(out, count, width);
        break;
      }
      case Kind::subsecond:
        append_padded(out += '.', time % 1000 / unit_of(token), token.length);
        break;
      case Kind::meridiem: out += token.names[time % day_length >= day_length / 2]; break;
      default: out += token.text;
    }
  }
  return true;
}

std::optional<double> parse_date(std::string_view text, const Section& section, Epoch epoch,
                                 int century) {
  const bool twelve_hours = section.has(Kind::meridiem);
  Date date{-1, -1, -1};
  std::int64_t time = 0;
  for (const Token& token : section.tokens) {
    if (token.kind == Kind::literal || token.kind == Kind::subsecond) {
      const std::string_view sign =
          token.kind == Kind::literal ? std::string_view(token.text) : ".";
      if (text.starts_with(sign)) text.remove_prefix(sign.size());
      if (token.kind == Kind::literal) continue;
    }
    const int digits = token.elapsed                                  ? 9
                       : token.kind == Kind::subsecond                ? token.length
                       : token.kind == Kind::year && token.length > 2 ? 4
                                                                      : 2;
    const auto value =
        token.names.empty() ? take_number(text, digits) : take_name(text, token.names);
    if (!value) return {};
    switch (token.kind) {
      case Kind::year: date.year = *value + (digits > 2 ? 0 : century); break;
      case Kind::month: date.month = *value + !token.names.empty(); break;
      case Kind::day: date.day = *value; break;
      case Kind::weekday: break;
      case Kind::meridiem: time += *value * day_length / 2; break;
      case Kind::hour: time += (twelve_hours ? *value % 12 : *value) * unit_of(token); break;
      default: time += *value * unit_of(token);
    }
  }
  const double fraction = static_cast<double>(time) / day_length;
  if (std::max({date.year, date.month, date.day}) < 0 && !section.has(Kind::weekday))
    return fraction;
  if (date.year < 0 || date.month < 0) return {};
  if (date.day < 0) date.day = 1;
  const auto days = days_of(date, epoch);
  // Spreadsheets disagree on the days before March 1900.
  if (!days || *days < (epoch == Epoch::of_1900 ? false_leap_day + 1 : 0)) return {};
  return *days + fraction;
}

std::optional<double> parse_iso_date(std::string_view text, Epoch epoch) {
  const auto field = [&] {
    const std::int64_t value = take_number(text, 4).value_or(0);
    text.remove_prefix(!text.empty());
    return value;
  };
  std::optional<std::int64_t> days = 0;
  if (text.find('-') == 4)
    days = days_of({field(), field(), field()}, epoch);
  else if (text.find(':') == text.npos)
    return {};
  if (!days) return {};
  if (text.starts_with('T')) text.remove_prefix(1);
  const std::int64_t hours = field();
  const std::int64_t minutes = 60 * hours + field();
  double seconds = 0;
  std::from_chars(text.begin(), text.end(), seconds, std::chars_format::fixed);
  if (!std::isfinite(seconds)) return {};
  return *days + (60 * minutes + seconds) * 1000 / day_length;
}

}  // namespace ostend::table::workbook
