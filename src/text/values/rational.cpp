#include "text/values/rational.hpp"

#include <numeric>
#include <utility>

namespace ostend::text {
namespace {

using Units = Rational::Units;

Units magnitude(Units units) { return units < 0 ? -units : units; }

Units common_divisor(Units a, Units b) {
  a = magnitude(a);
  b = magnitude(b);
  while (b != 0 && (a | b) >> 64 != 0) a = std::exchange(b, a % b);
  return b == 0 ? a : std::gcd(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b));
}

bool within_limit(Units units) {
  const Units limit = Decimal::power_of_ten(Decimal::most_digits).units;
  return units <= limit && units >= -limit;
}

std::optional<Units> times(Units a, Units b) {
  Units result = 0;
  if (__builtin_mul_overflow(a, b, &result) || !within_limit(result)) return {};
  return result;
}

}  // namespace

Rational::Rational(Units numerator, Units denominator) {
  if (denominator == 0 || !within_limit(numerator)) return;
  const Units divisor = common_divisor(numerator, denominator) * (denominator < 0 ? -1 : 1);
  numerator_ = numerator / divisor;
  denominator_ = denominator / divisor;
}

Rational::Rational(Decimal value)
    : Rational(value.units, Decimal::power_of_ten(value.scale).units) {}

double Rational::approximate() const {
  return static_cast<double>(numerator_) / static_cast<double>(denominator_);
}

std::optional<Decimal> Rational::decimal() const {
  if (!is_valid()) return {};
  const Units enough = Decimal::power_of_ten(23).units;
  Decimal value{magnitude(numerator_) / denominator_};
  Units rest = magnitude(numerator_) % denominator_;
  for (; rest != 0 && value.units < enough && value.scale < Decimal::most_digits; ++value.scale) {
    const Units digit = rest * 10 / denominator_;
    value.units = value.units * 10 + digit;
    rest = rest * 10 - digit * denominator_;
  }
  return numerator_ < 0 ? -value : value;
}

Rational operator+(Rational a, Rational b) {
  if (!a.is_valid() || !b.is_valid()) return {0, 0};
  if (b.numerator_ == 0) return a;
  const Units shared = common_divisor(a.denominator_, b.denominator_);
  const auto left = times(a.numerator_, b.denominator_ / shared);
  const auto right = times(b.numerator_, a.denominator_ / shared);
  const auto denominator = times(a.denominator_, b.denominator_ / shared);
  return left && right && denominator ? Rational(*left + *right, *denominator) : Rational(0, 0);
}

Rational operator*(Rational a, Rational b) {
  if (!a.is_valid() || !b.is_valid()) return {0, 0};
  // Cancelling first keeps the terms small.
  const Units one = common_divisor(a.numerator_, b.denominator_);
  const Units other = common_divisor(b.numerator_, a.denominator_);
  const auto numerator = times(a.numerator_ / one, b.numerator_ / other);
  const auto denominator = times(a.denominator_ / other, b.denominator_ / one);
  return numerator && denominator ? Rational(*numerator, *denominator) : Rational(0, 0);
}

}  // namespace ostend::text
