// The inverses that Booleans and bit-vectors share.
#pragma once

#include "grammar/language/operator.hpp"

namespace ostend::grammar {

inline bool undo_not(const Operator&, unsigned, Word, Want& want) {
  want.value ^= want.care;
  return true;
}

inline bool undo_xor(const Operator&, unsigned, Word other, Want& want) {
  want.value ^= other & want.care;
  return true;
}

inline bool undo_and(const Operator&, unsigned, Word other, Want& want) {
  want.care &= other;
  return (want.value & ~other) == 0;
}

inline bool undo_or(const Operator&, unsigned, Word other, Want& want) {
  const bool possible = (other & want.care & ~want.value) == 0;
  want.care &= ~other;
  want.value &= ~other;
  return possible;
}

}  // namespace ostend::grammar
