#include "text/learning/deduce.hpp"

#include <algorithm>
#include <cmath>

#include "text/language/machine.hpp"

namespace ostend::text {

std::vector<Steps> roundings(Type type, Decimal from, Decimal to,
                             std::span<const Decimal> multiples) {
  std::vector<Steps> found;
  const double distance = std::abs(from.approximate() - to.approximate());
  for (const Decimal multiple : multiples) {
    if (distance > multiple.approximate()) continue;
    for (const auto& [way, name] : {std::pair{Rounding::nearest, "round"},
                                    {Rounding::down, "round_down"},
                                    {Rounding::up, "round_up"},
                                    {Rounding::toward_zero, "truncate"}}) {
      if (op(name, type) == nullptr || rounded(from, way, multiple) != to) continue;
      found.push_back({share({.op = op(name, type), .amount = multiple})});
    }
  }
  return found;
}

std::vector<Steps> ranges(Type type, Decimal from, Decimal low, Decimal high, Decimal unit,
                          std::string_view separator) {
  std::vector<Steps> found;
  const std::optional<Decimal> extent = sum(high, -low);
  if (!extent || extent->units <= 0 || from < low || separator.empty() || separator.size() > 6) {
    return found;
  }
  const StepPtr range =
      share({.op = op("range", type), .text = std::string(separator), .amount = *extent});
  for (const std::optional<Decimal>& width : {extent, sum(*extent, unit)}) {
    const auto start = width ? rounded(low, Rounding::down, *width) : width;
    if (!start) continue;
    Step round{.op = op("round_down", type), .amount = *width, .origin = *sum(low, -*start)};
    if (rounded(from, Rounding::down, *width, round.origin) == low) {
      found.push_back({share(round), range});
    } else if (from == high) {
      round.op = op("round_up", type);
      found.push_back({share(round), share({.op = op("plus", type), .amount = -*width}), range});
    }
  }
  return found;
}

void add_distinct(std::vector<Steps>& known, std::vector<Steps> fresh) {
  const auto same = [](const StepPtr& a, const StepPtr& b) {
    return a->op == b->op && a->amount == b->amount && a->origin == b->origin && a->text == b->text;
  };
  for (Steps& steps : fresh) {
    const auto repeats = [&](const Steps& other) { return std::ranges::equal(other, steps, same); };
    if (std::ranges::none_of(known, repeats)) known.push_back(std::move(steps));
  }
}

std::vector<std::optional<Value>> after(const Steps& steps, Values values) {
  Machine machine;
  std::vector<std::optional<Value>> results(values.begin(), values.end());
  for (std::optional<Value>& value : results) {
    if (value && !machine.apply(steps, *value)) value.reset();
  }
  return results;
}

}  // namespace ostend::text
