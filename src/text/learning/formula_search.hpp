// Finding arithmetic over a few of a row's numbers that gives what the outputs show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "text/learning/effort.hpp"

namespace ostend::text {

/// A number for each example; NaN where there is none.
using Column = std::vector<double>;

/// What the outputs show: a value, to within half of its last place.
struct Target {
  Column values;
  Column slack;
};

struct Expression {
  enum class Kind : std::uint8_t { number, add, subtract, multiply, divide, least, greatest };

  Kind kind = Kind::number;
  std::uint32_t left = 0;  ///< For a number, its index; else that of an expression.
  std::uint32_t right = 0;
  int size = 1;  ///< The numbers in it.
};

/// The target is `factor` times an expression, or its square root.
struct Formula {
  Expression root;
  double factor = 1;
  bool square_root = false;
};

/// Meets in the middle: small expressions are listed, and for each the other side that the target
/// calls for is looked up among them. Floating point is enough to see which formulas lead nowhere;
/// the caller tries those that are left exactly.
class FormulaSearch {
 public:
  FormulaSearch(std::span<const Column> numbers, Target target, Effort& effort);

  /// Those with so many numbers, from 2 to 5. It looks at no more of them than the target has
  /// digits to tell apart, so that few of those that it gives fit by chance.
  std::vector<Formula> find(int size);

  const Expression& operator[](std::uint32_t index) const { return expressions_[index]; }

 private:
  void list(int size);
  void add(Expression expression);
  void complete(std::uint32_t left, int right_size, std::vector<Formula>& found) const;
  bool fits(const Formula& formula) const;
  double value(std::uint32_t expression, std::size_t example) const {
    return values_[expression * examples_ + example];
  }

  Target target_;
  Effort& effort_;
  std::size_t examples_;
  std::size_t lead_ = 0;  ///< The example whose target has the most digits.
  double information_ = 0;
  std::vector<Expression> expressions_;
  std::vector<double> values_;

  /// By size: expressions with their values on the lead example, in the order of those.
  std::vector<std::vector<std::pair<double, std::uint32_t>>> sorted_;
};

/// Weights of two decimals for which the sum of the numbers gives the target, if there are more
/// examples than weights to bear them out.
std::vector<double> weights_of_sum(std::span<const Column* const> numbers, const Target& target);

}  // namespace ostend::text
