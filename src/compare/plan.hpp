#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compare/run_index.hpp"
#include "compare/studies.hpp"
#include "compare/tasks/benchmark.hpp"
#include "ostend/compare.hpp"

namespace ostend::comparing {

/// What came of reading a task.
struct Loaded {
  std::unique_ptr<Benchmark> benchmark;  ///< Null for a bad task.
  Traits traits;                         ///< A bad task has no domain, and the digest of its error.
  std::string error;
};

Loaded load(const Source& source);

/// Every run of a sweep, in an order that the sweep alone decides. The order is shuffled, so that
/// any stretch of it and any shard is a fair sample, but the runs of a task stay together.
class Plan {
 public:
  struct Run {
    std::uint32_t task;
    std::uint32_t variant;
    std::uint32_t repeat;
  };

  /// Reads every task, unless it is interrupted. The sweep must outlive the plan.
  Plan(const Sweep& sweep, const std::atomic<bool>* interrupt);

  std::vector<Run> runs_of(Shard shard) const;
  const Source& source(Run run) const { return tasks_[run.task].source; }

  /// The run's row, as far as it is known beforehand.
  Row row(Run run) const;

  /// An index that admits only rows that belong with these.
  RunIndex run_index() const;

 private:
  struct Entry {
    Source source;
    Traits traits;
    std::uint32_t experiment;
  };

  void add_runs(std::size_t first_task, const Experiment& experiment);
  void shuffle();

  const Sweep& sweep_;
  std::string digest_;
  std::string build_;
  std::vector<Experiment> experiments_;
  std::vector<Entry> tasks_;
  std::vector<Variant> variants_;
  std::vector<Run> runs_;
};

}  // namespace ostend::comparing
