#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "sketch/search/beam.hpp"
#include "sketch/search/chains.hpp"
#include "sketch/search/sat.hpp"

namespace ostend::sketch {

/// The solvers that a worker has.
struct Plan {
  bool sat = false;
  bool chains = false;
  bool beam = false;
  Sat::Mode sat_mode = Sat::Mode::stable;
  bool only_sat = false;  ///< No other worker has a SAT solver, in another mode.
};

/// One worker's solvers, which take turns. One that retires or runs out of memory leaves its turns
/// to the others.
class Scheduler {
 public:
  Scheduler(Verifier& verifier, Plan plan, std::size_t memory);

  bool refuted() const { return refuted_; }
  std::uint64_t conflicts() const { return conflicts_; }
  bool can_refute() const { return sat_.share > 0 || beam_.share > 0; }
  bool in_head_start() const;
  bool done() const;

  void take_turn();

 private:
  /// The bytes that each may take.
  struct Room {
    std::size_t sat = 0;
    std::size_t chains = 0;
    std::size_t beam = 0;
    std::size_t steps = 0;
    std::size_t symmetries = 0;
  };

  template <class Kind>
  struct Part {
    double share = 0;  ///< Of the worker's time.
    double seconds = 0;
    std::optional<Kind> solver;

    double due() const { return share > 0 ? seconds / share : search::infinite; }
  };

  template <class Kind>
  void give_turn(Part<Kind>& part, Verdict (Scheduler::*advance)());
  Verdict advance_sat();
  Verdict advance_chains();
  Verdict advance_beam();
  Steps& steps();

  Verifier& verifier_;
  Plan plan_;
  Room room_;
  std::optional<Steps> steps_;
  Part<Sat> sat_;
  Part<Chains> chains_;
  Part<Beam> beam_;
  bool breaks_symmetries_ = false;
  bool refuted_ = false;
  std::uint64_t conflicts_ = 0;
};

}  // namespace ostend::sketch
