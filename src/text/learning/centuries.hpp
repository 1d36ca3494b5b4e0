// Which hundred years a column's years of two digits lie in.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "text/language/program.hpp"
#include "text/learning/specification.hpp"

namespace ostend::text {

/// Each number of four digits in an output that may be a year, after the index of its example.
using WrittenYears = std::vector<std::pair<std::size_t, int>>;

WrittenYears written_years(const Specification& spec);
bool has_two_centuries(const WrittenYears& years);

/// The first year of a century for the piece, which reads moments. It takes in the years that the
/// outputs spell out, and keeps those of the column close together.
int century_for(const Specification& spec, const WrittenYears& years, const Piece& piece);

}  // namespace ostend::text
