#include "text/values/calendars.hpp"

#include <fmt/core.h>
#include <unicode/calendar.h>
#include <unicode/smpdtfmt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>

#include "text/values/layout.hpp"
#include "text/values/resources.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

constexpr auto calendars = std::to_array<OtherCalendar>({
    {"japanese", "japanese", "ja"},
    {"buddhist", "buddhist", "th"},
    {"minguo", "roc", "zh"},
    {"persian", "persian", "fa"},
    {"hijri", "islamic-umalqura", "ar"},
    {"tabular_hijri", "islamic-civil", "ar"},
    {"hebrew", "hebrew", "he"},
    {"indian", "indian", "hi"},
    {"ethiopic", "ethiopic", "en"},
    {"coptic", "coptic", "ar"},
});

icu::Locale locale_of(const OtherCalendar& calendar, std::string_view language) {
  return {fmt::format("{}@calendar={};numbers=latn", language, calendar.icu_name).c_str()};
}

/// In ICU's milliseconds.
std::optional<UDate> date_of(const Moment& moment) {
  if ((moment.known & known::date) != known::date || !Calendar::of(moment)) return {};
  return 1000 * moment.seconds.approximate();
}

/// ICU would put a year of two digits near today, and a rule must give the same on any day. Where
/// years have no more digits, they count from the first.
void fix_century(const OtherCalendar& calendar, icu::SimpleDateFormat& formatter) {
  // Its eras are too short to have centuries.
  if (calendar.icu_name == "japanese") return;
  Civil start{.year = usual_century, .known = known::date};
  if (const int year = year_in(calendar, *start.moment()).value_or(1); year < 100)
    start.year -= year - 1;
  UErrorCode status = U_ZERO_ERROR;
  formatter.set2DigitYearStart(*date_of(*start.moment()), status);
}

/// Null if ICU cannot make it. Each thread has its own, as using one changes it.
const icu::SimpleDateFormat* formatter_of(const CalendarLayout& layout) {
  using Key = std::pair<const OtherCalendar*, const Language*>;
  thread_local std::map<Key, std::unique_ptr<icu::SimpleDateFormat>> loaded;
  const auto [entry, fresh] = loaded.try_emplace({layout.calendar, layout.language});
  std::unique_ptr<icu::SimpleDateFormat>& formatter = entry->second;
  if (fresh) {
    UErrorCode status = U_ZERO_ERROR;
    formatter = std::make_unique<icu::SimpleDateFormat>(
        icu::UnicodeString("y"), locale_of(*layout.calendar, layout.language->code), status);
    if (U_SUCCESS(status)) {
      formatter->setTimeZone(*icu::TimeZone::getGMT());
      fix_century(*layout.calendar, *formatter);
      formatter->setCalendarLenient(false);
    } else {
      formatter.reset();
    }
  }
  if (formatter == nullptr) return nullptr;
  formatter->applyPattern(to_icu(layout.pattern));
  return formatter.get();
}

}  // namespace

std::span<const OtherCalendar> other_calendars() { return calendars; }

const OtherCalendar* find_calendar(std::string_view name) {
  const auto* found = std::ranges::find(calendars, name, &OtherCalendar::name);
  return found == calendars.end() ? nullptr : found;
}

std::optional<int> year_in(const OtherCalendar& calendar, const Moment& moment) {
  const std::optional<UDate> date = date_of(moment);
  if (!date) return {};
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::Calendar> fields(
      icu::Calendar::createInstance(*icu::TimeZone::getGMT(), locale_of(calendar, "en"), status));
  if (U_FAILURE(status)) return {};
  fields->setTime(*date, status);
  return fields->get(UCAL_YEAR, status);
}

bool CalendarLayout::write(const Moment& moment, std::string& out) const {
  const std::optional<UDate> date = date_of(moment);
  const icu::SimpleDateFormat* formatter = date ? formatter_of(*this) : nullptr;
  if (formatter == nullptr) return false;
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString text;
  formatter->format(*date, text, nullptr, status);
  out += from_icu(text);
  return U_SUCCESS(status);
}

std::optional<Moment> CalendarLayout::read(std::string_view text) const {
  const icu::SimpleDateFormat* formatter = formatter_of(*this);
  if (formatter == nullptr) return {};
  const icu::UnicodeString wide = to_icu(trimmed(text));
  icu::ParsePosition position;
  const UDate date = formatter->parse(wide, position);
  if (wide.isEmpty() || position.getIndex() != wide.length()) return {};
  const Moment moment{{std::llround(date / 1000)}, known::date};
  return Calendar::of(moment) ? std::optional(moment) : std::nullopt;
}

}  // namespace ostend::text
