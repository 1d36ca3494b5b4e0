#include "core/budget.hpp"

#include <sched.h>

#include <algorithm>
#include <ctime>
#include <limits>
#include <utility>

namespace ostend {
namespace {

constexpr double progress_interval = 0.1;

/// The program's code, its libraries and its stacks.
constexpr std::size_t process_overhead = 12 << 20;

/// With less than this, a thread would spend its time making room.
constexpr std::size_t least_per_thread = 2 << 20;

}  // namespace

unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

unsigned thread_count(const Options& options) {
  return options.given("threads") ? options.integer("threads") : available_cores();
}

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

Budget::Budget(Options options, double default_seconds)
    : options_(std::move(options)),
      time_limit_(options_.suggest("time", default_seconds).number("time")),
      evaluation_limit_(options_.given("evaluations") ? options_.integer("evaluations")
                                                      : std::numeric_limits<std::int64_t>::max()),
      memory_(options_.integer("memory") - process_overhead),
      threads_(std::min<std::size_t>(thread_count(options_), memory_ / least_per_thread)) {}

double Budget::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::uint64_t Budget::evaluations_left() const {
  return evaluation_limit_ - std::min(evaluations_, evaluation_limit_);
}

std::optional<Stop> Budget::outer_limit() const {
  if (options_.interrupt != nullptr && options_.interrupt->load()) return Stop::interrupted;
  if (seconds_left() <= 0) return Stop::time;
  return {};
}

void Budget::charge(std::uint64_t evaluations, double other_threads_seconds) {
  evaluations_ += evaluations;
  other_threads_seconds_ += other_threads_seconds;
}

void Budget::record(const Progress& improvement) {
  if (history_.empty() || improvement.cost < history_.back().cost) history_.push_back(improvement);
}

void Budget::show_progress(std::uint64_t pending, double cost) {
  if (!options_.on_progress || seconds() < last_shown_ + progress_interval) return;
  last_shown_ = seconds();
  if (!history_.empty()) cost = std::min(cost, history_.back().cost);
  options_.on_progress({last_shown_, evaluations_ + pending, cost});
}

Outcome Budget::outcome(Stop stop, std::optional<Status> verdict) const {
  return {
      .status = verdict.value_or(stop == Stop::interrupted ? Status::interrupted : Status::limit),
      .stop = stop,
      .search = std::string(options_.word("search")),
      .seed = options_.integer("seed"),
      .seconds = seconds(),
      .cpu_seconds = thread_cpu_seconds() - cpu_at_start_ + other_threads_seconds_,
      .evaluations = evaluations_,
      .history = history_};
}

}  // namespace ostend
