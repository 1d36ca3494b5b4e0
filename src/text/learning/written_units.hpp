// The units that a specification's text names, and the mixed units in which its outputs are
// written.
#pragma once

#include <string_view>
#include <vector>

#include "text/learning/specification.hpp"
#include "text/values/mixed_units.hpp"

namespace ostend::text {

/// The amounts from the text's first digit on, as long as what follows each may be a unit. Needs
/// no table of units.
std::vector<LabelledAmount> amounts_with_labels(std::string_view text);

/// The units that may be meant after the text's first amount.
std::vector<const Unit*> units_named(std::string_view text);

/// The formats of several units that the outputs suggest.
std::vector<MixedFormat> written_mixed_formats(const Specification& spec);

}  // namespace ostend::text
