#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sketch/circuit/encoder.hpp"

namespace ostend::sketch {

/// The part of a circuit that some examples need, as straight-line code over an array of slots.
/// The slots are zero, one, each value of each hole, and then the result of each step.
struct Tape {
  using Slot = std::uint32_t;
  static constexpr Slot zero = 0;
  static constexpr Slot one = 1;

  struct Product {
    Slot left;
    Slot right;
  };
  struct Goal {
    Slot met;
    Slot total;
  };

  /// The first slot of each hole, and then that of the first step.
  std::vector<Slot> hole_starts;

  /// For each step, how many products it sums. With none, it is the complement of the slot before.
  std::vector<std::uint32_t> steps;
  std::vector<Product> products;
  std::vector<Goal> goals;
  std::size_t examples = 1;  ///< What a loss is averaged over.

  Slot first_step() const { return hole_starts.back(); }
  std::size_t slots() const { return first_step() + steps.size(); }
  std::size_t holes() const { return hole_starts.size() - 1; }
  std::size_t size_of(std::size_t hole) const { return hole_starts[hole + 1] - hole_starts[hole]; }
  std::size_t bytes() const {
    return 2 * (products.size() + goals.size() + slots()) * sizeof(Product);
  }
};

Tape record_tape(const Encoder& encoder, std::span<const Encoder::Goal> goals, Guard& guard);

}  // namespace ostend::sketch
