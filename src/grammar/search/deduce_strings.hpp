#pragma once

#include "grammar/search/deducer.hpp"

namespace ostend::grammar {

/// Offers the attempt what it finds under a rule that slices, searches, joins or rewrites strings.
/// Those have too many inverse images to list, so the inputs guide the choice.
void deduce_strings(Deducer& deducer, Attempt& attempt, RuleId rule);

}  // namespace ostend::grammar
