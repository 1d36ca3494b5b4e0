#include "text/values/dates.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <utility>

#include "text/values/counted_dates.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

char byte_at(string_view text, size_t at) { return at < text.size() ? text[at] : '\0'; }
char small_at(string_view text, size_t at) { return static_cast<char>(byte_at(text, at) | ' '); }

/// A number or the name of a month, with what parts it from the one before.
struct Part {
  int value = 0;
  size_t digits = 0;  ///< None in a name.
  size_t end = 0;
  char gap = 0;

  bool named() const { return digits == 0; }
  bool small() const { return digits == 1 || digits == 2; }
  bool year() const { return digits == 2 || digits == 4; }
};

Part number_at(string_view text, size_t at, size_t most_digits = npos) {
  Part part{.end = at};
  for (; part.digits < most_digits && is_digit(byte_at(text, part.end)); ++part.end) {
    if (++part.digits <= 9) part.value = part.value * 10 + (text[part.end] - '0');
  }
  return part;
}

bool is_day_of(int day, int month) { return month >= 1 && month <= 12 && day >= 1 && day <= 31; }

/// Past the ending of "3rd", "1er" or "1º".
size_t after_ordinal(string_view text, size_t at) {
  if ((kind_at(text, at) & kind::letter) == 0) return at;
  const string_view word = text.substr(at, skip(text, at, kind::letter) - at);
  constexpr auto endings = std::to_array<string_view>({"st", "nd", "rd", "th", "er", "º"});
  return std::ranges::count(endings, word) > 0 ? at + word.size() : at;
}

/// Past what stands between two parts of a date. `gap` becomes its first byte.
size_t after_gap(string_view text, size_t at, char& gap) {
  gap = byte_at(text, at);
  const auto punctuation = [&] {
    for (const size_t limit = at + 3; at < limit; ++at) {
      const char c = byte_at(text, at);
      if (c != ' ' && c != '-' && c != '/' && c != '.' && c != ',' && c != '\'' && c != '_') break;
    }
  };
  punctuation();
  if (is_digit(byte_at(text, at))) return at;
  for (const string_view word :
       {"of ", "the ", "de ", "del ", "d'", "d’", "年", "月", "년", "월"}) {
    if (!text.substr(at).starts_with(word)) continue;
    if (!is_ascii(word[0])) gap = '-';
    at += word.size();
    punctuation();
    break;
  }
  return at;
}

class DateScanner {
 public:
  DateScanner(string_view text, const DateReading& reading) : text_(text), reading_(reading) {}

  Civil date;
  Notes notes = 0;
  size_t end = 0;

  /// Reads the date that begins at `at`, if one does.
  bool scan(size_t at) {
    std::array<Part, 3> parts;
    size_t count = 0;
    for (char gap = 0; count < parts.size() && read_part(at, parts[count]); ++count) {
      parts[count].gap = gap;
      at = after_gap(text_, parts[count].end, gap);
    }
    for (; count > 0; --count) {
      date = {};
      notes = 0;
      end = parts[count - 1].end;
      const bool read = count == 3   ? three(parts[0], parts[1], parts[2])
                        : count == 2 ? two(parts[0], parts[1])
                                     : one(parts[0]);
      if (read && is_day_of(date.day, date.month)) return true;
    }
    return false;
  }

 private:
  bool read_part(size_t at, Part& part) const {
    if (is_digit(byte_at(text_, at))) {
      part = number_at(text_, at);
      // The hour of a time that follows the date.
      if (part.small() && byte_at(text_, part.end) == ':') return false;
      if (part.small()) part.end = after_ordinal(text_, part.end);
      return true;
    }
    part = {.end = skip(text_, at, kind::letter)};
    const string_view word = text_.substr(at, part.end - at);
    part.value = reading_.language->month(word);
    if (part.value == 0 && reading_.language != &english()) part.value = english().month(word);
    return part.value != 0;
  }

