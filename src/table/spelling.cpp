#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "ostend/table.hpp"

namespace ostend {

std::string spell(double number) {
  constexpr int digits = 15;
  constexpr double largest_whole = 0x1p63;
  constexpr double least_plain = 1e-15;
  if (std::isnan(number)) return "";
  if (number == std::trunc(number) && std::abs(number) < largest_whole) {
    return std::to_string(static_cast<long long>(number));
  }
  std::array<char, 64> text{};
  char* end =
      std::to_chars(text.begin(), text.end(), number, std::chars_format::general, digits).ptr;
  if (std::abs(number) < 1 && std::abs(number) >= least_plain &&
      std::count(text.data(), end, 'e') > 0) {
    std::from_chars(text.data(), end, number);
    end = std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr;
  }
  return {text.data(), end};
}

std::string spell(Timestamp moment) {
  using namespace std::chrono;
  const sys_seconds time{seconds{moment.seconds}};
  const sys_days day = floor<days>(time);
  const year_month_day date{day};
  std::string text = fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                                 unsigned{date.day()});
  if (time == day && moment.nanoseconds == 0) return text;
  const hh_mm_ss clock{time - day};
  text += fmt::format(" {:02}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(),
                      clock.seconds().count());
  if (moment.nanoseconds == 0) return text;
  text += fmt::format(".{:09}", moment.nanoseconds);
  return text.erase(text.find_last_not_of('0') + 1);
}

}  // namespace ostend
