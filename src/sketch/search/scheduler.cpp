#include "sketch/search/scheduler.hpp"

#include <utility>

namespace ostend::sketch {
namespace {

/// SAT runs alone until it has met this many conflicts. Nothing else is built for what it solves
/// sooner, however large.
constexpr std::uint64_t head_start = 50;

/// Stable mode is twice as quick on the interpreters that take few conflicts, but CaDiCaL's default
/// is the safer for long runs. A solver cannot change its mode, so a new one takes over.
constexpr std::uint64_t conflicts_in_stable_mode = 3000;

/// Of the time that the chains get, where the beam has little to go by, and much.
constexpr double share_of_blind_beam = 0.05;
constexpr double share_of_promising_beam = 4;

}  // namespace

Scheduler::Scheduler(Verifier& verifier, Plan plan, std::size_t memory)
    : verifier_(verifier), plan_(plan) {
  const std::size_t part = memory / 16;
  if (!plan.sat) {
    room_ = plan.beam ? Room{.chains = 6 * part, .beam = 6 * part, .steps = 4 * part}
                      : Room{.chains = memory};
  } else {
    room_ = plan.chains ? Room{10 * part, 3 * part, part, part, part}
                        : Room{.sat = 14 * part, .steps = part, .symmetries = part};
  }
  sat_.share = plan.sat ? 1 : 0;
  chains_.share = plan.chains ? 1 : 0;
  beam_.share = plan.beam && verifier.allowed() == 0 ? share_of_blind_beam : 0;
}

bool Scheduler::in_head_start() const { return sat_.share > 0 && conflicts_ < head_start; }

bool Scheduler::done() const {
  return refuted_ || verifier_.worker().solved() || !verifier_.worker().running();
}

void Scheduler::take_turn() {
  if (in_head_start() || sat_.due() < std::min(chains_.due(), beam_.due())) {
    give_turn(sat_, &Scheduler::advance_sat);
  } else if (sat_.solver && sat_.solver->terminate()) {
    return;
  } else if (beam_.due() <= chains_.due()) {
    give_turn(beam_, &Scheduler::advance_beam);
  } else {
    give_turn(chains_, &Scheduler::advance_chains);
  }
}

template <class Kind>
void Scheduler::give_turn(Part<Kind>& part, Verdict (Scheduler::*advance)()) {
  const double start = verifier_.booked();
  Verdict verdict = Verdict::retired;
  try {
    verdict = (this->*advance)();
  } catch (const Halt& halt) {
    if (halt.stop != Stop::memory) throw;
  }
  part.seconds += verifier_.booked() - start;
  refuted_ = verdict == Verdict::no_answer;
  if (verdict != Verdict::retired) return;
  part.share = 0;
  part.solver.reset();
  if (sat_.share + chains_.share == 0) throw Halt{Stop::memory};
}

Verdict Scheduler::advance_sat() {
  std::optional<Sat>& sat = sat_.solver;
  if (!sat) sat.emplace(verifier_, room_.sat, plan_.sat_mode, verifier_.allowed());
  if (conflicts_ >= conflicts_in_stable_mode && std::exchange(plan_.only_sat, false)) {
    const std::vector<std::size_t> examples = sat->examples();
    sat.emplace(verifier_, room_.sat, Sat::Mode::alternating, verifier_.allowed(), examples);
    breaks_symmetries_ = false;
  }
  if (done()) return Verdict::open;
  if (!in_head_start() && !std::exchange(breaks_symmetries_, true) &&
      verifier_.worker().options().flag("sat.symmetry")) {
    try {
      sat->break_symmetries(steps(), room_.symmetries, sat_.seconds);
    } catch (const Halt& halt) {
      if (halt.stop != Stop::memory) throw;
    }
  }
  sat->allow(verifier_.allowed());
  const std::uint64_t before = sat->conflicts();
  const Verdict verdict = sat->advance();
  conflicts_ += sat->conflicts() - before;
  return verdict;
}

Verdict Scheduler::advance_chains() {
  if (!chains_.solver) chains_.solver.emplace(verifier_, room_.chains);
  return chains_.solver->advance();
}

Verdict Scheduler::advance_beam() {
  if (beam_.solver) return beam_.solver->advance();
  beam_.solver.emplace(verifier_, steps(), room_.beam);
  if (beam_.solver->is_promising()) beam_.share = share_of_promising_beam;
  // The first table is made in one piece, so it waits until the others have had their share.
  beam_.seconds += seconds_per_unit * steps().work_for_moves(0) / 8;
  return Verdict::open;
}

Steps& Scheduler::steps() {
  const Problem& problem = verifier_.problem();
  if (!steps_)
    steps_.emplace(problem.graph(), problem.examples, verifier_.booking_guard(room_.steps));
  return *steps_;
}

}  // namespace ostend::sketch