  bool set(const Part* year, int month, int day) {
    if (year != nullptr) date.set_year(year->value, year->digits, reading_.century, notes);
    date.month = month;
    date.day = day < 0 ? 1 : day;
    date.known |= known::month | (day < 0 ? 0 : known::day);
    return true;
  }

  bool set_by_order(const Part* year, int month, int day) {
    if (reading_.order == DateOrder::day_first) std::swap(month, day);
    if (!is_day_of(day, month)) {
      std::swap(month, day);
      notes |= note::other_order;
    } else if (day != month && day <= 12) {
      notes |= note::either_order;
    }
    return set(year, month, day);
  }

  bool three(const Part& a, const Part& b, const Part& c) {
    if (a.named()) return b.small() && c.year() && set(&c, a.value, b.value);
    if (!b.named() && (!b.small() || b.gap != c.gap || b.gap == ',')) return false;
    if (a.digits == 4 || (a.digits == 2 && reading_.order == DateOrder::year_first && c.small())) {
      return c.small() && set(&a, b.value, c.value);
    }
    if (!a.small() || !c.year()) return false;
    if (b.named()) return set(&c, b.value, a.value);
    return (b.gap != ' ' || c.digits == 4) && set_by_order(&c, a.value, b.value);
  }

  bool two(const Part& a, const Part& b) {
    if (a.named() || b.named()) {
      const Part& month = a.named() ? a : b;
      const Part& other = a.named() ? b : a;
      if (other.digits == 4) return set(&other, month.value, -1);
      return other.small() && set(nullptr, month.value, other.value);
    }
    // Numbers that go on in the same way are part of something else.
    if (byte_at(text_, b.end) == b.gap || (b.gap != '/' && b.gap != '-')) return false;
    if (a.digits == 4) return b.small() && set(&a, b.value, -1);
    if (b.digits == 4) return a.small() && set(&b, a.value, -1);
    return a.small() && b.small() && b.gap == '/' && set_by_order(nullptr, a.value, b.value);
  }

  bool one(const Part& a) {
    if (a.named()) return set(nullptr, a.value, -1);
    if (a.digits != 8 && a.digits != 12 && a.digits != 14) return false;
    notes |= note::unusual_date;
    const size_t begin = a.end - a.digits;
    const auto pair = [&](size_t at) { return number_at(text_, begin + at, 2).value; };
    const Part time = number_at(text_, a.end + 1);
    const bool timed =
        time.digits == 6 && time.value < 240'000 && string_view("T_-").find(text_[a.end]) != npos;
    if (a.digits > 8 || timed) {
      const size_t clock = a.digits > 8 ? 8 : 9;
      date.hour = pair(clock);
      date.minute = pair(clock + 2);
      date.second = a.digits == 12 ? 0 : pair(clock + 4);
      date.known |= known::time;
    }
    const Part first = number_at(text_, begin, 4);
    if (first.value >= 1300 && is_day_of(pair(6), pair(4))) return set(&first, pair(4), pair(6));
    const Part last = number_at(text_, begin + 4, 4);
    return last.value >= 1300 && set_by_order(&last, pair(0), pair(2));
  }

  string_view text_;
  const DateReading& reading_;
};

/// The commonest layout of all, without a search: "2024-03-14", perhaps with " 09:30:00".
std::optional<Moment> read_iso(string_view text) {
  constexpr string_view layout = "0000-00-00 00:00:00";
  if ((text.size() != 10 && text.size() != layout.size()) || text[4] != '-') return {};
  for (size_t at = 0; at < text.size(); ++at) {
    const bool fits = layout[at] == '0' ? is_digit(text[at])
                                        : text[at] == layout[at] || (at == 10 && text[at] == 'T');
    if (!fits) return {};
  }
  const auto pair = [&](size_t at) {
    return at < text.size() ? 10 * (text[at] - '0') + (text[at + 1] - '0') : 0;
  };
  const Known parts = text.size() > 10 ? known::all : known::date;
  return Civil{100 * pair(0) + pair(2), pair(5), pair(8), pair(11), pair(14), pair(17), 0, parts}
      .moment();
}

}  // namespace

