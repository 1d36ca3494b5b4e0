// The solvers, alone and together. SAT is the quickest where propagation goes far, and can prove of
// any sketch that it has no answer; the chains reach larger programs; the beam takes straight-line
// programs with little state.
#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <atomic>
#include <latch>

#include "sketch/search/back_end.hpp"
#include "sketch/search/scheduler.hpp"

namespace ostend::sketch {
namespace {

/// What one worker did.
struct WorkerReport {
  std::uint64_t conflicts = 0;
  std::uint64_t evaluations = 0;
  Candidate best;
  bool refuted = false;
};

/// One worker's part of the whole plan.
Plan plan_of(Plan plan, unsigned index, unsigned workers) {
  const bool divides = plan.sat && plan.chains && workers > 1;
  if (divides) plan = {.sat = index % 4 == 0, .chains = index % 4 != 0, .beam = index == 1};
  plan.sat_mode = static_cast<Sat::Mode>(index % 3);
  plan.only_sat = workers <= (divides ? 4 : 1);
  return plan;
}

/// However many workers there are, the first has room for a large formula, and the second for the
/// tables of its beam.
std::size_t memory_of(std::size_t memory, Plan plan, unsigned index, unsigned workers) {
  if (workers == 1) return memory;
  const std::size_t for_beam = plan.beam && workers > 2 ? memory / 8 : 0;
  if (index == 0) return memory / 2 - for_beam;
  return memory / 2 / (workers - 1) + (index == 1 ? for_beam : 0);
}

Found run_teams(const Job& job, Plan plan) {
  const unsigned workers = job.workers();
  std::atomic<bool> impossible = false;
  std::vector<WorkerReport> reports(workers);
  std::latch start(1);
  double start_time = 0;
  Found found = race(job, workers, [&](Verifier& verifier) {
    const unsigned index = verifier.worker().index();
    Scheduler scheduler(verifier, plan_of(plan, index, workers),
                        memory_of(job.memory, plan, index, workers));
    const auto play_while = [&](auto more) {
      while (!scheduler.done() && more()) scheduler.take_turn();
      reports[index] = {scheduler.conflicts(), verifier.worker().evaluations(),
                        verifier.worker().best_candidate(), scheduler.refuted()};
      if (scheduler.refuted() && !verifier.has_near_answer()) impossible = true;
      if (scheduler.refuted() || verifier.worker().solved()) verifier.finish();
    };
    if (index == 0) {
      const absl::Cleanup let_the_others_start = [&] {
        start_time = verifier.booked();
        start.count_down();
      };
      play_while([&] { return scheduler.in_head_start(); });
    } else {
      start.wait();
      verifier.book(start_time + 1e-9);
      verifier.worker().poll();
    }
    play_while([&] { return !impossible || scheduler.can_refute(); });
  });
  const WorkerReport& winner = reports[found.winner];
  found.refuted = impossible || winner.refuted;
  if (!plan.chains) job.result.conflicts = winner.conflicts;
  if (impossible) {
    // The chains have stopped wherever the news reached them, which would not replay.
    found.best.candidate = winner.best;
    found.evaluations = winner.evaluations;
  }
  return found;
}

}  // namespace

Found solve_by_portfolio(const Job& job) {
  return run_teams(job, {.sat = true, .chains = true, .beam = true});
}
Found solve_by_sat(const Job& job) { return run_teams(job, {.sat = true}); }
Found solve_by_chains(const Job& job) { return run_teams(job, {.chains = true}); }

Found find_other_answers(const Job& job, std::size_t wanted, std::size_t errors,
                         std::vector<Candidate>& answers) {
  Job strict = job;
  strict.errors = 0;
  return race(strict, 1, [&](Verifier& verifier) {
    Guard kept = verifier.guard(job.memory / 4);
    Sat sat(verifier, job.memory / 4 * 3, Sat::Mode::stable, errors);
    sat.exclude(answers.back());
    while (answers.size() < wanted && !job.result.no_other_answers) {
      if (!verifier.worker().running()) return;
      const Verdict verdict = sat.advance();
      job.result.no_other_answers = verdict == Verdict::no_answer;
      if (verdict != Verdict::answer) continue;
      kept.claim_items<SketchCell>(1 + sat.candidate().size());
      answers.push_back(sat.candidate());
      sat.exclude(answers.back());
    }
    verifier.finish();
  });
}

}  // namespace ostend::sketch
