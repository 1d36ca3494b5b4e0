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

  // The parities point into it.
  Marginals(const Marginals&) = delete;
  Marginals& operator=(const Marginals&) = delete;

  /// Indexed by the slots of the holes' values, as the gradient is.
  std::vector<Lanes> logits;

  /// The chances of the holes' values, from the logits.
  void forward();

  /// From those chances, the gradient of the loss with respect to them, in `adjoints`. A softmax
  /// ignores what its adjoints have in common, so the first of a hole with two values is left at 0.
  void pull();

  /// That, and then the gradient for the logits of the loss less `entropy_weight` times the holes'
  /// entropy. It lasts until the next `forward`.
  std::span<Lanes> backward(const Lanes& entropy_weight);

  /// By slot. Whoever sets a hole's chances has to clear its adjoints.
  Lanes* chances() { return values_.data(); }
  Lanes* adjoints() { return adjoints_.data(); }

  float chance(Tape::Slot slot, std::size_t lane) const { return values_[slot].of[lane]; }
  double loss(std::size_t lane) const;

  /// Some steps of the tape, in order.
  struct Sums {
    struct Sum {
      Tape::Slot slot;
      std::uint32_t count;
    };

    std::vector<Sum> sums;
    std::vector<Tape::Product> products;
  };

  /// A goal that two holes of two values be equal or differ.
  struct Parity {
    const Lanes* x;
    const Lanes* y;
    Lanes* x_adjoint;
    Lanes* y_adjoint;
  };

 private:
  const Tape& tape_;
  float example_weight_;
  Guard& guard_;
  Sums inner_;
  Sums last_;  ///< Those that only one goal reads, whose chance is used up as it is made.
  std::vector<Parity> equal_;  ///< These two are taken out of `last_`.
  std::vector<Parity> differing_;
  std::vector<Tape::Goal> other_goals_;
  std::vector<Tape::Slot> folded_;  ///< The holes of two values whose first adjoint is added to.
  std::vector<Lanes> values_;
  std::vector<Lanes> adjoints_;
};

}  // namespace ostend::sketch
