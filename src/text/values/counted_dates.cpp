#include "text/values/counted_dates.hpp"

#include <absl/strings/match.h>

#include <algorithm>
#include <charconv>
#include <chrono>

#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

namespace chrono = std::chrono;

/// The parts can come in any order. Zero stands for one that is missing.
struct Parts {
  int year = 0;
  int month = 0;
  int week = 0;
  int weekday = 0;  ///< From 1 for Monday.
  int count = 0;
  bool other_words = false;
};

int weekday_named(std::string_view word) {
  for (int day = 1; day <= 7; ++day) {
    const std::string& name = english().days[day % 7];
    if (word.size() >= 3 && absl::StartsWithIgnoreCase(name, {word.data(), word.size()})) {
      return day;
    }
  }
  return 0;
}

std::optional<Parts> parts_of(std::string_view text) {
  Parts parts;
  bool week_follows = false;
  for (std::size_t at = 0; (at = skip_to(text, at, kind::alphanumeric)) < text.size();) {
    const std::string_view token = text.substr(at, token_end(text, at) - at);
    at += token.size();
    int value = 0;
    int* part = nullptr;
    if (is_digit(token[0])) {
      std::from_chars(token.begin(), token.end(), value);
      part = token.size() == 4 ? &parts.year : week_follows ? &parts.week : &parts.count;
      week_follows = false;
      if (value == 0 || token.size() > 4) return {};
    } else if (english().month(token) != 0) {
      value = english().month(token);
      part = &parts.month;
    } else if (weekday_named(token) != 0) {
      value = weekday_named(token);
      part = &parts.weekday;
    } else {
      const std::string word = folded(token);
      week_follows = word == "w" || word == "wk" || word == "week" || word == "kw";
      parts.other_words = true;
      continue;
    }
    if (*part != 0) return {};
    *part = value;
  }
  return parts;
}

std::optional<chrono::sys_days> day_of(const Parts& parts) {
  const chrono::year year(parts.year);
  if (parts.week != 0) {
    const int weekday = parts.weekday + parts.count == 0 ? 1 : std::max(parts.weekday, parts.count);
    // The first week is the one with the year's first Thursday.
    const chrono::sys_days thursday =
        chrono::sys_days(year / 1 / chrono::Thursday[1]) + chrono::weeks(parts.week - 1);
    if (weekday > 7 || chrono::year_month_day(thursday).year() != year) return {};
    return thursday + chrono::days(weekday - 4);
  }
  if (parts.month != 0 && parts.weekday != 0 && parts.count >= 1 && parts.count <= 5) {
    const auto date = year / parts.month / chrono::weekday(parts.weekday)[parts.count];
    return date.ok() ? std::optional(chrono::sys_days(date)) : std::nullopt;
  }
  const bool bare = parts.month == 0 && parts.weekday == 0 && !parts.other_words;
  if (!bare || parts.count == 0 || parts.count > (year.is_leap() ? 366 : 365)) return {};
  return chrono::sys_days(year / 1 / 1) + chrono::days(parts.count - 1);
}

}  // namespace

std::optional<Moment> read_counted_date(std::string_view text) {
  constexpr std::size_t longest = 40;
  const std::optional<Parts> parts = text.size() > longest ? std::nullopt : parts_of(text);
  const auto day = parts && parts->year >= 1300 ? day_of(*parts) : std::nullopt;
  if (!day) return {};
  return Moment{{day->time_since_epoch().count() * seconds_a_day}, known::date};
}

}  // namespace ostend::text
