// SAT and the chains, alone and together. SAT is the quicker where propagation goes far, and the
// only one that can prove that there is no answer; the chains reach larger programs.
#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <optional>

#include "sketch/search/back_end.hpp"
#include "sketch/search/chains.hpp"
#include "sketch/search/sat.hpp"

namespace ostend::sketch {
namespace {

/// SAT runs alone until it has met this many conflicts. Nothing else is built for what it solves
/// sooner, however large.
constexpr std::uint64_t head_start = 50;

enum class Plan { sat, chains, both };

/// One worker's solvers. Two take turns, and one that runs out of memory leaves its turns to the
/// other.
class Team {
 public:
  Team(Referee& referee, Plan plan, std::size_t memory)
      : referee_(referee), plan_(plan), memory_(memory) {}

  bool refuted() const { return refuted_; }
  std::uint64_t conflicts() const { return conflicts_; }
  bool can_refute() const { return plan_ != Plan::chains; }
  bool in_head_start() const { return can_refute() && conflicts_ < head_start; }

  bool done() const {
    return refuted_ || referee_.worker().solved() || !referee_.worker().running();
  }

  void take_turn() {
    const double start = referee_.booked();
    const bool sat_is_due =
        plan_ == Plan::both ? in_head_start() || 2 * sat_time_ < start : plan_ == Plan::sat;
    try {
      sat_is_due ? advance_sat() : advance_chains();
    } catch (const Halt& halt) {
      if (halt.stop != Stop::memory || plan_ != Plan::both) throw;
      plan_ = sat_is_due ? Plan::chains : Plan::sat;
      sat_is_due ? sat_.reset() : chains_.reset();
    }
    if (sat_is_due) sat_time_ += referee_.booked() - start;
  }

 private:
  void advance_sat() {
    if (!sat_) sat_.emplace(referee_, plan_ == Plan::both ? memory_ / 4 * 3 : memory_);
    if (done()) return;
    refuted_ = sat_->advance() == Sat::Verdict::no_answer;
    conflicts_ = sat_->conflicts();
  }

  void advance_chains() {
    if (!chains_) chains_.emplace(referee_, plan_ == Plan::both ? memory_ / 4 : memory_);
    if (!sat_ || !sat_->terminate()) chains_->advance();
  }

  Referee& referee_;
  Plan plan_;
  std::size_t memory_;
  double sat_time_ = 0;
  bool refuted_ = false;
  std::uint64_t conflicts_ = 0;
  std::optional<Sat> sat_;
  std::optional<Chains> chains_;
};

/// What one worker did.
struct Account {
  std::uint64_t conflicts = 0;
  std::uint64_t evaluations = 0;
  Candidate best;
};

Found run_teams(const Job& job, Plan plan) {
  const unsigned workers = job.workers();
  std::atomic<bool> impossible = false;
  std::vector<Account> accounts(workers);
  std::latch start(1);
  double start_time = 0;
  Found found = race(job, workers, [&](Referee& referee) {
    const unsigned index = referee.worker().index();
    const Plan specialty = index % 4 == 0 ? Plan::sat : Plan::chains;
    // However many workers there are, the first has room for a large formula.
    const std::size_t others = job.memory / 2 / std::max(workers - 1, 1U);
    Team team(referee, plan == Plan::both && workers > 1 ? specialty : plan,
              index == 0 ? job.memory - others * (workers - 1) : others);
    const auto play_while = [&](auto more) {
      while (!team.done() && more()) team.take_turn();
      accounts[index] = {team.conflicts(), referee.worker().evaluations(),
                         referee.worker().best_candidate()};
      if (team.refuted()) impossible = true;
      if (team.refuted() || referee.worker().solved()) referee.finish();
    };
    if (index == 0) {
      const absl::Cleanup let_the_others_start = [&] {
        start_time = referee.booked();
        start.count_down();
      };
      play_while([&] { return team.in_head_start(); });
    } else {
      start.wait();
      referee.book(start_time + 1e-9);
      referee.worker().poll();
    }
    play_while([&] { return !impossible || team.can_refute(); });
  });
  const Account& winner = accounts[found.winner];
  if (plan == Plan::sat) job.result.conflicts = winner.conflicts;
  if (impossible) {
    // The chains have stopped wherever the news reached them, which would not replay.
    found.impossible = true;
    found.best.candidate = winner.best;
    found.evaluations = winner.evaluations;
  }
  return found;
}

}  // namespace

Found solve_by_portfolio(const Job& job) { return run_teams(job, Plan::both); }
Found solve_by_sat(const Job& job) { return run_teams(job, Plan::sat); }
Found solve_by_chains(const Job& job) { return run_teams(job, Plan::chains); }

Found find_other_answers(const Job& job, std::size_t wanted, std::vector<Candidate>& answers) {
  return race(job, 1, [&](Referee& referee) {
    Guard kept = referee.guard(job.memory / 4);
    Sat sat(referee, job.memory / 4 * 3);
    sat.exclude(answers.back());
    while (answers.size() < wanted && !job.result.no_other_answers) {
      if (!referee.worker().running()) return;
      const Sat::Verdict verdict = sat.advance();
      job.result.no_other_answers = verdict == Sat::Verdict::no_answer;
      if (verdict != Sat::Verdict::answer) continue;
      kept.claim_items<SketchCell>(1 + sat.candidate().size());
      answers.push_back(sat.candidate());
      sat.exclude(answers.back());
    }
    referee.finish();
  });
}

}  // namespace ostend::sketch
