#pragma once

#include <compare>
#include <cstdint>
#include <optional>

namespace ostend::text {

enum class Rounding : std::uint8_t { nearest, down, up, toward_zero };

/// An exact decimal number, `units` / 10^`scale`. Arithmetic that would pass the limit on digits
/// has no result.
struct Decimal {
  using Units = __int128;
  static constexpr int most_digits = 36;

  Units units = 0;
  int scale = 0;

  /// 10^`exponent`, for an exponent within the limit on digits.
  static Decimal power_of_ten(int exponent);

  Decimal operator-() const { return {-units, scale}; }
  Decimal magnitude() const { return units < 0 ? -*this : *this; }

  /// The same number without zeros at the end of its decimals.
  Decimal reduced() const;

  /// With at most that many decimals. Halves go away from zero.
  Decimal with_decimals(int decimals) const;

  /// With at most that many significant digits.
  Decimal with_digits(int digits) const;

  /// The power of ten of its first digit: 2 for 345, -2 for 0.01, and 0 for zero.
  int exponent() const;

  /// The greatest whole number that is no greater.
  Units floor() const;
  double approximate() const;

  std::strong_ordering operator<=>(const Decimal& other) const;
  bool operator==(const Decimal& other) const { return (*this <=> other) == 0; }
};

std::optional<Decimal> sum(Decimal a, Decimal b);
inline std::optional<Decimal> difference(Decimal a, Decimal b) { return sum(a, -b); }
std::optional<Decimal> product(Decimal a, Decimal b);

/// Cut off after 18 decimals, or as many as there is room for.
std::optional<Decimal> quotient(Decimal a, Decimal b);

/// Rounded to 16 significant digits. Nothing for a negative number.
std::optional<Decimal> square_root(Decimal value);

/// To `origin` plus a multiple of `step`. Halves go away from the origin.
std::optional<Decimal> rounded(Decimal value, Rounding way, Decimal step, Decimal origin = {});

}  // namespace ostend::text
