#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "search/worker.hpp"
#include "sketch/graph/evaluator.hpp"
#include "sketch/problem.hpp"

namespace ostend::sketch {

/// A worker's evaluations at some times on the referee's clock.
struct Ledger {
  struct Entry {
    double time = 0;
    std::uint64_t evaluations = 0;
  };

  std::vector<Entry> entries{{}};
  std::optional<Entry> finish;
};

/// Stands between one worker and the back ends that run on it. They see only some examples, or only
/// an approximation, so it checks what they find. It also keeps the clock that orders their
/// results.
class Referee {
 public:
  Referee(const Problem& problem, search::Worker& worker, Ledger& ledger)
      : problem_(problem), worker_(worker), ledger_(ledger), evaluator_(problem.graph()) {}

  const Problem& problem() const { return problem_; }
  search::Worker& worker() const { return worker_; }

  /// One that halts when the worker has to stop.
  Guard guard(std::size_t memory) const;

  /// Runs the candidate with the plain evaluator and offers it to the worker. Returns the example
  /// that it does worst on, or nothing if it fits them all.
  std::optional<std::size_t> judge(const Candidate& candidate);

  /// Books work at what it takes on a typical core. A conflict and a step of a chain are then
  /// comparable, as they would be on a real clock, and yet a seed replays.
  void book(double seconds);
  double booked() const { return booked_; }

  /// Ends the race, with an answer or the proof that there is none.
  void finish();

 private:
  const Problem& problem_;
  search::Worker& worker_;
  Ledger& ledger_;
  Evaluator evaluator_;
  Guard guard_ = guard(0);
  double booked_ = 0;
};

}  // namespace ostend::sketch
