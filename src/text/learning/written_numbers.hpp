// The numbers in a specification's outputs, and the formats in which they are written.
#pragma once

#include <vector>

#include "text/learning/deduction.hpp"
#include "text/learning/specification.hpp"

namespace ostend::text {

/// A number in an output, and how it is written there.
struct Written {
  Span span;
  Decimal value;  ///< With as many decimals as are written.
  NumberFormat format;

  bool shows(Decimal number) const { return number.with_decimals(value.scale) == value; }
};

class WrittenNumbers {
 public:
  explicit WrittenNumbers(const Specification& spec);

  /// Each way to read each number of the example's output.
  const std::vector<Written>& operator[](std::size_t example) const { return written_[example]; }

  /// Whether any output has a number in it.
  bool any() const;

  /// Whether the example's output has about that number, or it as a percentage, or half of it.
  bool resembles(std::size_t example, double number) const;

  /// The examples whose outputs show their number, rounded to some decimals.
  Mask shown(Values numbers) const;

  /// Whether most of the outputs show their number.
  bool mostly_shown(Values numbers) const;

  /// The formats in which they may be shown.
  std::vector<NumberFormat> formats(Values numbers) const;

 private:
  std::vector<std::vector<Written>> written_;
};

}  // namespace ostend::text
