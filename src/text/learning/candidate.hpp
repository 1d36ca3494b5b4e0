#pragma once

#include <optional>
#include <string_view>

#include "text/language/cost.hpp"
#include "text/learning/specification.hpp"

namespace ostend::text {

/// An account of a specification's examples: a program, and the examples that it takes for
/// mistakes.
struct Candidate {
  DecisionList program;
  Bits bits = 0;   ///< Of the program and the mistakes.
  Bits score = 0;  ///< With the surprise on the rows.
  Mask mistakes = 0;
  Bits mistake_bits = 0;

  /// Examples that have a branch to themselves, which merely spells out their output.
  Mask memorised = 0;

  /// A lookup is as long as its outputs, and shows its worth by repeated keys instead.
  bool borne_out = false;
  std::size_t overrides = 0;  ///< Branches at the front, each for one trusted example.

  Bill::Lines terms;  ///< Of the score, if the effort is audited.
};

/// Whether those notes, of a row without a result, mean that a reference table has none for it.
bool is_unlisted(const DecisionList& program, Notes notes);

/// From the first token in which the output differs from the other text to the last.
Span differing_tokens(std::string_view output, std::string_view other);

/// The edits that a slip of the fingers would have made, if `typed` is near enough to be one.
std::optional<std::size_t> slip(std::string_view typed, std::string_view meant);

/// Saying that one of so many examples is a mistake, and what was typed in place of `meant`.
Bits mistake_bits(std::string_view typed, std::optional<std::string_view> meant,
                  std::size_t examples);

}  // namespace ostend::text
