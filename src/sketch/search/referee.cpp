#include "sketch/search/referee.hpp"

#include <algorithm>

namespace ostend::sketch {
namespace {

/// The cost of a candidate that fails is estimated from this many examples.
constexpr std::size_t sample = 256;

constexpr double seconds_per_weight = 1e-9;

}  // namespace

Guard Referee::guard(std::size_t memory) const {
  // The worker keeps its own reason for stopping, so the one given here is never used.
  return {[&worker = worker_] { return worker.poll() ? std::nullopt : std::optional(Stop::time); },
          memory};
}

std::optional<std::size_t> Referee::judge(const Candidate& candidate) {
  const std::vector<Example>& examples = problem_.examples;
  const std::size_t weight = problem_.graph().weight();
  std::optional<std::size_t> worst;
  std::size_t most = 0;
  double total = 0;
  std::size_t tried = 0;
  for (; tried < examples.size() && !(worst && tried >= sample); ++tried) {
    if (tried > 0) guard_.tick(weight / 4);
    const std::size_t unmet = evaluator_.run(candidate, examples[tried]);
    if (unmet > most) worst = tried;
    most = std::max(most, unmet);
    total += unmet;
  }
  book(seconds_per_weight * weight * tried);
  worker_.offer(candidate, {total * examples.size() / tried});
  return worst;
}

void Referee::book(double seconds) {
  worker_.reach(booked_ += seconds);
  if (booked_ > 1.001 * ledger_.entries.back().time) {
    ledger_.entries.push_back({booked_, worker_.evaluations()});
  }
}

void Referee::finish() {
  if (!ledger_.finish) ledger_.finish = {booked_, worker_.evaluations()};
  worker_.finish();
}

}  // namespace ostend::sketch
