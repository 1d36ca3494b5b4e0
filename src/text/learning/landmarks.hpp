#pragma once

#include <vector>

#include "text/language/cost.hpp"
#include "text/learning/specification.hpp"

namespace ostend::text {

/// Patterns that may mark what the outputs copy: classes, punctuation, recurring words, and the
/// sequences that stand around the copies. The cheapest come first.
std::vector<Pattern> find_landmarks(const Specification& spec);

/// What the specification adds to the bits of a pattern, or takes from them. A word that most rows
/// have is a label, and as good a landmark as punctuation; one that a single example has is chance.
Bits rarity(const Pattern& pattern, const Specification& spec);

}  // namespace ostend::text
