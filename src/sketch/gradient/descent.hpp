#pragma once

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
struct Recipe {
  enum class Optimiser { adam, rmsprop, sgd };

  Recipe(Options options, std::size_t holes);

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
  Descent(const Tape& tape, const Recipe& recipe, Guard& guard);

  /// Starts the restarts from number `first` on.
  void restart(std::uint64_t seed, std::uint64_t first);
  void step();

  std::uint64_t steps() const { return steps_; }
  const Marginals& marginals() const { return marginals_; }

  /// Each hole's most probable value, for each lane.
  void round(std::vector<search::Candidate>& candidates) const;

 private:
  void reheat();
  void move(std::span<const Tape::Slot> slots, const Lanes* gradient, float rate, double time);
  const Tape& tape_;
  const Recipe& recipe_;
  Guard& guard_;
  Marginals marginals_;
  /// The logits that a step moves. Without noise, those of a hole with two values move by opposite
  /// amounts, so the second alone is moved, by twice as much.
  std::vector<Tape::Slot> singles_;
  std::vector<Tape::Slot> doubles_;
  std::vector<Lanes> means_;
  std::vector<Lanes> squares_;
  Random random_{0};
  std::vector<float> normals_;
  std::uint64_t steps_ = 0;
};

}  // namespace ostend::sketch
