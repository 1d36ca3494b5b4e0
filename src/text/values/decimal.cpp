#include "text/values/decimal.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ostend::text {
namespace {

using Units = Decimal::Units;

constexpr auto powers = [] {
  std::array<Units, Decimal::most_digits + 1> table{1};
  for (std::size_t i = 1; i < table.size(); ++i) table[i] = 10 * table[i - 1];
  return table;
}();

bool within_limit(Units units) { return units < powers.back() && units > -powers.back(); }

/// Dividing 128 bits takes a call to the runtime library, which most numbers can do without.
Units divide(Units a, Units b) {
  const bool narrow = a == static_cast<std::int64_t>(a) && b == static_cast<std::int64_t>(b);
  return narrow && b > 0 ? static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b) : a / b;
}

/// `b` is positive.
Units divide(Units a, Units b, Rounding way) {
  switch (way) {
    case Rounding::down: return divide(a < 0 ? a - b + 1 : a, b);
    case Rounding::up: return divide(a > 0 ? a + b - 1 : a, b);
    case Rounding::toward_zero: return divide(a, b);
    case Rounding::nearest: break;
  }
  return divide(a < 0 ? a - (b >> 1) : a + (b >> 1), b);
}

/// Gives both the larger scale. False if one of them then has too many digits.
bool align(Decimal& a, Decimal& b) {
  if (a.scale == b.scale) return true;
  Decimal& coarse = a.scale < b.scale ? a : b;
  const int scale = std::max(a.scale, b.scale);
  Units units = 0;
  if (__builtin_mul_overflow(coarse.units, powers[scale - coarse.scale], &units)) return false;
  if (!within_limit(units)) return false;
  coarse = {units, scale};
  return true;
}

std::optional<Decimal> checked(Units units, int scale) {
  if (!within_limit(units) || scale > Decimal::most_digits) return {};
  return Decimal{units, scale};
}

}  // namespace

Decimal Decimal::power_of_ten(int exponent) {
  return exponent < 0 ? Decimal{1, -exponent} : Decimal{powers[exponent], 0};
}

Decimal Decimal::reduced() const {
  Decimal result = *this;
  while (result.scale > 0) {
    const Units tenth = divide(result.units, 10);
    if (tenth * 10 != result.units) break;
    result = {tenth, result.scale - 1};
  }
  return result;
}

Decimal Decimal::with_decimals(int decimals) const {
  if (scale <= decimals) return *this;
  return {divide(units, powers[scale - decimals], Rounding::nearest), decimals};
}

Decimal Decimal::with_digits(int digits) const {
  const int decimals = digits - 1 - exponent();
  if (decimals >= 0) return with_decimals(decimals);
  return rounded(*this, Rounding::nearest, power_of_ten(-decimals)).value_or(*this).reduced();
}

int Decimal::exponent() const {
  if (units == 0) return 0;
  const auto digits = std::ranges::upper_bound(powers, magnitude().units) - powers.begin();
  return static_cast<int>(digits) - 1 - scale;
}

Units Decimal::floor() const {
  return scale == 0 ? units : divide(units, powers[scale], Rounding::down);
}

double Decimal::approximate() const {
  const auto narrow = static_cast<std::int64_t>(units);
  if (narrow == units && scale <= 18) {
    return static_cast<double>(narrow) /
           static_cast<double>(static_cast<std::int64_t>(powers[scale]));
  }
  return static_cast<double>(units) / static_cast<double>(powers[scale]);
}

std::strong_ordering Decimal::operator<=>(const Decimal& other) const {
  Decimal a = *this;
  Decimal b = other;
  if (align(a, b)) return a.units <=> b.units;
  // The one that could not be scaled up is the farther from zero.
  return a.scale < b.scale ? a.units <=> 0 : 0 <=> b.units;
}

std::optional<Decimal> sum(Decimal a, Decimal b) {
  if (!align(a, b)) return {};
  return checked(a.units + b.units, a.scale);
}

std::optional<Decimal> product(Decimal a, Decimal b) {
  Units units = 0;
  if (__builtin_mul_overflow(a.units, b.units, &units)) return {};
  return checked(units, a.scale + b.scale);
}

std::optional<Decimal> quotient(Decimal a, Decimal b) {
  if (b.units == 0 || !align(a, b)) return {};
  int decimals = 18;
  while (decimals > 0 && a.magnitude().units >= powers[Decimal::most_digits - decimals]) --decimals;
  return Decimal{divide(a.units * powers[decimals], b.units), decimals};
}

std::optional<Decimal> square_root(Decimal value) {
  if (value.units < 0) return {};
  const int decimals = std::clamp(15 - value.exponent() / 2, 0, Decimal::most_digits);
  const long double root = std::sqrt(static_cast<long double>(value.units) / powers[value.scale]);
  return Decimal{static_cast<Units>(std::round(root * powers[decimals])), decimals}.reduced();
}

std::optional<Decimal> rounded(Decimal value, Rounding way, Decimal step, Decimal origin) {
  std::optional<Decimal> offset = sum(value, -origin);
  if (step.units <= 0 || !offset || !align(*offset, step)) return {};
  const auto multiple = checked(divide(offset->units, step.units, way) * step.units, step.scale);
  return multiple ? sum(*multiple, origin) : multiple;
}

}  // namespace ostend::text
