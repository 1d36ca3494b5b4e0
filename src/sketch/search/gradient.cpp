// Restarts of gradient descent, sixteen at a time. Each group has random numbers of its own, so
// that a restart goes the same way whichever worker runs it.
#include <algorithm>
#include <utility>

#include "sketch/gradient/descent.hpp"
#include "sketch/search/back_end.hpp"

namespace ostend::sketch {
namespace {

using search::Worker;

/// The marginals are rounded and checked after this many steps.
constexpr std::uint64_t steps_between_checks = 50;

constexpr double seconds_per_product = 3e-9;

struct Ending {
  std::uint64_t number;
  double time;  ///< On the verifier's clock.
  Restart restart;
};

class Restarts {
 public:
  Restarts(const Job& job, const Tape& tape, const DescentSettings& settings, Verifier& verifier,
           std::size_t memory, std::vector<Ending>& endings)
      : job_(job),
        tape_(tape),
        settings_(settings),
        worker_(verifier.worker()),
        endings_(endings),
        verifier_(verifier),
        guard_(verifier_.guard(memory)),
        descent_(tape, settings, guard_) {
    guard_.claim_items<search::Choice>(Lanes::count * tape.holes());
  }

  bool wanted() const { return worker_.running() && (settings_.restarts || !worker_.solved()); }

  /// Runs the restarts from `first` on, one to a lane.
  void run_group(std::uint64_t first, std::size_t lanes) {
    descent_.restart(worker_.options().integer("seed"), first);
    first_ = first;
    open_.assign(lanes, true);
    checked_.assign(lanes, {});
    for (std::size_t open = lanes; open > 0 && wanted(); open = std::ranges::count(open_, true)) {
      verifier_.book(seconds_per_product * (tape_.products.size() + 4 * tape_.first_step()));
      if (!worker_.spend(open)) break;
      descent_.step();
      const std::uint64_t steps = descent_.steps();
      if (steps == 1 || steps == settings_.steps || steps % steps_between_checks == 0) check();
    }
  }

 private:
  void check() {
    const auto unmet = descent_.round();
    for (std::size_t lane = 0; lane < open_.size(); ++lane) {
      if (!open_[lane]) continue;
      const bool solved = (unmet[lane] == 0 || unmet[lane] < fewest_unmet_) && is_answer(lane);
      fewest_unmet_ = std::min(fewest_unmet_, unmet[lane]);
      if (solved || descent_.steps() == settings_.steps) end(lane, solved);
    }
  }

  bool is_answer(std::size_t lane) {
    guard_.tick(job_.problem.graph().weight() / 4);
    Candidate candidate = descent_.rounded(lane);
    if (checked_[lane] == candidate) return false;
    return !verifier_.verify(checked_[lane].emplace(std::move(candidate)));
  }

  void end(std::size_t lane, bool solved) {
    guard_.claim_items<Ending>();
    open_[lane] = false;
    Restart restart{solved, descent_.steps()};
    if (job_.trace) trace(lane, restart);
    endings_.push_back({first_ + lane, verifier_.booked(), std::move(restart)});
  }

  void trace(std::size_t lane, Restart& restart) {
    restart.loss = descent_.marginals().loss(lane);
    for (std::size_t hole = 0; hole < tape_.holes(); ++hole) {
      const Port& param = job_.problem.unrolled->params[hole];
      // With room for the table or the JSON that is made of it.
      guard_.claim(256 + 48 * param.size);
      std::vector<float>& chances = restart.marginals.emplace_back(param.size);
      for (std::size_t value = 0; value < tape_.size_of(hole); ++value) {
        chances[param.base + value] =
            descent_.marginals().chance(tape_.hole_starts[hole] + value, lane);
      }
    }
  }

  const Job& job_;
  const Tape& tape_;
  const DescentSettings& settings_;
  Worker& worker_;
  std::vector<Ending>& endings_;
  Verifier& verifier_;
  Guard guard_;
  Descent descent_;

  std::uint64_t first_ = 0;
  std::vector<bool> open_;
  std::vector<std::optional<Candidate>> checked_;
  std::size_t fewest_unmet_ = SIZE_MAX;
};

/// Unless all restarts were asked for, those that ended after the first answer are left out, as
/// their number depends on how the threads ran.
void report(std::vector<std::vector<Ending>>& by_worker, bool all, const Job& job) {
  std::vector<Ending> endings;
  for (auto& some : by_worker) std::ranges::move(some, std::back_inserter(endings));
  double first_answer = search::infinite;
  for (const Ending& ending : endings) {
    if (ending.restart.solved && !all) first_answer = std::min(first_answer, ending.time);
  }
  std::erase_if(endings, [&](const Ending& ending) { return ending.time > first_answer; });
  std::ranges::sort(endings, {}, &Ending::number);
  for (Ending& ending : endings) {
    job.result.restarts->total += 1;
    job.result.restarts->correct += ending.restart.solved ? 1 : 0;
    if (job.trace) job.result.trace.push_back(std::move(ending.restart));
  }
}

}  // namespace

Found solve_by_gradient(const Job& job) {
  job.result.restarts.emplace();
  Guard guard([&] { return job.budget.outer_limit(); }, job.memory);
  const auto examples = job.problem.sample(job.budget.options().integer("gradient.examples"));
  const Tape tape = marginal_tape(job.problem.graph(), examples, guard);
  const DescentSettings settings(job.budget.options(), tape.holes());
  const std::uint64_t total = settings.restarts.value_or(std::uint64_t{1} << 62);

  const std::size_t each =
      (2 * tape.slots() + 6 * tape.first_step()) * sizeof(Lanes) + tape.bytes() + (1 << 20);
  const unsigned workers = std::clamp<std::uint64_t>(
      std::min(guard.memory_left() / each, (total + Lanes::count - 1) / Lanes::count), 1,
      job.budget.threads());
  std::vector<std::vector<Ending>> endings(workers);
  Found found = race(job, workers, [&](Verifier& verifier) {
    Worker& worker = verifier.worker();
    Restarts restarts(job, tape, settings, verifier, guard.memory_left() / workers,
                      endings[worker.index()]);
    for (std::uint64_t first = worker.index() * Lanes::count; first < total && restarts.wanted();
         first += workers * Lanes::count) {
      restarts.run_group(first, std::min<std::uint64_t>(Lanes::count, total - first));
    }
    // An answer does not end the race while other workers have restarts to run.
    if (settings.restarts) worker.give_up(Stop::exhausted);
  });
  search::Best& best = found.best;
  if (best.stop == Stop::exhausted && best.grade.cost == 0) best.stop = Stop::finished;
  report(endings, settings.restarts.has_value(), job);
  return found;
}

}  // namespace ostend::sketch
