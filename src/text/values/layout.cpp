#include "text/values/layout.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "text/values/numbers.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

namespace chrono = std::chrono;
using std::string_view;
using Date = const Calendar&;
using Names = const Language&;

chrono::sys_days as_days(std::int64_t days) { return chrono::sys_days(chrono::days(days)); }

int day_within_year(std::int64_t days) {
  const chrono::year year = chrono::year_month_day(as_days(days)).year();
  return static_cast<int>((as_days(days) - chrono::sys_days(year / 1 / 1)).count()) + 1;
}

int weekday(Date c) { return static_cast<int>(chrono::weekday(as_days(c.days)).iso_encoding()); }

/// An ISO week belongs to the year of its Thursday.
std::int64_t thursday(Date c) { return c.days + 4 - weekday(c); }
int week(Date c) { return (day_within_year(thursday(c)) + 6) / 7; }
int week_year(Date c) { return int(chrono::year_month_day(as_days(thursday(c))).year()); }

int month(Date c) { return c.month; }
int day(Date c) { return c.day; }
int day_of_year(Date c) { return day_within_year(c.days); }
int hour(Date c) { return c.hour; }
int half_day_hour(Date c) { return (c.hour + 11) % 12 + 1; }
int minute(Date c) { return c.minute; }
int second(Date c) { return c.second; }

/// For lengths of time, which count from the start of 1970 and may pass a day.
int all_hours(Date c) { return static_cast<int>(c.days * 24 + c.hour); }
int all_minutes(Date c) { return static_cast<int>(std::int64_t{all_hours(c)} * 60 + c.minute); }

string_view ordinal(Date c, Names) { return ordinal_ending(c.day); }

// Of two fields that give the same text, the one with fewer bits is the better guess.
constexpr auto fields = std::to_array<Field>({
    {"yyyy", Aspect::year, known::year, 0, 4, [](Date c) { return c.year; }},
    {"yy", Aspect::year, known::year, 1.5, 2, [](Date c) { return c.year % 100; }},
    {"YYYY", Aspect::year, known::date, 6, 4, week_year},
    {"MM", Aspect::month, known::month, 0.5, 2, month},
    {"M", Aspect::month, known::month, 0.5, 1, month},
    {"MMM", Aspect::month, known::month, 0.5, 0, nullptr,
     [](Date c, Names n) -> string_view { return n.short_months[c.month - 1]; }},
    {"MMMM", Aspect::month, known::month, 0.25, 0, nullptr,
     [](Date c, Names n) -> string_view { return n.months[c.month - 1]; }},
    {"LLLL", Aspect::month, known::month, 1, 0, nullptr,
     [](Date c, Names n) -> string_view { return n.lone_months[c.month - 1]; }},
    {"dd", Aspect::day, known::day, 0.5, 2, day},
    {"d", Aspect::day, known::day, 0.5, 1, day},
    {"o", Aspect::ordinal, known::day, 0.5, 0, nullptr, ordinal},
    {"EEE", Aspect::weekday, known::date, 1, 0, nullptr,
     [](Date c, Names n) -> string_view { return n.short_days[text::weekday(c) % 7]; }},
    {"EEEE", Aspect::weekday, known::date, 1, 0, nullptr,
     [](Date c, Names n) -> string_view { return n.days[text::weekday(c) % 7]; }},
    {"e", Aspect::weekday, known::date, 6, 1, weekday},
    {"F", Aspect::week, known::day, 5, 1, [](Date c) { return (c.day + 6) / 7; }},
    {"Q", Aspect::quarter, known::month, 3, 1, [](Date c) { return (c.month + 2) / 3; }},
    {"ww", Aspect::week, known::date, 4, 2, week},
    {"w", Aspect::week, known::date, 4, 1, week},
    {"D", Aspect::day_of_year, known::date, 4, 1, day_of_year},
    {"DDD", Aspect::day_of_year, known::date, 4.5, 3, day_of_year},
    {"HH", Aspect::hour, known::time, 0.5, 2, hour},
    {"H", Aspect::hour, known::time, 0.5, 1, hour},
    {"h", Aspect::hour, known::time, 0.5, 1, half_day_hour},
    {"hh", Aspect::hour, known::time, 1.5, 2, half_day_hour},
    {"[H]", Aspect::hour, known::time, 0.25, 1, all_hours},
    {"[HH]", Aspect::hour, known::time, 0.25, 2, all_hours},
    {"mm", Aspect::minute, known::time, 0, 2, minute},
    {"m", Aspect::minute, known::time, 6, 1, minute},
    {"[m]", Aspect::minute, known::time, 0.25, 1, all_minutes},
    {"[mm]", Aspect::minute, known::time, 0.25, 2, all_minutes},
    {"ss", Aspect::second, known::time, 0, 2, second},
    {"s", Aspect::second, known::time, 6, 1, second},
    {"SSS", Aspect::fraction, known::time, 1, 3, [](Date c) { return c.millisecond; }},
    {"SS", Aspect::fraction, known::time, 3, 2, [](Date c) { return c.millisecond / 10; }},
    {"S", Aspect::fraction, known::time, 5, 1, [](Date c) { return c.millisecond / 100; }},
    {"a", Aspect::half_day, known::time, 0, 0, nullptr,
     [](Date c, Names) -> string_view { return c.hour < 12 ? "AM" : "PM"; }},
    {"aa", Aspect::half_day, known::time, 0.5, 0, nullptr,
     [](Date c, Names) -> string_view { return c.hour < 12 ? "am" : "pm"; }},
});

