#pragma once

#include <string>
#include <utility>
#include <vector>

#include "text/learning/specification.hpp"

namespace ostend::text {

/// Text of the input, and what stands in its place in the output.
using Change = std::pair<std::string, std::string>;

/// The likeliest few changes that take cells to their examples' outputs.
std::vector<Change> likely_changes(const Specification& spec);

}  // namespace ostend::text
