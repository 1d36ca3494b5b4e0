// Finding a date and a time of day in text, in whatever layout they are written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "text/values/decimal.hpp"
#include "text/values/languages.hpp"
#include "text/values/notes.hpp"
#include "text/values/pattern.hpp"

namespace ostend::text {

inline constexpr int seconds_a_day = 86400;

/// The first of the hundred years that a year of two digits lies in, unless a rule says otherwise.
inline constexpr int usual_century = 1950;

/// The parts of a moment that its text gave: a set of the flags below.
using Known = std::uint8_t;

namespace known {
inline constexpr Known year = 1;
inline constexpr Known month = 2;
inline constexpr Known day = 4;
inline constexpr Known time = 8;
inline constexpr Known date = year | month | day;
inline constexpr Known all = date | time;
}  // namespace known

/// A reading of calendar and clock, in no time zone. As a number it can be rounded and moved.
struct Moment {
  Decimal seconds;  ///< Since 1970 began.
  Known known = 0;
};

/// The same by its parts. Those that are not known keep these values.
struct Civil {
  int year = 2000;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int millisecond = 0;
  Known known = 0;

  /// Sets the year. One of two digits lies in the hundred years from `century` on.
  void set_year(int value, std::size_t digits, int century, Notes& notes);

  /// Nothing if no calendar or clock has such a reading.
  std::optional<Moment> moment() const;
};

/// How to read "01/02/03".
enum class DateOrder : std::uint8_t { month_first, day_first, year_first };

struct DateReading {
  DateOrder order = DateOrder::month_first;
  const Language* language = &english();  ///< English names are understood as well.
  bool to_utc = false;                    ///< Whether to apply an offset such as "+02:00".
  int century = usual_century;
};

/// The first of the most complete dates in the text, with the first time of day; or either alone.
/// A date that makes sense only with day and month exchanged is read that way.
std::optional<Moment> read_moment(std::string_view text, const DateReading& reading, Notes& notes);

/// The "25/03" of the first date such as "25/03/2024" in the text.
Span day_and_month(std::string_view text);

/// The only order that makes sense of a date such as "25/03/2024" at `at`, if there is just one.
std::optional<DateOrder> order_shown(std::string_view text, std::size_t at);

/// A time of day in the text.
struct Clock {
  std::size_t end = 0;
  int seconds = 0;
  int millisecond = 0;
  int unit = 3600;      ///< The seconds in the smallest part that is written.
  bool marked = false;  ///< With a colon or "pm", so that it cannot be a plain number.
};

/// The time whose first digit is at `at`. A bare "9" is nine o'clock.
std::optional<Clock> scan_clock(std::string_view text, std::size_t at);

/// The seconds by which the zone at `at`, such as "+05:30" or "Z", is ahead of UTC.
std::optional<int> zone_at(std::string_view text, std::size_t at);

}  // namespace ostend::text