bool is_reserved(char c) { return c == '[' || (is_ascii(c) && (ascii_kinds[c] & kind::letter)); }

/// Stores a number that was read for the field. False if no field of its sort can be read.
bool store(const Field& field, int value, Civil& civil, int& extra_days, int century,
           Notes& notes) {
  civil.known |= field.needs;
  switch (field.aspect) {
    case Aspect::year: civil.set_year(value, field.digits, century, notes); return true;
    case Aspect::month: civil.month = value; return true;
    case Aspect::quarter:
      civil.month = 3 * value - 2;
      civil.known |= known::day;
      return true;
    case Aspect::day: civil.day = value; return true;
    case Aspect::day_of_year: extra_days = value - 1; return value >= 1 && value <= 366;
    case Aspect::hour: civil.hour = value; return true;
    case Aspect::minute: civil.minute = value; return true;
    case Aspect::second: civil.second = value; return true;
    default: return false;
  }
}

}  // namespace

std::optional<Calendar> Calendar::of(const Moment& moment) {
  constexpr std::int64_t days_before_1970 = 719'528;
  constexpr std::int64_t days_in_all = 3'652'425;
  const Decimal::Units whole = moment.seconds.floor();
  const Decimal::Units since_year_0 = whole + days_before_1970 * seconds_a_day;
  if (since_year_0 < 0 || since_year_0 >= days_in_all * seconds_a_day) return {};

  const auto seconds = static_cast<std::int64_t>(since_year_0);
  const auto time = static_cast<int>(seconds % seconds_a_day);
  const std::int64_t days = seconds / seconds_a_day - days_before_1970;
  const chrono::year_month_day date(as_days(days));
  Calendar calendar{{int(date.year()), int(unsigned(date.month())), int(unsigned(date.day())),
                     time / 3600, time / 60 % 60, time % 60, 0, moment.known},
                    days};
  if (moment.seconds.scale > 0) {
    const auto thousandths = product(moment.seconds.with_decimals(9), {1000});
    calendar.millisecond = static_cast<int>(thousandths->floor() - whole * 1000) % 1000;
  }
  return calendar;
}

