#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/guard.hpp"

namespace ostend::sketch {

/// The number of a wire; its negative is the wire's complement.
using Literal = std::int32_t;
inline constexpr Literal truth = 1;

/// A product. Unless `value` is truth, `guard` excludes the other guards of its sum.
struct Term {
  Literal guard;
  Literal value = truth;

  auto operator<=>(const Term&) const = default;
};

/// Sums of products over free wires, with equal sums shared. They are read as AND and OR by the SAT
/// solver and by the chains, and as arithmetic on probabilities by gradient descent.
class Circuit {
 public:
  explicit Circuit(Guard& guard) : guard_(guard) {}

  /// Wires are numbered from 1 to this, each after those that it reads.
  Literal last_wire() const { return static_cast<Literal>(ends_.size()) - 1; }

  Literal free_wire();
  Literal sum(std::span<Term> terms);

  /// None for a free wire.
  std::span<const Term> terms(Literal wire) const {
    return std::span(terms_).subspan(ends_[wire - 1], ends_[wire] - ends_[wire - 1]);
  }

  /// The wires that the roots depend on, in order, less those that are `seen`. Marks them as seen.
  std::vector<Literal> cone(std::span<const Literal> roots, std::vector<bool>& seen) const;

 private:
  Guard& guard_;
  std::vector<Term> terms_;
  std::vector<std::uint32_t> ends_{0, 0};
  absl::flat_hash_map<std::size_t, Literal> by_hash_;
};

}  // namespace ostend::sketch
