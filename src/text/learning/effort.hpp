#pragma once

#include <cstdint>

#include "core/guard.hpp"
#include "search/candidate.hpp"

namespace ostend::text {

/// Counts the learner's work against the budget, and throws a Halt at a limit.
class Effort {
 public:
  Effort(Budget& budget, bool audited) : budget_(budget), audited_(audited) {}

  bool audited() const { return audited_; }
  Budget& budget() const { return budget_; }
  /// All that was spent or ticked. The learner paces itself by this, and never by the clock.
  std::uint64_t work() const { return budget_.evaluations() + ticks_; }

  void spend(std::uint64_t evaluations) {
    if (evaluations > budget_.evaluations_left()) throw Halt{Stop::evaluations};
    budget_.charge(evaluations);
    watch(evaluations);
  }

  /// For work that is no candidate, such as checking examples.
  void tick(std::uint64_t work = 1) {
    ticks_ += work;
    watch(work);
  }

 private:
  static constexpr std::uint64_t poll_interval = 64;

  void watch(std::uint64_t work) {
    if ((since_poll_ += work) < poll_interval) return;
    since_poll_ = 0;
    budget_.show_progress(0, search::infinite);
    if (const auto limit = budget_.outer_limit()) throw Halt{*limit};
  }

  Budget& budget_;
  bool audited_;
  std::uint64_t ticks_ = 0;
  std::uint64_t since_poll_ = poll_interval;
};

}  // namespace ostend::text
