// SAT and the chains, alone and together. SAT is the quicker on small sketches and the only one
// that can prove that there is no answer; the chains reach larger programs.
#include <absl/cleanup/cleanup.h>

#include <atomic>
#include <latch>
#include <memory>

#include "sketch/search/back_end.hpp"
#include "sketch/search/chains.hpp"
#include "sketch/search/sat.hpp"

namespace ostend::sketch {
namespace {

using search::Worker;

/// SAT runs alone for this long, on the referee's clock, before anything else is built.
constexpr double head_start = 0.005;

/// The part of each worker's time that goes to SAT, by the worker's index.
using Plan = double (*)(unsigned index, unsigned workers);

/// One worker's solvers, which take turns. One that runs out of memory leaves its turns to the
/// other.
class Team {
 public:
  Team(const Job& job, Worker& worker, double sat_share)
      : referee_(job.problem, worker),
        memory_(job.memory / worker.count()),
        sat_share_(sat_share),
        leads_(worker.index() == 0 && sat_share > 0) {}

  Referee& referee() { return referee_; }
  bool refuted() const { return refuted_; }
  std::uint64_t conflicts() const { return conflicts_; }
  bool done() const {
    return refuted_ || referee_.worker().solved() || !referee_.worker().running();
  }

  void take_turn() {
    const double start = referee_.booked();
    const bool sat_is_due = sat_share_ == 1 || sat_time_ < sat_share_ * start ||
                            (leads_ && sat_share_ > 0 && sat_time_ < head_start);
    try {
      sat_is_due ? advance_sat() : advance_chains();
    } catch (const Halt& halt) {
      if (halt.stop != Stop::memory || sat_share_ == (sat_is_due ? 1 : 0)) throw;
      sat_share_ = sat_is_due ? 0 : 1;
      sat_is_due ? sat_.reset() : chains_.reset();
    }
    if (sat_is_due) sat_time_ += referee_.booked() - start;
  }

  bool past_head_start() const { return !leads_ || sat_share_ == 0 || sat_time_ >= head_start; }

 private:
  void advance_sat() {
    const std::size_t memory = sat_share_ == 1 && !chains_ ? memory_ : memory_ / 4 * 3;
    if (!sat_) sat_ = std::make_unique<Sat>(referee_, memory, referee_.worker().index());
    if (done()) return;
    refuted_ = sat_->advance() == Sat::Verdict::no_answer;
    conflicts_ = sat_->conflicts();
  }

  void advance_chains() {
    if (!chains_)
      chains_ = std::make_unique<Chains>(referee_, sat_share_ == 0 ? memory_ : memory_ / 4);
    chains_->advance();
  }

  Referee referee_;
  std::size_t memory_;
  double sat_share_;
  bool leads_;
  double sat_time_ = 0;
  bool refuted_ = false;
  std::uint64_t conflicts_ = 0;
  std::unique_ptr<Sat> sat_;
  std::unique_ptr<Chains> chains_;
};

Found run_teams(const Job& job, Plan plan) {
  std::atomic<bool> impossible = false;
  std::latch start(1);
  double start_time = 0;
  const bool sat_leads = plan(0, job.workers()) > 0;
  const search::Best best = race(job, job.workers(), [&](Worker& worker) {
    Team team(job, worker, plan(worker.index(), worker.count()));
    const auto play_while = [&](auto more) {
      while (!team.done() && more()) team.take_turn();
      if (team.refuted()) impossible = true;
      if (team.refuted() || worker.solved()) worker.finish();
      if (worker.index() == 0 && sat_leads) job.result.conflicts = team.conflicts();
    };
    if (worker.index() == 0) {
      const absl::Cleanup let_the_others_start = [&] {
        start_time = team.referee().booked();
        start.count_down();
      };
      play_while([&] { return !team.past_head_start(); });
    } else {
      start.wait();
      team.referee().book(start_time + 1e-9);
      worker.poll();
    }
    play_while([] { return true; });
  });
  return {best, impossible};
}

}  // namespace

Found solve_by_portfolio(const Job& job) {
  return run_teams(job, [](unsigned index, unsigned workers) {
    if (workers == 1) return 0.5;
    return index % 2 == 0 ? 1.0 : 0.0;
  });
}

Found solve_by_sat(const Job& job) {
  return run_teams(job, [](unsigned, unsigned) { return 1.0; });
}

Found solve_by_chains(const Job& job) {
  return run_teams(job, [](unsigned, unsigned) { return 0.0; });
}

Stop find_other_answers(const Job& job, std::size_t wanted, std::vector<Candidate>& answers) {
  const auto list = [&](Worker& worker) {
    Referee referee(job.problem, worker);
    Guard kept = referee.guard(job.memory / 4);
    Sat sat(referee, job.memory / 4 * 3, 0);
    sat.exclude(answers.back());
    while (worker.running() && answers.size() < wanted && !job.result.no_other_answers) {
      const Sat::Verdict verdict = sat.advance();
      job.result.no_other_answers = verdict == Sat::Verdict::no_answer;
      if (verdict != Sat::Verdict::answer) continue;
      kept.claim_items<SketchCell>(1 + sat.candidate().size());
      answers.push_back(sat.candidate());
      sat.exclude(answers.back());
    }
    if (worker.running()) worker.finish();
  };
  return race(job, 1, list).stop;
}

}  // namespace ostend::sketch
