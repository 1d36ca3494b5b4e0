#include <algorithm>
#include <array>
#include <charconv>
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

}  // namespace ostend
