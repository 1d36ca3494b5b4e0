#pragma once

#include <string_view>

namespace ostend::text {

/// Whether two texts could be one date, time or number, spelled in two ways.
bool respells(std::string_view one, std::string_view other);

}  // namespace ostend::text
