// Threads that search side by side, and the race that makes their answer repeatable.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "core/random.hpp"
#include "search/candidate.hpp"

namespace ostend::search {

/// The best candidate of a race, and why the race ended. The cost is infinite if there is none.
struct Best {
  Candidate candidate;
  Grade grade;
  Stop stop = Stop::exhausted;
};

/// Runs `work` on `workers` threads, the first of them the caller's, and charges the budget.
/// A Halt ends the worker that it is thrown on. Any other exception stops all, and is thrown again.
///
/// Workers are ordered by their own counts of work, not by the clock. When one finishes, the others
/// go on until they have done as much, and what they found later is left out. So the same seed and
/// number of workers give the same answer on any machine, unless the clock cuts in.
Best race(Budget& budget, unsigned workers, const std::function<void(class Worker&)>& work);

/// What counts against a search that works on an easier problem than the others of its race. Only
/// its candidates that fit are taken, and as larger than they are.
struct Handicap {
  double factor = 1;
  Size extra = 0;
};

/// One thread's share of a run: its random numbers, its limits and its best candidate.
class alignas(64) Worker {
 public:
  struct Shared;

  Worker(Shared& shared, unsigned index, unsigned count);

  const Options& options() const;
  const Budget& budget() const;
  unsigned index() const { return index_; }
  unsigned count() const { return count_; }
  std::size_t memory() const;
  Random& random() { return random_; }

  std::uint64_t evaluations() const { return now_.evaluations; }
  bool running() const { return !stop_; }

  /// Asks for leave to try `count` more candidates. False once the worker has to stop.
  bool spend(std::uint64_t count = 1) {
    if (now_.evaluations + count > next_poll_ && !poll(count)) return false;
    now_.evaluations += count;
    return true;
  }

  /// Checks the limits at once: for steps that take long and count as little.
  bool poll(std::uint64_t wanted = 0);

  const Grade& best() const { return best_grade_; }
  const Candidate& best_candidate() const { return best_; }
  bool solved() const { return best_grade_.cost == 0; }
  bool improves(Grade grade) const { return grade.cost < infinite && counted(grade) < best_grade_; }

  /// The size that a candidate has to stay under to be of any use.
  Size size_to_beat() const;

  /// Holds for the candidates that are offered from now on.
  void set_handicap(std::optional<Handicap> handicap) { handicap_ = handicap; }

  /// Keeps the candidate if it is the best so far.
  void offer(const Candidate& candidate, Grade grade);

  /// Ends the race: this worker has the answer, or the proof that there is none. The others may
  /// go on until they have done `grace` evaluations more than it has.
  void finish(std::uint64_t grace = 0);

  /// Ends this worker alone.
  void give_up(Stop reason);

  /// For a search whose answer is right only once every worker is past a priority, as A*'s is:
  /// workers are ordered by the highest level that they have reached, and only then by their work.
  void reach(double level);

 private:
  friend Best race(Budget&, unsigned, const std::function<void(Worker&)>&);

  struct Moment {
    double level = 0;
    std::uint64_t evaluations = 0;
    auto operator<=>(const Moment&) const = default;
  };
  struct Solution {
    Moment found;
    Candidate candidate;
    Grade grade;
  };

  Grade counted(Grade grade) const {
    if (!handicap_) return grade;
    return grade.cost > 0 ? Grade{} : Grade{0, handicap_->factor * grade.size + handicap_->extra};
  }

  /// The work that it had done when it crossed the line, however late it noticed.
  std::uint64_t evaluations_until(Moment line) const;

  Shared& shared_;
  unsigned index_;
  unsigned count_;
  Random random_;

  Moment now_;
  std::vector<Moment> rises_{Moment{}};  ///< When it reached each level.
  std::uint64_t quota_;
  std::uint64_t next_poll_ = 0;
  std::uint64_t stride_ = 1;
  double last_poll_ = 0;
  std::optional<Stop> stop_;

  std::optional<Handicap> handicap_;
  Candidate best_;
  Grade best_grade_;
  std::vector<Solution> solutions_;
  std::vector<Progress> history_;
};

}  // namespace ostend::search
