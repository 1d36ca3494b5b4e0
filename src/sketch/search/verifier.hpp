#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "search/worker.hpp"
#include "sketch/graph/evaluator.hpp"
#include "sketch/problem.hpp"

namespace ostend::sketch {

/// A worker's evaluations at some times on the verifier's clock.
struct WorkLog {
  struct Entry {
    double time = 0;
    std::uint64_t evaluations = 0;
  };

  /// A candidate that gets some examples wrong, but no more than are allowed.
  struct NearAnswer {
    double time;
    std::size_t wrong;
    Candidate candidate;
  };

  std::vector<Entry> entries{{}};
  std::vector<NearAnswer> near_answers;  ///< Each is better than the one before.
  std::optional<Entry> finish;
};

/// What a solver's turn comes to.
enum class Verdict {
  open,
  answer,
  no_answer,  ///< Proved: none gets as few examples wrong as are still allowed.
  retired,    ///< It can do nothing more for this sketch.
};

/// What a unit of a Guard's work is booked at.
inline constexpr double seconds_per_unit = 1e-9;

/// Stands between one worker and the back ends that run on it. They see only some examples, or only
/// an approximation, so it checks what they find. It also keeps the clock that orders their
/// results.
class Verifier {
 public:
  struct Failure {
    std::size_t example;
    std::size_t unmet;
  };

  /// An answer may get `errors` examples wrong. After one that does, the race goes on for a while.
  Verifier(const Problem& problem, search::Worker& worker, WorkLog& log, std::size_t errors)
      : problem_(problem),
        worker_(worker),
        log_(log),
        evaluator_(problem.graph()),
        allowed_(errors) {}

  const Problem& problem() const { return problem_; }
  search::Worker& worker() const { return worker_; }

  /// One that halts when the worker has to stop.
  Guard guard(std::size_t memory) const;

  /// One that also books the work that it is told of.
  Guard booking_guard(std::size_t memory);

  /// Runs the candidate with the plain evaluator and offers it to the worker. Returns the example
  /// that it does worst on, or nothing if it fits them all. It may stop once more examples have
  /// failed than `errors` and than are allowed.
  std::optional<std::size_t> verify(const Candidate& candidate, std::size_t errors = 0);

  /// Of the last candidate: as far as it was run.
  const std::vector<Failure>& failures() const { return failures_; }

  /// The most examples that a candidate may get wrong and be the best answer so far.
  std::size_t allowed() const { return allowed_; }
  bool has_near_answer() const { return !log_.near_answers.empty(); }

  /// Books work at what it takes on a typical core. A conflict and a step of a chain are then
  /// comparable, as they would be on a real clock, and yet a seed replays.
  void book(double seconds);
  double booked() const { return booked_; }

  /// Ends the race, with an answer or the proof that there is none.
  void finish();

 private:
  const Problem& problem_;
  search::Worker& worker_;
  WorkLog& log_;
  Evaluator evaluator_;
  Guard guard_ = guard(0);
  std::vector<Failure> failures_;
  std::size_t allowed_;
  double booked_ = 0;
  double deadline_ = search::infinite;
};

}  // namespace ostend::sketch
