#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sketch/search/verifier.hpp"
#include "sketch/steps/last_step.hpp"
#include "sketch/steps/steps.hpp"

namespace ostend::sketch {

/// Beam search over the steps of a straight-line sketch. A state is the set of patterns that the
/// examples have reached, each with its goal. Examples that meet stay together, so a state dies if
/// their goals differ, and otherwise the smallest states are kept. Each pass is wider than the
/// last, and one that drops no state is a proof.
class Beam {
 public:
  Beam(Verifier& verifier, Steps& steps, std::size_t memory);

  Verdict advance();

  /// Whether the programs are few enough to try all, or many examples share each goal, so that
  /// bringing them together is most of the task.
  bool is_promising() const { return promising_; }

 private:
  struct Link {
    std::uint32_t parent;
    std::uint32_t move;
  };
  struct State {
    std::uint64_t hash;  ///< It also breaks ties.
    std::size_t first;
    std::uint32_t size;
    Link link;

    auto rank() const { return std::pair(size, hash); }
  };
  struct Level {
    std::vector<State> states;
    std::vector<Run> runs;

    std::span<const Run> of(const State& state) const {
      return std::span(runs).subspan(state.first, state.size);
    }
  };

  /// The goal of the run that has reached a pattern, if `visit` is the present one.
  struct Mark {
    std::uint64_t visit = 0;
    Pattern goal = 0;
  };

  /// A number for each cell of a cut.
  using Digits = std::array<Value, 16>;

  bool find_start();
  void start_pass();
  void start_level();
  std::size_t extend(Link link, const Moves& moves);
  std::uint64_t hash_of(std::span<const Run> runs) const;
  bool is_reached(const State& state) const;
  void trim();
  Verdict end_level();
  Verdict answer(Link link, std::uint32_t last_move);

  Verifier& verifier_;
  Steps& steps_;
  Guard guard_;
  Level start_;
  std::vector<Pattern> goals_;
  std::optional<LastStep> last_step_;
  bool applies_ = false;
  bool promising_ = false;

  /// Until a pass has room for all others, one state stands for those that look like it with their
  /// cells in another order. They would crowd out the rest.
  bool exact_ = false;
  std::size_t width_ = 1;
  std::uint64_t salt_ = 0;
  bool dropped_ = false;                  ///< In this pass, a state for which there was no room.
  bool merged_ = false;                   ///< In this pass, any two examples.
  std::vector<std::vector<Link>> trail_;  ///< For each step so far, how its states were reached.
  Link cursor_{};
  Level now_;
  Level next_;
  std::pair<std::uint32_t, std::uint64_t> worst_;  ///< The rank that a state has to be below.
  absl::flat_hash_map<std::uint64_t, std::uint32_t> by_hash_;
  std::vector<std::uint32_t> sizes_;  ///< Of the cells that `digits_` has for each pattern.
  std::vector<Digits> digits_;
  std::vector<Mark> marks_;
  std::uint64_t visit_ = 0;
  std::vector<Run> reached_;
};

}  // namespace ostend::sketch