std::optional<Moment> months_later(const Moment& moment, Decimal months) {
  std::optional<Calendar> calendar = Calendar::of(moment);
  if (!calendar || months.magnitude() > Decimal{12'000}) return {};
  const auto later = chrono::year(calendar->year) / calendar->month +
                     chrono::months(static_cast<int>(months.floor()));
  calendar->year = int(later.year());
  calendar->month = int(unsigned(later.month()));
  calendar->day = std::min(calendar->day, int(unsigned((later / chrono::last).day())));
  return calendar->moment();
}

std::optional<Moment> end_of_month(const Moment& moment) {
  std::optional<Calendar> calendar = Calendar::of(moment);
  if (!calendar || (moment.known & known::month) == 0) return {};
  calendar->day =
      int(unsigned((chrono::year(calendar->year) / calendar->month / chrono::last).day()));
  calendar->known |= known::day;
  return calendar->moment();
}

void Field::write(const Calendar& calendar, const Language& language, std::string& out) const {
  if (name != nullptr) {
    out += name(calendar, language);
    return;
  }
  const int value = number(calendar);
  if (digits == 2 && value >= 0 && value < 100) {
    out += static_cast<char>('0' + value / 10);
    out += static_cast<char>('0' + value % 10);
    return;
  }
  std::array<char, 12> buffer;
  char* const end = buffer.data() + buffer.size();
  char* at = end;
  for (unsigned rest = std::abs(value); rest != 0 || end - at < digits; rest /= 10) {
    *--at = static_cast<char>('0' + rest % 10);
  }
  if (value < 0) *--at = '-';
  for (; at != end; ++at) out += *at;
}

std::span<const Field> layout_fields() { return fields; }

std::optional<Layout> Layout::parse(string_view notation) {
  Layout layout{{{}}};
  bool quoted = false;
  for (std::size_t at = 0; at < notation.size();) {
    const char c = notation[at];
    if (notation.substr(at).starts_with("''")) {
      layout.items.back().literal += c;
      at += 2;
    } else if (c == '\'') {
      quoted = !quoted;
      ++at;
    } else if (quoted || !is_reserved(c)) {
      layout.items.back().literal += notation[at++];
    } else {
      const std::size_t end =
          c == '[' ? notation.find(']', at) + 1 : notation.find_first_not_of(c, at);
      const string_view letters = notation.substr(at, end - at);
      const auto* field = std::ranges::find(fields, letters, &Field::letters);
      if (field == fields.end()) return {};
      layout.items.back().field = field;
      layout.items.emplace_back();
      at += letters.size();
    }
  }
  if (layout.items.back().literal.empty()) layout.items.pop_back();
  return quoted ? std::nullopt : std::optional(layout);
}

std::string Layout::notation() const {
  std::string text;
  for (const auto& [literal, field] : items) {
    bool quoted = false;
    for (const char c : literal) {
      if (c != '\'' && is_reserved(c) != quoted) {
        text += '\'';
        quoted = !quoted;
      }
      text.append(c == '\'' ? 2 : 1, c);
    }
    if (quoted) text += '\'';
    if (field != nullptr) text += field->letters;
  }
  return text;
}

bool Layout::write(const Moment& moment, const Language& language, std::string& out) const {
  const std::optional<Calendar> calendar = Calendar::of(moment);
  if (!calendar) return false;
  for (const auto& [literal, field] : items) {
    for (const char c : literal) out += c;
    if (field == nullptr) continue;
    if ((field->needs & ~moment.known) != 0) return false;
    field->write(*calendar, language, out);
  }
  return true;
}

std::optional<Moment> Layout::read(string_view text, Notes& notes, int century) const {
  text = trimmed(text);
  Civil civil;
  int extra_days = 0;
  for (auto item = items.begin(); item != items.end(); ++item) {
    if (!text.starts_with(item->literal)) return {};
    text.remove_prefix(item->literal.size());
    if (item->field == nullptr) continue;

    if (item->field->aspect == Aspect::month && item->field->name != nullptr) {
      const std::size_t end = skip(text, 0, kind::letter);
      civil.month = english().month(text.substr(0, end));
      civil.known |= known::month;
      text.remove_prefix(end);
      continue;
    }

    // In "Hmm", the hour has the digits that the minutes leave.
    auto digits = static_cast<int>(std::ranges::find_if_not(text, is_digit) - text.begin());
    for (auto next = item + 1; next != items.end() && next->literal.empty(); ++next) {
      digits -= next->field->digits;
    }
    if (digits < item->field->digits || digits > std::max(item->field->digits, 3)) return {};
    if (item->field->digits > 1 && digits != item->field->digits) return {};
    int value = 0;
    for (const char digit : text.substr(0, digits)) value = value * 10 + (digit - '0');
    if (digits == 0 || !store(*item->field, value, civil, extra_days, century, notes)) return {};
    text.remove_prefix(digits);
  }
  std::optional<Moment> moment = text.empty() ? civil.moment() : std::nullopt;
  if (moment) moment->seconds.units += extra_days * seconds_a_day;
  return moment;
}

}  // namespace ostend::text
