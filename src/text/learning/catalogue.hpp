// The steps worth trying on every text of one specification. The families stock it.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "text/language/cost.hpp"
#include "text/language/operators.hpp"
#include "text/learning/specification.hpp"

namespace ostend::text {

/// One or a few steps that the enumerator takes at once.
struct Move {
  Move(Steps chain) : steps(std::move(chain)), bits(text::bits(steps)) {}
  Move(StepPtr step) : Move(Steps{std::move(step)}) {}

  Steps steps;
  Bits bits;
};

/// A pattern that the specification's cells have.
struct Landmark {
  Pattern pattern;
  int matches = 0;  ///< The most in any one cell.
  Bits rarity = 0;

  bool is_single() const { return pattern.atoms.size() == 1; }
  bool is_literal() const { return is_single() && pattern.atoms[0].type == nullptr; }

  /// Whether it is the sort of thing that stands between the parts of a text.
  bool parts() const;
};

/// Moves that are tried together.
enum class Section : std::uint8_t { picks, rewrites, spreads, tests };

class Catalogue {
 public:
  struct Entry : Move {
    const Landmark* landmark;  ///< Entries for one landmark stand together, and share a scan.
  };

  explicit Catalogue(const Specification& spec);

  /// The cheapest come first.
  const std::vector<Landmark>& landmarks() const { return landmarks_; }

  void add(Section section, Move move, const Landmark* landmark = nullptr);
  const std::vector<Entry>& operator[](Section section) const {
    return sections_[static_cast<std::size_t>(section)];
  }

  /// Changes of case and spelling, for the last step of a piece.
  std::vector<Move> finishes;

 private:
  const Specification& spec_;
  std::vector<Landmark> landmarks_;
  std::array<std::vector<Entry>, 4> sections_;
};

}  // namespace ostend::text
