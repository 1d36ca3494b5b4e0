// Description lengths, in bits: the one measure by which rules are ranked. A part costs about
// -log2 of the chance that someone wants it, so the shortest rule that fits is the likeliest.
#pragma once

#include <cstddef>
#include <string_view>

#include "text/language/program.hpp"

namespace ostend::text {

using Bits = float;

/// Choosing one of `count` things that are as likely as each other.
Bits choice_bits(std::size_t count);

/// Spelling out text that comes from nowhere.
Bits literal_bits(std::string_view text);

Bits bits(const Pattern& pattern);
Bits bits(const Layout& layout);
Bits bits(const Step& step);

/// The steps alone, without the choice of a column.
Bits bits(const Steps& steps);

}  // namespace ostend::text
