#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "ostend/options.hpp"
#include "ostend/outcome.hpp"

namespace ostend {

/// The cores that this process may use, which a cluster's scheduler may have narrowed.
unsigned available_cores();

/// The `threads` option, or else every core.
unsigned thread_count(const Options& options);

/// Processor time of the calling thread.
double thread_cpu_seconds();

/// The limits of one run and its account, from the first phase to the last. The const members are
/// safe on any thread; the others belong to the thread that made the budget.
class Budget {
 public:
  Budget(Options options, double default_seconds);

  const Options& options() const { return options_; }
  unsigned threads() const { return threads_; }

  /// Bytes that the run's own data may take: the limit, less what any process needs.
  std::size_t memory() const { return memory_; }

  double seconds() const;
  double seconds_left() const { return time_limit_ - seconds(); }
  std::uint64_t evaluations() const { return evaluations_; }
  std::uint64_t evaluations_left() const;

  /// The clock or an interrupt, if either says to stop. Long phases of any kind poll this.
  std::optional<Stop> outer_limit() const;

  /// Books work that is done, and the processor time that other threads spent on it.
  void charge(std::uint64_t evaluations, double other_threads_seconds = 0);

  /// Adds to the history, unless the cost is no lower than one already there.
  void record(const Progress& improvement);

  /// Calls the progress callback if it is due. `pending` is work that is not yet charged.
  void show_progress(std::uint64_t pending, double cost);

  /// The account so far. The status follows from the stop unless it is solved or impossible.
  Outcome outcome(Stop stop, std::optional<Status> verdict = {}) const;

 private:
  Options options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double cpu_at_start_ = thread_cpu_seconds();
  double time_limit_;
  std::uint64_t evaluation_limit_;
  std::size_t memory_;
  unsigned threads_;

  std::uint64_t evaluations_ = 0;
  double other_threads_seconds_ = 0;
  double last_shown_ = 0;
  std::vector<Progress> history_;
};

}  // namespace ostend
