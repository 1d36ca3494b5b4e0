#include "sketch/search/verifier.hpp"

#include <algorithm>

namespace ostend::sketch {
namespace {

/// The cost of a candidate that fails is estimated from this many examples.
constexpr std::size_t sample = 256;

/// Of a Guard.
constexpr double seconds_between_polls = seconds_per_unit * (1 << 15);

/// An answer with fewer errors is sought for this long, and for twice as long as the last one took.
constexpr double seconds_of_patience = 2;

}  // namespace

Guard Verifier::guard(std::size_t memory) const {
  // The worker keeps its own reason for stopping, so the one given here is never used.
  return {[&worker = worker_] { return worker.poll() ? std::nullopt : std::optional(Stop::time); },
          memory};
}

Guard Verifier::booking_guard(std::size_t memory) {
  return {[this] {
            book(seconds_between_polls);
            return worker_.poll() ? std::nullopt : std::optional(Stop::time);
          },
          memory};
}

std::optional<std::size_t> Verifier::verify(const Candidate& candidate, std::size_t errors) {
  const std::vector<Example>& examples = problem_.examples;
  const std::size_t weight = problem_.graph().weight();
  failures_.clear();
  double total = 0;
  std::size_t tried = 0;
  for (; tried < examples.size() &&
         (failures_.size() <= std::max(errors, allowed_) || tried < sample);
       ++tried) {
    if (tried > 0) guard_.tick(weight / 4);
    const std::size_t unmet = evaluator_.run(candidate, examples[tried]);
    if (unmet > 0) failures_.push_back({tried, unmet});
    total += unmet;
  }
  book(seconds_per_unit * weight * tried);
  worker_.offer(candidate, {total * examples.size() / tried});
  if (failures_.empty()) return {};
  if (failures_.size() <= allowed_ && !log_.finish) {
    log_.near_answers.push_back({booked_, failures_.size(), candidate});
    allowed_ = failures_.size() - 1;
    deadline_ = 3 * booked_ + seconds_of_patience;
  }
  return std::ranges::max(failures_, {}, &Failure::unmet).example;
}

void Verifier::book(double seconds) {
  worker_.reach(booked_ += seconds);
  if (booked_ > 1.001 * log_.entries.back().time) {
    log_.entries.push_back({booked_, worker_.evaluations()});
  }
  if (booked_ > deadline_) finish();
}

void Verifier::finish() {
  if (!log_.finish) log_.finish = {booked_, worker_.evaluations()};
  worker_.finish();
}

}  // namespace ostend::sketch
