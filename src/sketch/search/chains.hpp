#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sketch/circuit/tape.hpp"
#include "sketch/search/verifier.hpp"

namespace ostend::sketch {

/// 512 Metropolis chains at a ladder of temperatures, one to each bit of a vector. One pass over
/// the circuit scores a move of every chain. All chains draw the same move, which is to turn some
/// holes by some amounts; as they stand in different places, it leads each somewhere else.
class Chains {
 public:
  static constexpr std::size_t words = 8;
  static constexpr std::size_t count = 64 * words;

  /// A bit for each chain.
  struct alignas(64) Bits {
    using Vector = std::uint64_t __attribute__((vector_size(8 * words)));
    Vector of{};
  };

  /// A number for each chain, from its lowest bit on.
  using Counters = std::vector<Bits>;

  Chains(Verifier& verifier, std::size_t memory);

  /// Some moves of every chain.
  Verdict advance();

 private:
  /// A slot of a hole, and what it held before the move.
  struct Undo {
    Bits bits;
    Tape::Slot slot;
  };

  void add_example(const Example& example);
  void take_sample(std::size_t size);
  void compile();
  void scatter();
  void move();
  void turn(std::size_t hole);
  void look_at_best();
  Candidate candidate_of(std::size_t chain) const;

  Verifier& verifier_;
  Random& random_;
  Guard guard_;
  Encoder encoder_;
  std::vector<Encoder::Goal> goals_;
  Tape tape_;
  std::size_t tape_bytes_ = 0;
  std::vector<std::uint32_t> open_holes_;  ///< Those that have a choice, and that the tape reads.
  std::array<double, words> temperatures_{};
  double more_;
  std::size_t sampled_ = 0;  ///< The size of the last sample of examples.
  std::size_t moves_ = 0;    ///< Since that was taken.

  std::vector<Bits> slots_;
  std::vector<Undo> undo_;
  Counters costs_;
  Counters proposed_;
  Counters bounds_;
  std::size_t lowest_ = 0;  ///< The lowest cost that the verifier has seen.
};

}  // namespace ostend::sketch