std::optional<int> zone_at(string_view text, size_t at) {
  at = skip(text, at, kind::space);
  const bool named = text.substr(at).starts_with("UTC") || text.substr(at).starts_with("GMT");
  const char sign = byte_at(text, at += named ? 3 : 0);
  if (sign != '+' && sign != '-') return named || sign == 'Z' ? std::optional(0) : std::nullopt;
  const Part hours = number_at(text, at + 1, 2);
  const Part minutes = number_at(text, hours.end + (byte_at(text, hours.end) == ':' ? 1 : 0), 2);
  if (hours.digits == 0) return {};
  return (sign == '-' ? -60 : 60) * (hours.value * 60 + minutes.value);
}

void Civil::set_year(int value, size_t digits, int century, Notes& notes) {
  year = digits > 2 ? value : century + (value - century % 100 + 100) % 100;
  if (digits <= 2) notes |= year >= 2000 ? note::this_century : note::last_century;
  if (digits <= 2 && year >= 2030) notes |= note::far_year;
  if (digits <= 2 && year >= 2020 && year < 2030) notes |= note::recent_year;
  known |= known::year;
}

std::optional<Moment> Civil::moment() const {
  if (!is_day_of(day, month) || hour > 24 || minute > 59 || second > 59) return {};
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return {};
  const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  const std::int64_t seconds = days * seconds_a_day + hour * 3600 + minute * 60 + second;
  return Moment{millisecond == 0 ? Decimal{seconds} : Decimal{seconds * 1000 + millisecond, 3},
                known};
}

std::optional<Clock> scan_clock(string_view text, size_t at) {
  const Part hours = number_at(text, at);
  if (!hours.small() || hours.value > 24) return {};
  Clock clock{hours.end, hours.value * 3600};
  const auto parted = [&] {
    const char c = byte_at(text, clock.end);
    return c == ':' || (c == 'h' && clock.unit == 3600);
  };
  while (clock.unit > 1 && parted()) {
    const Part part = number_at(text, clock.end + 1);
    if (part.digits != 2 || part.value > 59) break;
    clock.unit /= 60;
    clock.seconds += part.value * clock.unit;
    clock.end = part.end;
    clock.marked = true;
  }
  if (clock.unit == 1 && byte_at(text, clock.end) == '.') {
    const Part fraction = number_at(text, clock.end + 1, 3);
    clock.millisecond = fraction.value * (fraction.digits == 1   ? 100
                                          : fraction.digits == 2 ? 10
                                                                 : 1);
    if (fraction.digits > 0) clock.end = number_at(text, fraction.end).end;
  }

  const size_t half = skip(text, clock.end, kind::space);
  const char letter = small_at(text, half);
  const size_t m = half + (byte_at(text, half + 1) == '.' ? 2 : 1);
  const bool whole = small_at(text, m) == 'm' && !inside_token(text, m + 1);
  // The letter alone will do in "3:30p", but not in "5p" or "3:30 a day".
  const bool initial =
      clock.marked && (half == clock.end ? (kind_at(text, half + 1) & kind::alphanumeric) == 0
                                         : half + 1 == text.size());
  if ((letter == 'a' || letter == 'p') && (whole || initial) && hours.value <= 12) {
    constexpr int noon = seconds_a_day / 2;
    clock.seconds = clock.seconds % noon + (letter == 'p' ? noon : 0);
    clock.end = (whole ? m : half) + 1;
    clock.marked = true;
  }
  return clock;
}

