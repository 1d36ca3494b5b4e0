#pragma once

#include <optional>

#include "tokens/domains/plain_string.hpp"

namespace ostend::tokens {

/// The example without the middle of each long stretch that its goal drops or keeps whole. A
/// program sees one character at a time and has no counter, so one that fits the short example is
/// likely to fit the long one. `detail` runs of each class of character stay at each end of a
/// stretch. Nothing if the goal is in too many pieces.
std::optional<PlainString> abridge(const PlainString& example, std::size_t detail);

}  // namespace ostend::tokens
