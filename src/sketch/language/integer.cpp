#include "sketch/language/integer.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdint>

namespace ostend::sketch {
namespace {

constexpr int sign_bit = 127;

Computed unless(bool overflow, const Integer& value) {
  return {value, overflow ? Trouble::overflow : Trouble::none};
}

/// The quotient rounds down, so the remainder takes the sign of the divisor.
Computed divide(Operator op, Integer left, Integer right) {
  if (right == 0) return {0, Trouble::division_by_zero};
  if (right == -1)
    return op == Operator::divide ? compute(Operator::subtract, 0, left) : Computed{};
  const bool narrow = left == static_cast<std::int64_t>(left) &&  //
                      right == static_cast<std::int64_t>(right);
  const Integer quotient =
      narrow ? static_cast<std::int64_t>(left) / static_cast<std::int64_t>(right) : left / right;
  const Integer remainder = left - quotient * right;
  const bool rounded_up = remainder != 0 && (remainder < 0) != (right < 0);
  if (op == Operator::divide) return {rounded_up ? quotient - 1 : quotient};
  return {rounded_up ? remainder + right : remainder};
}

Computed power(Integer base, Integer exponent) {
  if (exponent < 0) return {0, Trouble::negative_count};
  if (base >= -1 && base <= 1 && exponent > 2) exponent = 2 - (exponent & 1);
  Computed result{1};
  for (; exponent > 0 && result.trouble == Trouble::none; --exponent) {
    result = compute(Operator::multiply, result.value, base);
  }
  return result;
}

Computed shift(Operator op, Integer value, Integer count) {
  if (count < 0) return {0, Trouble::negative_count};
  if (op == Operator::shift_right) return {value >> std::min<Integer>(count, sign_bit)};
  if (count >= sign_bit) return unless(value != 0, 0);
  return compute(Operator::multiply, value, Integer{1} << count);
}

}  // namespace

Computed compute(Operator op, Integer left, Integer right) {
  Integer result = 0;
  switch (op) {
    case Operator::add: return unless(__builtin_add_overflow(left, right, &result), result);
    case Operator::subtract: return unless(__builtin_sub_overflow(left, right, &result), result);
    case Operator::multiply: return unless(__builtin_mul_overflow(left, right, &result), result);
    case Operator::divide:
    case Operator::modulo: return divide(op, left, right);
    case Operator::power: return power(left, right);
    case Operator::shift_left:
    case Operator::shift_right: return shift(op, left, right);
    case Operator::bit_and: return {left & right};
    case Operator::bit_or: return {left | right};
    case Operator::bit_xor: return {left ^ right};
    case Operator::equal: return {left == right};
    case Operator::unequal: return {left != right};
    case Operator::less: return {left < right};
    case Operator::at_most: return {left <= right};
    case Operator::greater: return {left > right};
    case Operator::at_least: break;
  }
  return {left >= right};
}

std::optional<Integer> parse_integer(std::string_view text) {
  if (text.ends_with('L') || text.ends_with('l')) text.remove_suffix(1);
  int base = text.starts_with('0') ? 8 : 10;
  if (base == 8 && text.size() > 2 && absl::ascii_isalpha(text[1])) {
    const char mark = absl::ascii_tolower(text[1]);
    base = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 0;
    text.remove_prefix(2);
  }
  const std::string_view digits = std::string_view("0123456789abcdef").substr(0, base);
  Integer value = 0;
  for (const char c : text) {
    const std::size_t digit = digits.find(absl::ascii_tolower(c));
    if (digit == std::string_view::npos || __builtin_mul_overflow(value, base, &value) ||
        __builtin_add_overflow(value, digit, &value)) {
      return {};
    }
  }
  return value;
}

}  // namespace ostend::sketch