std::optional<Moment> read_moment(string_view text, const DateReading& reading, Notes& notes) {
  if (const auto moment = reading.to_utc ? std::nullopt : read_iso(text)) return moment;
  DateScanner scanner(text, reading);
  Civil civil;
  Notes noted = 0;
  std::optional<Clock> clock;
  for (size_t at = 0; (at = skip_to(text, at, kind::alphanumeric)) < text.size();) {
    const bool complete = (civil.known & known::date) == known::date;
    if (complete && clock) break;
    if (!complete && scanner.scan(at)) {
      if (std::popcount(scanner.date.known) > std::popcount(civil.known)) {
        civil = scanner.date;
        noted = scanner.notes;
      }
      if (scanner.date.known & known::day) {
        at = scanner.end;
        continue;
      }
    }
    if (const auto found = clock ? std::nullopt : scan_clock(text, at); found && found->marked) {
      clock = found;
      at = clock->end;
      continue;
    }
    // C's ctime puts the year after the time.
    const Part year = number_at(text, at);
    if (clock && civil.known == (known::month | known::day) && year.digits == 4 &&
        text[at - 1] == ' ') {
      civil.set_year(year.value, year.digits, reading.century, noted);
    }
    at = token_end(text, at);
  }

  // "2024-03" is a month, and only what has no such reading, or names a month, is tried as a count.
  const bool incomplete = !clock && (civil.known & known::date) != known::date && !reading.to_utc;
  if (incomplete && (civil.known == 0 || has_kind(text, kind::letter))) {
    if (const std::optional<Moment> counted = read_counted_date(text)) {
      notes |= note::unusual_date;
      return counted;
    }
  }
  if (clock && (civil.known & known::time) == 0) {
    civil.hour = clock->seconds / 3600;
    civil.minute = clock->seconds / 60 % 60;
    civil.second = clock->seconds % 60;
    civil.millisecond = clock->millisecond;
    civil.known |= known::time;
  }
  std::optional<Moment> moment = civil.known == 0 ? std::nullopt : civil.moment();
  if (moment && reading.to_utc) {
    const std::optional<int> ahead = clock ? zone_at(text, clock->end) : std::nullopt;
    if (!ahead) return {};
    moment->seconds = *sum(moment->seconds, {-*ahead});
  }
  notes |= noted;
  return moment;
}

Span day_and_month(string_view text) {
  for (size_t at = 0; (at = skip_to(text, at, kind::digit)) < text.size();
       at = token_end(text, at)) {
    const Part a = number_at(text, at);
    const char gap = byte_at(text, a.end);
    const Part b = number_at(text, a.end + 1);
    const Part year = number_at(text, b.end + 1);
    // Numbers of versions and addresses are parted by points too, but seldom end in four digits.
    const bool dated = byte_at(text, b.end) == gap &&
                       (gap == '.' ? year.digits == 4 : (gap == '/' || gap == '-') && year.year());
    if (dated && a.small() && b.small() && (at == 0 || text[at - 1] != gap) &&
        byte_at(text, year.end) != gap &&
        (is_day_of(a.value, b.value) || is_day_of(b.value, a.value))) {
      return {at, b.end};
    }
  }
  return {};
}

std::optional<DateOrder> order_shown(string_view text, size_t at) {
  Part a = number_at(text, at);
  Part b;
  if (a.digits == 8) {
    if (is_day_of(a.value % 100, a.value / 100 % 100) || a.value % 10000 < 1300) return {};
    b.value = a.value / 10000 % 100;
    a.value /= 1000000;
  } else {
    if (!a.small()) return {};
    char gap = 0;
    char next_gap = 0;
    b = number_at(text, after_gap(text, a.end, gap));
    if (!b.small() || gap == ',' || (a.value > 12) == (b.value > 12)) return {};
    const Part year = number_at(text, after_gap(text, b.end, next_gap));
    const bool dated = gap == next_gap && (gap == ' ' ? year.digits == 4 : year.year());
    if (!dated && (gap != '/' || next_gap == '/')) return {};
  }
  if (is_day_of(a.value, b.value) == is_day_of(b.value, a.value)) return {};
  return is_day_of(a.value, b.value) ? DateOrder::day_first : DateOrder::month_first;
}

}  // namespace ostend::text
