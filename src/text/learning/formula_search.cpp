#include "text/learning/formula_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ostend::text {
namespace {

using std::size_t;
using std::uint32_t;
using enum Expression::Kind;

constexpr size_t most_expressions = 60'000;
constexpr size_t most_formulas = 12;

/// Percentages and rates, also by the hour. A sum of n numbers may also be divided by n.
constexpr auto factors =
    std::to_array<double>({1, 100, 0.01, 1e3, 1e-3, 1e4, 1e5, 1e6, 1e9, 60, 3600});

/// Products come in thousands, millions and billions too.
constexpr auto product_factors = std::to_array<double>({1, 100, 0.01, 1e-3, 1e-6, 1e-9});

double combine(Expression::Kind kind, double a, double b) {
  switch (kind) {
    case add: return a + b;
    case subtract: return a - b;
    case multiply: return a * b;
    case divide: return a / b;
    case least: return a < b || std::isnan(a) ? a : b;
    default: return a > b || std::isnan(a) ? a : b;
  }
}

/// The right side with which `left` comes to `result`.
double other_side(Expression::Kind kind, double left, double result) {
  return kind == add        ? result - left
         : kind == subtract ? left - result
         : kind == multiply ? result / left
                            : left / result;
}

bool shows(const Target& target, size_t example, double value) {
  const double wanted = target.values[example];
  if (std::isnan(wanted)) return true;
  return std::abs(value - wanted) <= target.slack[example] * 1.0001;
}

}  // namespace

FormulaSearch::FormulaSearch(std::span<const Column> numbers, Target target, Effort& effort)
    : target_(std::move(target)), effort_(effort), examples_(target_.values.size()), sorted_(2) {
  double most = 0;
  for (size_t example = 0; example < examples_; ++example) {
    const double wanted = target_.values[example];
    if (std::isnan(wanted) || std::ranges::find(target_.values, wanted) - target_.values.begin() <
                                  std::ptrdiff_t(example))
      continue;
    const double bits = std::log2(2 + std::abs(wanted) / target_.slack[example]);
    information_ += bits;
    if (bits > std::exchange(most, std::max(most, bits))) lead_ = example;
  }
  for (uint32_t index = 0; index < numbers.size(); ++index) {
    expressions_.push_back({number, index});
    values_.insert(values_.end(), numbers[index].begin(), numbers[index].end());
    if (!std::isnan(value(index, lead_))) sorted_[1].emplace_back(value(index, lead_), index);
  }
  std::ranges::sort(sorted_[1]);
}

void FormulaSearch::add(Expression expression) {
  const auto result = [&](size_t example) {
    return combine(expression.kind, value(expression.left, example),
                   value(expression.right, example));
  };
  if (!std::isfinite(result(lead_))) return;
  sorted_[expression.size].emplace_back(result(lead_), expressions_.size());
  expressions_.push_back(expression);
  for (size_t example = 0; example < examples_; ++example) values_.push_back(result(example));
}

void FormulaSearch::list(int size) {
  if (size < std::ssize(sorted_)) return;
  list(size - 1);
  sorted_.emplace_back();
  if (6 * sorted_[size - 1].size() * sorted_[1].size() > most_expressions) return;
  for (const auto& [unused, left] : sorted_[size - 1]) {
    for (const auto& [also_unused, right] : sorted_[1]) {
      if (left == right) {
        add({multiply, left, right, size});
        continue;
      }
      for (const Expression::Kind kind : {subtract, divide}) {
        add({kind, left, right, size});
        if (size > 2) add({kind, right, left, size});
      }
      if (size == 2 && left > right) continue;
      for (const auto kind : {Expression::Kind::add, multiply}) add({kind, left, right, size});
      if (size > 2) continue;
      for (const Expression::Kind kind : {least, greatest}) add({kind, left, right, size});
    }
  }
  std::ranges::sort(sorted_[size]);
  effort_.spend(sorted_[size].size() / 2);
}

bool FormulaSearch::fits(const Formula& formula) const {
  const auto& [kind, left, right, size] = formula.root;
  for (size_t example = 0; example < examples_; ++example) {
    const double result = combine(kind, value(left, example), value(right, example));
    if (!shows(target_, example,
               formula.square_root ? std::sqrt(result) : formula.factor * result)) {
      return false;
    }
  }
  return true;
}

