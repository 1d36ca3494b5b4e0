#include "search/worker.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <future>
#include <mutex>

#include "core/guard.hpp"

namespace ostend::search {
namespace {

/// The clock is read about this often, and at least once in `longest_stride` evaluations.
constexpr double poll_seconds = 50e-6;
constexpr std::uint64_t longest_stride = 128;

}  // namespace

struct Worker::Shared {
  /// What the progress line shows of a worker, on a cache line of its own.
  struct alignas(64) Gauge {
    std::atomic<std::uint64_t> evaluations = 0;
    std::atomic<Cost> cost = infinite;
  };

  Budget& budget;
  std::vector<Gauge> gauges;
  std::atomic<bool> finished = false;
  std::mutex mutex;
  Moment finish_line{infinite};

  void finish_at(Moment moment) {
    const std::scoped_lock lock(mutex);
    finish_line = std::min(finish_line, moment);
    finished = true;
  }

  bool past_finish(Moment moment) {
    if (!finished) return false;
    const std::scoped_lock lock(mutex);
    return moment > finish_line;
  }

  void show_progress() {
    if (!budget.options().on_progress) return;
    std::uint64_t evaluations = 0;
    Cost cost = infinite;
    for (const Gauge& gauge : gauges) {
      evaluations += gauge.evaluations;
      cost = std::min(cost, gauge.cost.load());
    }
    budget.show_progress(evaluations, cost);
  }
};

Worker::Worker(Shared& shared, unsigned index, unsigned count)
    : shared_(shared),
      index_(index),
      count_(count),
      random_(shared.budget.options().integer("seed"), index),
      quota_((shared.budget.evaluations_left() + count - 1 - index) / count) {}

const Options& Worker::options() const { return shared_.budget.options(); }
const Budget& Worker::budget() const { return shared_.budget; }
std::size_t Worker::memory() const { return shared_.budget.memory() / count_; }

bool Worker::poll(std::uint64_t wanted) {
  if (stop_) return false;
  const double seconds = shared_.budget.seconds();
  stride_ =
      seconds - last_poll_ < poll_seconds ? std::min(2 * stride_, longest_stride) : stride_ / 4 + 1;
  last_poll_ = seconds;
  next_poll_ = std::min(now_.evaluations + stride_, quota_);
  shared_.gauges[index_].evaluations.store(now_.evaluations, std::memory_order_relaxed);
  if (index_ == 0) shared_.show_progress();

  if (shared_.past_finish(now_)) {
    give_up(Stop::finished);
  } else if (now_.evaluations + wanted > quota_) {
    give_up(Stop::evaluations);
  } else if (const auto limit = shared_.budget.outer_limit()) {
    give_up(*limit);
  }
  return running();
}

Size Worker::size_to_beat() const {
  if (!solved()) return infinite;
  return handicap_ ? (best_grade_.size - handicap_->extra) / handicap_->factor : best_grade_.size;
}

void Worker::offer(const Candidate& candidate, Grade grade) {
  if (!improves(grade)) return;
  grade = counted(grade);
  if (grade.cost < best_grade_.cost) {
    history_.push_back({shared_.budget.seconds(), now_.evaluations * count_, grade.cost});
    shared_.gauges[index_].cost = grade.cost;
  }
  best_ = candidate;
  best_grade_ = grade;
  if (solved()) solutions_.push_back({now_, candidate, grade});
}

void Worker::finish(std::uint64_t grace) {
  shared_.finish_at({now_.level, now_.evaluations + grace});
  give_up(Stop::finished);
}

void Worker::give_up(Stop reason) {
  if (!stop_) stop_ = reason;
  next_poll_ = 0;
}

void Worker::reach(double level) {
  if (level <= now_.level) return;
  now_.level = level;
  rises_.push_back(now_);
}

std::uint64_t Worker::evaluations_until(Moment line) const {
  const auto past = std::ranges::upper_bound(rises_, line);
  const std::uint64_t evaluations = past == rises_.end() ? now_.evaluations : past->evaluations;
  const bool on_its_level = past != rises_.begin() && std::prev(past)->level == line.level;
  return on_its_level ? std::min(evaluations, line.evaluations) : evaluations;
}

Best race(Budget& budget, unsigned workers, const std::function<void(Worker&)>& work) {
  Worker::Shared shared{budget, std::vector<Worker::Shared::Gauge>(workers)};
  std::deque<Worker> team;
  for (unsigned index = 0; index < workers; ++index) team.emplace_back(shared, index, workers);

  const auto run = [&](Worker& worker) {
    try {
      work(worker);
    } catch (const Halt& halt) {
      worker.give_up(halt.stop);
    } catch (...) {
      shared.finish_at({-infinite});
      throw;
    }
    worker.give_up(Stop::exhausted);
    return thread_cpu_seconds();
  };
  std::vector<std::future<double>> others;
  for (unsigned index = 1; index < workers; ++index) {
    others.push_back(std::async(std::launch::async, run, std::ref(team[index])));
  }
  run(team[0]);
  double other_threads_seconds = 0;
  for (auto& other : others) {
    while (other.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
      shared.show_progress();
    }
    other_threads_seconds += other.get();
  }

  Best best;
  std::uint64_t evaluations = 0;
  std::vector<Progress> history;
  const auto consider = [&](const Candidate& candidate, Grade grade) {
    if (grade < best.grade) best = {candidate, grade, best.stop};
  };
  for (const Worker& worker : team) {
    for (const Worker::Solution& solution : worker.solutions_) {
      if (solution.found <= shared.finish_line) consider(solution.candidate, solution.grade);
    }
    if (!worker.solved()) consider(worker.best_, worker.best_grade_);
    // Stops are listed from the most ordinary to the most pressing.
    best.stop = std::max(best.stop, *worker.stop_);
    evaluations += worker.evaluations_until(shared.finish_line);
    history.insert(history.end(), worker.history_.begin(), worker.history_.end());
  }
  if (shared.finished) best.stop = Stop::finished;

  std::ranges::stable_sort(history, {}, &Progress::seconds);
  for (const Progress& point : history) {
    budget.record({point.seconds, budget.evaluations() + point.evaluations, point.cost});
  }
  budget.charge(evaluations, other_threads_seconds);
  return best;
}

}  // namespace ostend::search
