// Dates in other calendars than the Gregorian, by ICU.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "text/values/dates.hpp"

namespace ostend::text {

struct OtherCalendar {
  std::string_view name;  ///< In rules.
  std::string_view icu_name;
  std::string_view language;  ///< Of most who use it.
};

std::span<const OtherCalendar> other_calendars();

/// Null if there is none of that name.
const OtherCalendar* find_calendar(std::string_view name);

/// The number of the moment's year there, within its era.
std::optional<int> year_in(const OtherCalendar& calendar, const Moment& moment);

struct CalendarLayout {
  const OtherCalendar* calendar;
  std::string_view pattern;  ///< In Unicode's letters: "Gy年M月d日".
  const Language* language;

  /// False unless the moment has a whole date.
  bool write(const Moment& moment, std::string& out) const;

  /// All of the text must be a day that the calendar has, in this layout.
  std::optional<Moment> read(std::string_view text) const;
};

}  // namespace ostend::text