void FormulaSearch::complete(uint32_t left, int right_size, std::vector<Formula>& found) const {
  const int size = expressions_[left].size + right_size;
  const auto& rights = sorted_[right_size];
  const double own = value(left, lead_);
  const auto look_up = [&](Expression::Kind kind, double factor, bool square_root) {
    std::array<double, 2> ends{};
    for (const int side : {0, 1}) {
      const double shown = target_.values[lead_] + (2 * side - 1) * 1.001 * target_.slack[lead_];
      ends[side] = other_side(kind, own, square_root ? shown * shown : shown / factor);
    }
    const auto [low, high] = std::ranges::minmax(ends);
    for (auto right = std::ranges::lower_bound(rights, std::pair(low, uint32_t{0}));
         right != rights.end() && right->first <= high && found.size() < most_formulas; ++right) {
      const bool commutes = kind == Expression::Kind::add || kind == multiply;
      const bool mirrored = commutes && 2 * right_size == size && right->second < left;
      const Formula formula{{kind, left, right->second, size}, factor, square_root};
      if (!mirrored && fits(formula)) found.push_back(formula);
    }
  };
  // Where the order makes no difference, the larger side comes first.
  if (2 * right_size <= size) {
    look_up(Expression::Kind::add, 1, false);
    look_up(Expression::Kind::add, 1.0 / size, false);
    look_up(Expression::Kind::add, 1, true);
    for (const double factor : product_factors) look_up(multiply, factor, false);
  }
  look_up(subtract, 1, false);
  for (const double factor : factors) look_up(divide, factor, false);
}

std::vector<Formula> FormulaSearch::find(int size) {
  constexpr int largest_listed = 3;
  constexpr double ways_to_join = 16;
  std::vector<Formula> found;
  if (information_ == 0) return found;
  list(std::min(size - 1, largest_listed));
  for (int right = 1; right < size; ++right) {
    if (std::max(right, size - right) > largest_listed) continue;
    const auto& lefts = sorted_[size - right];
    const double tried = ways_to_join * static_cast<double>(lefts.size() * sorted_[right].size());
    if (tried == 0 || std::log2(tried) > information_) continue;
    for (const auto& [unused, left] : lefts) {
      complete(left, right, found);
      effort_.spend(3);
    }
  }
  for (uint32_t left = 0; size == 2 && left < sorted_[1].size(); ++left) {
    for (uint32_t right = left + 1; right < sorted_[1].size(); ++right) {
      for (const Expression::Kind kind : {least, greatest}) {
        const Formula formula{{kind, sorted_[1][left].second, sorted_[1][right].second, size}};
        if (found.size() < most_formulas && fits(formula)) found.push_back(formula);
      }
    }
  }
  return found;
}

std::vector<double> weights_of_sum(std::span<const Column* const> numbers, const Target& target) {
  const size_t count = numbers.size();
  const size_t examples = target.values.size();
  if (examples <= count) return {};
  // The normal equations of least squares, by Gauss and Jordan.
  std::vector rows(count, std::vector<double>(count + 1));
  for (size_t example = 0; example < examples; ++example) {
    for (size_t i = 0; i < count; ++i) {
      for (size_t j = 0; j <= count; ++j) {
        rows[i][j] += (*numbers[i])[example] * (j < count ? *numbers[j] : target.values)[example];
      }
    }
  }
  for (size_t pivot = 0; pivot < count; ++pivot) {
    for (size_t i = 0; i < count; ++i) {
      const double ratio = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
      for (size_t j = 0; j <= count; ++j) rows[i][j] -= ratio * rows[pivot][j];
    }
  }
  for (const double steps : {1.0, 10.0, 20.0, 100.0}) {
    std::vector<double> weights;
    weights.reserve(count);
    for (size_t i = 0; i < count; ++i)
      weights.push_back(std::round(rows[i][count] / rows[i][i] * steps) / steps);
    bool fit =
        std::ranges::all_of(weights, [](double one) { return one != 0 && std::abs(one) < 1e4; });
    for (size_t example = 0; fit && example < examples; ++example) {
      double total = 0;
      for (size_t i = 0; i < count; ++i) total += weights[i] * (*numbers[i])[example];
      fit = shows(target, example, total);
    }
    if (fit) return weights;
  }
  return {};
}

}  // namespace ostend::text
