#pragma once

#include <span>
#include <vector>

#include "sketch/circuit/tape.hpp"
#include "sketch/gradient/lanes.hpp"

namespace ostend::sketch {

/// The tape of the forward marginals of all examples.
Tape marginal_tape(const Graph& graph, std::span<const Example> examples, Guard& guard);

/// Forward marginals and their reverse-mode gradient, for a set of logits in each lane. The loss is
/// the cross-entropy of the demands, summed over an example and averaged over the examples.
class Marginals {
 public:
  Marginals(const Tape& tape, Guard& guard);

  /// Indexed by the slots of the holes' values, as the gradient is.
  std::vector<Lanes> logits;

  void forward();

  /// After `forward`: the gradient of the loss less `entropy_weight` times the holes' entropy.
  /// It lasts until the next `forward`.
  std::span<Lanes> backward(const Lanes& entropy_weight);

  /// Both are as of the last `forward`.
  float chance(Tape::Slot slot, std::size_t lane) const { return values_[slot].of[lane]; }
  double loss(std::size_t lane) const;

 private:
  const Tape& tape_;
  float example_weight_;
  Guard& guard_;
  std::vector<Lanes> values_;
  std::vector<Lanes> adjoints_;
};

}  // namespace ostend::sketch
