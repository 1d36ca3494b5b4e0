// Traits: the ways in which a text can be unlike the examples. None holds the text itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ostend/text.hpp"
#include "text/language/interpreter.hpp"

namespace ostend::text {

enum class Trait : std::uint8_t {
  // These follow from the shapes of a text and of its cell. Ranking uses those before `sign`.
  before,
  after,
  far_before,
  far_after,
  first,
  last,
  kinds,
  symbols,
  words,
  length,
  decimals,
  sign,
  landmarks,
  skeleton,
  cell_kinds,
  signs,
  repeated_signs,
  capitals,
  last_word_case,
  outline,
  digit_runs,
  spacing,
  alphabet,
  width,
  size,
  separated,

  // These take the text itself.
  blank,
  missing,
  reading,
  century,
  value,
  wording,
  first_word,
  last_word,
  surroundings,
  unit,
  unread,
  neighbours,
  leading_digit,
  small_number,
  quintile,
  range,
  season,
};

inline constexpr std::size_t ranking_traits = static_cast<std::size_t>(Trait::sign);
inline constexpr std::size_t shape_traits = static_cast<std::size_t>(Trait::blank);

/// What a trait is taken of: a set of the flags below.
using Foci = std::uint8_t;

namespace focus {
inline constexpr Foci piece = 1;  ///< What a piece of the rule gives, and where it found it.
inline constexpr Foci cell = 2;   ///< A cell that the rule reads.
inline constexpr Foci other = 4;  ///< A cell that it does not.
inline constexpr Foci result = 8;
}  // namespace focus

struct TraitInfo {
  enum class Values : std::uint8_t {
    flags,   ///< A set; each member is new until an example has it.
    count,   ///< One flag. If the examples differ in it, it may be anything.
    labels,  ///< A hash.
  };

  std::string_view name;  ///< As saved rules and fitted weights have it.
  Foci foci;
  Values values;
  std::string_view novelty;  ///< Ends the sentence "The cell ...".
  Doubt doubt = Doubt::unfamiliar;
};

/// In the order of `Trait`.
std::span<const TraitInfo> traits();

inline const TraitInfo& info(Trait trait) { return traits()[static_cast<std::size_t>(trait)]; }
inline bool follows_shape(Trait trait) { return static_cast<std::size_t>(trait) < shape_traits; }
std::optional<Trait> find_trait(std::string_view name);

using ShapeTraits = std::array<std::uint64_t, shape_traits>;

/// Sets only the traits that ranking uses.
ShapeTraits ranking_traits_of(const Trace& trace);
ShapeTraits shape_traits_of(const Trace& trace);

/// A trait that does not follow the shape. `deciles` are those of the numbers that it is taken of.
std::uint64_t text_trait_of(Trait trait, const Trace& trace, std::span<const double> deciles);

/// Whether such a trait has the same value on all texts of this one's exact shape, with the same
/// notes: a text without letters has no words to differ in.
bool shape_decides(Trait trait, std::string_view text);

inline bool is_of_number(Trait trait) {
  return trait >= Trait::small_number && trait <= Trait::range;
}

/// Texts in one zone agree in all such traits.
unsigned zone_of(std::string_view text, std::span<const double> deciles);

/// The number that `quintile` and `range` go by.
std::optional<double> number_in(std::string_view text);

/// The word after the last number that a piece picks, folded. A time's "pm" is part of the time.
std::string unit_of(const Trace& trace);

/// A cell or a result as a trace.
inline Trace whole(std::string_view text, Notes notes = 0) { return {text, text, text, notes}; }

/// Whether the text is such as people put where there is no value: "n/a", "-", "unknown".
bool marks_missing(std::string_view text);

}  // namespace ostend::text
