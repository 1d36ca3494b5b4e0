// Does the runs of a plan, one a thread.
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <chrono>
#include <future>
#include <mutex>

#include "compare/plan.hpp"
#include "compare/results_file.hpp"
#include "core/budget.hpp"
#include "core/messages.hpp"
#include "ostend/compare.hpp"

namespace ostend {
namespace comparing {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto watch_interval = 25ms;
constexpr auto progress_interval = 100ms;
constexpr auto sync_interval = 5s;

Options options_for(const Row& row, const std::atomic<bool>& stop) {
  Options options;
  options.set("search", row.variant.search).set("seed", row.seed).set("threads", 1);
  if (!row.variant.cost_function.empty()) options.set("cost", row.variant.cost_function);
  for (const auto& [name, value] : row.variant.settings) options.set(name, value);
  options.interrupt = &stop;
  return options;
}

Row attempt(const Loaded& task, Row planned, const std::atomic<bool>& stop) {
  planned.error = task.error;
  if (task.benchmark) {
    try {
      Row row = planned;
      task.benchmark->attempt(options_for(row, stop), row);
      return row;
    } catch (const Error& error) {
      planned.error = error.what();
    }
  }
  planned.status = "error";
  return planned;
}

class Runner {
 public:
  Runner(const Plan& plan, const Sweep& sweep)
      : plan_(plan),
        results_file_(sweep.folder, plan.run_index()),
        runs_(plan.runs_of(sweep.shard)) {
    resumed_ =
        std::erase_if(runs_, [&](Plan::Run run) { return results_file_.has(plan.row(run)); });
  }

  SweepProgress run(std::size_t threads,
                    const std::function<void(const SweepProgress&)>& on_progress,
                    const std::atomic<bool>* interrupt) {
    std::vector<std::future<void>> workers;
    try {
      while (workers.size() < std::min(threads, runs_.size())) {
        workers.push_back(std::async(std::launch::async, [this] { work(); }));
      }
      for (auto& worker : workers) {
        while (worker.wait_for(watch_interval) != std::future_status::ready) {
          if (interrupt != nullptr && *interrupt) stop_ = true;
          if (due(next_sync_, sync_interval)) results_file_.sync();
          if (on_progress && due(next_progress_, progress_interval)) on_progress(progress());
        }
        worker.get();
      }
    } catch (...) {
      stop_ = true;
      throw;
    }
    results_file_.sync();
    return progress();
  }

 private:
  static bool due(Clock::time_point& next, Clock::duration interval) {
    if (Clock::now() < next) return false;
    next = Clock::now() + interval;
    return true;
  }

  SweepProgress progress() const {
    const std::size_t ended = ended_;
    SweepProgress progress{resumed_ + runs_.size(), resumed_ + ended, resumed_,
                           std::chrono::duration<double>(Clock::now() - start_).count()};
    if (ended > 0) progress.seconds_left = progress.seconds * (runs_.size() - ended) / ended;
    return progress;
  }

  void work() try {
    const Source* source = nullptr;
    Loaded task;
    for (std::size_t at = next_++; at < runs_.size() && !stop_; at = next_++) {
      Row row = plan_.row(runs_[at]);
      if (!recorded(row)) {
        if (source != &plan_.source(runs_[at])) task = load(*(source = &plan_.source(runs_[at])));
        if (task.traits.digest != row.digest) {
          throw Error({row.task}, "the task changed while the sweep was running");
        }
        row = attempt(task, std::move(row), stop_);
        // Even a run that says it finished may have had its last phase cut short.
        if (stop_) return;
        record(row);
      }
      ++ended_;
    }
  } catch (...) {
    stop_ = true;
    throw;
  }

  /// Another process may have the same shard.
  bool recorded(const Row& row) {
    const std::scoped_lock lock(mutex_);
    return results_file_.has(row);
  }

  void record(const Row& row) {
    const std::string line = to_line(row);
    const std::scoped_lock lock(mutex_);
    results_file_.record(row, line);
  }

  const Plan& plan_;
  ResultsFile results_file_;
  std::mutex mutex_;
  std::vector<Plan::Run> runs_;  ///< Those that were not recorded at the start.
  std::size_t resumed_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> ended_ = 0;
  std::atomic<bool> stop_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_progress_ = start_;
  Clock::time_point next_sync_ = start_ + sync_interval;
};

}  // namespace
}  // namespace comparing

Shard Shard::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  Shard shard;
  if (slash == std::string_view::npos ||
      !absl::SimpleAtoi(std::string(text.substr(0, slash)), &shard.index) ||
      !absl::SimpleAtoi(std::string(text.substr(slash + 1)), &shard.count) || shard.index < 1 ||
      shard.index > shard.count) {
    throw Error(fmt::format("a shard is K/N, with K from 1 to N, not {}", quote(text)));
  }
  return shard;
}

SweepProgress compare(const Sweep& sweep,
                      const std::function<void(const SweepProgress&)>& on_progress,
                      const std::atomic<bool>* interrupt) {
  const comparing::Plan plan(sweep, interrupt);
  if (interrupt != nullptr && *interrupt) return {.interrupted = true};
  SweepProgress progress =
      comparing::Runner(plan, sweep)
          .run(sweep.threads.value_or(available_cores()), on_progress, interrupt);
  progress.interrupted = progress.done < progress.total;
  return progress;
}

}  // namespace ostend
