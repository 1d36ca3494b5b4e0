#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "text/doubt/judge.hpp"
#include "text/learning/candidate.hpp"
#include "text/weights.hpp"

namespace ostend::text {

/// What adds less than this share of the odds that a sure row may have is not worth its time.
inline constexpr Odds negligible_share = 0.1;

/// The terms behind a learner's choices, for fitting their weights. Under audit the learner keeps
/// even a rule or a watch that it would drop, as other weights might have kept it.
struct Audit {
  /// Of the logarithm of each finding's odds.
  std::map<std::pair<Finding::Source, std::uint32_t>, Bill::Lines> findings;

  /// Of the logarithm of the odds that the rule is made up.
  Bill::Lines made_up;
  bool gave_up = false;

  std::vector<Candidate> candidates;
};

/// The odds whose logarithm `charge(bill)` adds up.
Odds odds_of(Finding::Source source, std::size_t index, Audit* audit, const auto& charge) {
  constexpr float most_log_odds = 5;
  Bill bill(audit != nullptr ? &audit->findings[{source, index}] : nullptr);
  charge(bill);
  return std::exp(std::min(bill.total(), most_log_odds));
}

}  // namespace ostend::text
