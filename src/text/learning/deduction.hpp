// For steps that are read off the outputs, as there are far too many formats to try them all.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "text/language/operators.hpp"

namespace ostend::text {

/// One for each of a specification's examples.
using Values = std::span<const std::optional<Value>>;

/// Steps are deduced from this many examples, and then tried on all.
inline constexpr std::size_t most_seeds = 6;

/// Adds those of the steps that are not there already.
void add_distinct(std::vector<Steps>& known, std::vector<Steps> fresh);

/// The values after the steps, which need no cells.
std::vector<std::optional<Value>> after(const Steps& steps, Values values);

}  // namespace ostend::text
