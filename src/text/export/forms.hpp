// Regular expressions that describe some texts, from coarse to fine.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "text/export/regex.hpp"

namespace ostend::text {

enum class Detail : std::uint8_t {
  alphabet,    ///< Which kinds of character there are.
  fields,      ///< The order of signs such as commas and slashes, with anything else between them.
  separators,  ///< The same, and the alphabets between them.
  signs,       ///< The same for all signs.
  words,       ///< And spaces.
  kinds,       ///< Runs of capitals, small letters and digits.
  lengths,     ///< How long they are.
  units,       ///< The short words after numbers.
};

/// What texts that are alike in that detail have in common. With a `window`, only that many runs
/// at the start count, or at the end if it is negative.
std::string outline_of(std::string_view text, Detail detail, int window = 0);

/// What all those texts match. Nothing if they have more than `most` outlines.
std::optional<core::Regex> form_of(std::span<const std::string> texts, Detail detail,
                                   std::size_t most, int window = 0, bool of_numbers = false);

/// Those characters, and the other letters and digits of their kinds and scripts.
core::Chars alphabet_like(const core::Chars& chars);

}  // namespace ostend::text
