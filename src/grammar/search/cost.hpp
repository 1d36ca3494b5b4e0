// How far a term's values are from the wanted ones, for the searches that follow a cost.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/edit_distance.hpp"
#include "grammar/search/sample.hpp"
#include "search/candidate.hpp"

namespace ostend::grammar {

/// The cost of a term that is as wrong as can be. It suits the searches' default temperatures.
inline constexpr double worst_cost = 128;

/// The fall in cost that a symbol buys in a good term.
inline constexpr double price_of_size = 2;

/// From 0 to 1: the share of bits or characters that differ, or the gap between two integers.
inline double distance(Sort sort, Word a, Word b) {
  if (sort.is_bits()) return static_cast<double>(std::popcount(a ^ b)) / sort.width;
  if (sort == integer_sort) {
    const double gap = std::abs(static_cast<double>(static_cast<std::int64_t>(a)) -
                                static_cast<double>(static_cast<std::int64_t>(b)));
    return gap / (gap + 4);
  }
  if (!sort.is_string()) return 1;
  constexpr std::size_t longest_compared = 256;
  const Text first = text_of(a).substr(0, longest_compared);
  const Text second = text_of(b).substr(0, longest_compared);
  return static_cast<double>(edit_distance(first, second)) /
         static_cast<double>(std::max(first.size(), second.size()));
}

/// Zero only for a fit. Exact up to `bound`.
inline search::Cost cost_of(const Sample& sample, const Word* values, search::Cost bound) {
  constexpr double for_any_miss = 0.125;
  const Goal& goal = sample.goal();
  const double each = worst_cost / static_cast<double>(goal.size());
  double cost = 0;
  for (Row row = 0; row < goal.size() && cost <= bound; ++row) {
    if (goal.admits(row, values[row])) continue;
    const double far =
        goal.relation != nullptr ? 1 : distance(goal.sort, values[row], goal.wants[row].value);
    cost += each * (for_any_miss + (1 - for_any_miss) * far);
  }
  return cost + each * static_cast<double>(sample.broken_couplings(values));
}

}  // namespace ostend::grammar
