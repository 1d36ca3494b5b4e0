// The steps worth trying on the text of one lesson, with arguments taken from its examples.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "text/language/description.hpp"
#include "text/language/operators.hpp"
#include "text/learning/lesson.hpp"

namespace ostend::text {

/// One or a few steps that invention takes at once.
struct Move {
  Move(Steps chain) : steps(std::move(chain)), bits(text::bits(steps)) {}
  Move(Step step) : Move(Steps{share(std::move(step))}) {}

  Steps steps;
  Bits bits;
};

struct Menu {
  /// Moves that are tried together. They are sorted by pattern, so that one scan serves many.
  struct Shelf {
    static constexpr std::size_t no_pattern = npos;

    std::vector<Move> moves;
    std::vector<std::size_t> patterns;  ///< For each move, the index of the one that it looks for.
  };
  enum Kind : std::size_t { picks, rewrites, spreads, tests };

  explicit Menu(const Lesson& lesson);

  std::vector<Pattern> patterns;
  std::array<Shelf, 4> shelves;
  std::vector<Move> finishes;  ///< Changes of case and spelling, for the last step of a piece.
  std::vector<Move> number_readers;
  std::vector<Move> date_readers;
};

/// Patterns that may mark what the outputs copy: classes, punctuation, recurring words, and the
/// sequences that stand around the copies. The cheapest come first.
std::vector<Pattern> landmarks(const Lesson& lesson);

/// What the lesson adds to the bits of a pattern, or takes from them. A word that most rows have is
/// a label, and as good a landmark as punctuation; one that a single example has is chance.
Bits rarity(const Pattern& pattern, const Lesson& lesson);

/// The replacements and paddings that a comparison of each output with its inputs suggests.
std::vector<Steps> edits(const Lesson& lesson);

}  // namespace ostend::text
