// The dates and times in a specification's outputs, and the layouts in which they are written.
#pragma once

#include <vector>

#include "text/learning/deduction.hpp"
#include "text/learning/specification.hpp"

namespace ostend::text {

/// Dates are looked for in so many bytes of an output.
inline constexpr std::size_t longest_dated_output = 120;

/// The layouts in which some of the outputs show their moments.
std::vector<Layout> written_layouts(const Specification& spec, Values moments,
                                    const Language& language);

/// The languages, other than English, whose names of months or days are in the specification's
/// text.
std::vector<const Language*> languages_of(const Specification& spec);

}  // namespace ostend::text
