#include <fmt/compile.h>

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

std::string spell(Duration length) {
  constexpr std::uint32_t second = 1'000'000'000;
  const bool negative = length.seconds < 0;
  auto seconds = static_cast<std::uint64_t>(length.seconds);
  std::uint32_t part = length.nanoseconds;
  if (negative) {
    seconds = -seconds - (part > 0 ? 1 : 0);
    part = (second - part) % second;
  }
  std::string text = fmt::format(FMT_COMPILE("{}{:02}:{:02}:{:02}"), negative ? "-" : "",
                                 seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (part == 0) return text;
  text += fmt::format(".{:09}", part);
  return text.erase(text.find_last_not_of('0') + 1);
}

std::string spell(Timestamp moment, Midnight midnight) {
  using namespace std::chrono;
  const sys_seconds time{seconds{moment.seconds}};
  const sys_days day = floor<days>(time);
  const year_month_day date{day};
  std::string text = fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}"), int{date.year()},
                                 unsigned{date.month()}, unsigned{date.day()});
  if (midnight == Midnight::as_date && time == day && moment.nanoseconds == 0 && !moment.zone) {
    return text;
  }
  text.append(" ").append(spell(Duration{(time - day).count(), moment.nanoseconds}));
  if (!moment.zone) return text;
  if (*moment.zone == 0) return text + 'Z';
  const std::int64_t ahead = std::abs(std::int64_t{*moment.zone});
  text += fmt::format("{}{:02}{:02}", *moment.zone < 0 ? '-' : '+', ahead / 3600, ahead / 60 % 60);
  return ahead % 60 == 0 ? text : text + fmt::format("{:02}", ahead % 60);
}

}  // namespace ostend
