#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "ostend/options.hpp"
#include "search/candidate.hpp"
#include "sketch/gradient/marginals.hpp"

namespace ostend::sketch {

/// The `gradient` options, with what their preset says for those that are not set.
struct DescentSettings {
  enum class Optimiser { adam, rmsprop, sgd };

  DescentSettings(Options options, std::size_t holes);

  /// Whether the whole gradient is needed before any logit can move.
  bool alters_gradient() const { return clip > 0 || noise > 0; }

  std::optional<std::uint64_t> restarts;
  std::uint64_t steps;
  Optimiser optimiser;
  float rate;
  std::uint64_t uniform_starts;  ///< This many restarts, the first ones, have no random start.
  double concentration;
  float clip;
  double noise;
  double entropy;
  double fade;
  std::uint64_t heats;
};

/// A restart of gradient descent in each lane.
class Descent {
 public:
  /// The fading sums of a slope and of its square.
  struct Moments {
    Lanes mean;
    Lanes square;
  };

  /// The logits of a hole with two values move by opposite amounts, so their gap alone is moved.
  struct Pair {
    Lanes gap;  ///< In bits.
    Moments moments;
  };

  Descent(const Tape& tape, const DescentSettings& settings, Guard& guard);

  /// Starts the restarts from number `first` on.
  void restart(std::uint64_t seed, std::uint64_t first);
  void step();

  std::uint64_t steps() const { return steps_; }
  const Marginals& marginals() const { return marginals_; }

  /// Gives each hole its most probable value, and counts the goals that each lane then misses.
  std::array<std::size_t, Lanes::count> round();

  /// The values of the last `round`.
  search::Candidate rounded(std::size_t lane) const;

 private:
  void reheat();
  void start_heat();

  const Tape& tape_;
  const DescentSettings& settings_;
  Guard& guard_;
  Marginals marginals_;
  std::vector<Tape::Slot> pair_slots_;
  std::vector<Pair> pairs_;  ///< During a heat, these stand for their logits in `marginals_`.
  std::vector<std::uint32_t> other_holes_;
  std::vector<Moments> moments_;        ///< For each logit of those.
  std::vector<std::uint16_t> rounded_;  ///< For each slot, a bit for each lane.
  Random random_{0};
  std::vector<float> normals_;
  std::uint64_t steps_ = 0;
};

}  // namespace ostend::sketch
