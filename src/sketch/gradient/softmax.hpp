// The softmax of one hole and its derivative, for kernels that do more in the same pass.
#pragma once

#include <span>

#include "sketch/gradient/lanes.hpp"

namespace ostend::sketch {

/// Of a hole with two values, whose second logit is `gap` bits above the first.
OSTEND_INLINE void softmax_of_pair(const Lanes& gap, Lanes* chances) {
  const Lanes odds = power_of_two(gap);
  const Lanes share = 1.0F / (1.0F + odds);
  chances[0].of = share.of;
  chances[1].of = odds.of * share.of;
}

/// The slope of its second logit; that of the first is the opposite.
OSTEND_INLINE Lanes slope_of_pair(const Lanes* chances, const Lanes& adjoint) {
  return chances[0] * chances[1] * adjoint;
}

/// Also clears the adjoints.
OSTEND_INLINE void softmax(std::span<const Lanes> logits, Lanes* chances, Lanes* adjoints) {
  if (logits.size() == 2) {
    softmax_of_pair(bits_per_nat * (logits[1] - logits[0]), chances);
    adjoints[0].of = adjoints[1].of = Lanes::Floats{};
    return;
  }
  Lanes top = logits[0];
  for (const Lanes& logit : logits.subspan(1)) top = larger(top, logit);
  Lanes total;
  for (std::size_t i = 0; i < logits.size(); ++i)
    total += chances[i] = power_of_two(bits_per_nat * (logits[i] - top));
  const Lanes share = 1.0F / total;
  for (std::size_t i = 0; i < logits.size(); ++i) {
    chances[i] *= share;
    adjoints[i] = {};
  }
}

/// Turns the adjoints of the chances into those of the logits. A logit stands in for the logarithm
/// of its chance in the entropy's derivative, as their difference cancels.
OSTEND_INLINE void softmax_back(std::span<const Lanes> logits, const Lanes* chances,
                                Lanes* adjoints, const Lanes& entropy_weight) {
  if (logits.size() == 2) {
    adjoints[1] = slope_of_pair(chances, adjoints[1] + entropy_weight * (logits[1] - logits[0]));
    adjoints[0] = 0.0F - adjoints[1];
    return;
  }
  Lanes mean;
  for (std::size_t i = 0; i < logits.size(); ++i) {
    adjoints[i] += entropy_weight * (logits[i] - logits[0]);
    mean += chances[i] * adjoints[i];
  }
  for (std::size_t i = 0; i < logits.size(); ++i) adjoints[i] = chances[i] * (adjoints[i] - mean);
}

}  // namespace ostend::sketch
