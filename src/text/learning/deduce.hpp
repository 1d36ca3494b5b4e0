// Steps that are read off the outputs, as there are far too many formats to try them all.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "text/language/operators.hpp"
#include "text/learning/lesson.hpp"

namespace ostend::text {

/// One for each of a lesson's examples.
using Values = std::span<const std::optional<Value>>;

/// Steps are deduced from this many examples, and then tried on all.
inline constexpr std::size_t most_seeds = 6;

/// A number in an output, and how it is written there.
struct Written {
  Span span;
  Decimal value;  ///< With as many decimals as are written.
  NumberFormat format;

  bool shows(Decimal number) const { return number.with_decimals(value.scale) == value; }
};

class NumberDeducer {
 public:
  explicit NumberDeducer(const Lesson& lesson);

  /// Whether any output has a number in it.
  bool applies() const;

  /// Whether the example's output has about that number, or it as a percentage, or half of it.
  bool resembles(std::size_t example, double number) const;

  /// Steps that take the numbers to text that occurs in some of the outputs.
  std::vector<Steps> deduce(Values numbers) const;

 private:
  /// The examples whose outputs show their number, rounded to some decimals.
  Mask shown(Values numbers) const;
  std::vector<NumberFormat> formats(Values numbers) const;

  const Lesson& lesson_;
  std::vector<std::vector<Written>> written_;
};

/// Steps that take the moments to text that occurs in some of the outputs.
std::vector<Steps> deduce_layouts(const Lesson& lesson, Values moments,
                                  std::span<const Language* const> languages);

/// The same after rounding or shifting them, or as ranges.
std::vector<Steps> deduce_times(const Lesson& lesson, Values moments);

/// The languages, other than English, whose names of months or days are in the lesson's text.
std::vector<const Language*> languages_of(const Lesson& lesson);

/// What stands in the output between two items of a list, if the one soon follows the other.
std::optional<std::string_view> separator(const Goal& goal, std::string_view first,
                                          std::string_view second);

/// A form such as "###-####", if the output has the code's characters with only punctuation
/// between.
std::optional<std::string> arrangement(const Goal& goal, std::string_view code);

/// Steps that round `from` to `to`, each to one of the multiples.
std::vector<Steps> roundings(Type type, Decimal from, Decimal to,
                             std::span<const Decimal> multiples);

/// Steps that put `from` in the range from `low` to `high`. If the end is meant inclusively, the
/// next range begins one `unit` later.
std::vector<Steps> ranges(Type type, Decimal from, Decimal low, Decimal high, Decimal unit,
                          std::string_view separator);

/// Adds the steps, unless they are there already. It compares what arithmetic uses.
void add_distinct(std::vector<Steps>& known, std::vector<Steps> fresh);

/// The values after the steps, which need no cells.
std::vector<std::optional<Value>> after(const Steps& steps, Values values);

}  // namespace ostend::text
