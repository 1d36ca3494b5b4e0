#include "sketch/search/team.hpp"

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

Team::Team(Referee& referee, Plan plan, std::size_t memory) : referee_(referee), plan_(plan) {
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
  beam_.share = plan.beam && referee.allowed() == 0 ? share_of_blind_beam : 0;
}

bool Team::in_head_start() const { return sat_.share > 0 && conflicts_ < head_start; }

bool Team::done() const {
  return refuted_ || referee_.worker().solved() || !referee_.worker().running();
}

void Team::take_turn() {
  if (in_head_start() || sat_.due() < std::min(chains_.due(), beam_.due())) {
    give_turn(sat_, &Team::advance_sat);
  } else if (sat_.solver && sat_.solver->terminate()) {
    return;
  } else if (beam_.due() <= chains_.due()) {
    give_turn(beam_, &Team::advance_beam);
  } else {
    give_turn(chains_, &Team::advance_chains);
  }
}

template <class Kind>
void Team::give_turn(Part<Kind>& part, Verdict (Team::*advance)()) {
  const double start = referee_.booked();
  Verdict verdict = Verdict::retired;
  try {
    verdict = (this->*advance)();
  } catch (const Halt& halt) {
    if (halt.stop != Stop::memory) throw;
  }
  part.seconds += referee_.booked() - start;
  refuted_ = verdict == Verdict::no_answer;
  if (verdict != Verdict::retired) return;
  part.share = 0;
  part.solver.reset();
  if (sat_.share + chains_.share == 0) throw Halt{Stop::memory};
}

Verdict Team::advance_sat() {
  std::optional<Sat>& sat = sat_.solver;
  if (!sat) sat.emplace(referee_, room_.sat, plan_.sat_mode, referee_.allowed());
  if (conflicts_ >= conflicts_in_stable_mode && std::exchange(plan_.only_sat, false)) {
    const std::vector<std::size_t> examples = sat->examples();
    sat.emplace(referee_, room_.sat, Sat::Mode::alternating, referee_.allowed(), examples);
    breaks_symmetries_ = false;
  }
  if (done()) return Verdict::open;
  if (!in_head_start() && !std::exchange(breaks_symmetries_, true) &&
      referee_.worker().options().flag("sat.symmetry")) {
    try {
      sat->break_symmetries(steps(), room_.symmetries, sat_.seconds);
    } catch (const Halt& halt) {
      if (halt.stop != Stop::memory) throw;
    }
  }
  sat->allow(referee_.allowed());
  const std::uint64_t before = sat->conflicts();
  const Verdict verdict = sat->advance();
  conflicts_ += sat->conflicts() - before;
  return verdict;
}

Verdict Team::advance_chains() {
  if (!chains_.solver) chains_.solver.emplace(referee_, room_.chains);
  return chains_.solver->advance();
}

Verdict Team::advance_beam() {
  if (beam_.solver) return beam_.solver->advance();
  beam_.solver.emplace(referee_, steps(), room_.beam);
  if (beam_.solver->is_promising()) beam_.share = share_of_promising_beam;
  // The first table is made in one piece, so it waits until the others have had their share.
  beam_.seconds += seconds_per_unit * steps().work_for_moves(0) / 8;
  return Verdict::open;
}

Steps& Team::steps() {
  const Problem& problem = referee_.problem();
  if (!steps_)
    steps_.emplace(problem.graph(), problem.examples, referee_.booking_guard(room_.steps));
  return *steps_;
}

}  // namespace ostend::sketch
