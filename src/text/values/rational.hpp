#pragma once

#include <optional>

#include "text/values/decimal.hpp"

namespace ostend::text {

/// An exact fraction in its lowest terms, for factors such as 5/9 that no decimal holds. Overflow
/// and division by zero give an invalid one, which spreads as NaN does.
class Rational {
 public:
  using Units = Decimal::Units;

  Rational(Units numerator = 0, Units denominator = 1);
  explicit Rational(Decimal value);

  Units numerator() const { return numerator_; }
  Units denominator() const { return denominator_; }
  bool is_valid() const { return denominator_ != 0; }

  double approximate() const;

  /// Exact if it can be, and otherwise cut off after 24 significant digits.
  std::optional<Decimal> decimal() const;

  Rational inverse() const { return {denominator_, numerator_}; }

  friend Rational operator+(Rational a, Rational b);
  friend Rational operator*(Rational a, Rational b);
  friend Rational operator-(Rational a, Rational b) { return a + b * Rational(-1); }
  friend Rational operator/(Rational a, Rational b) { return a * b.inverse(); }
  bool operator==(const Rational&) const = default;

 private:
  Units numerator_ = 0;
  Units denominator_ = 0;
};

}  // namespace ostend::text
