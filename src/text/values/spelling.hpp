#pragma once

#include <string_view>

namespace ostend::text {

/// Whether a spreadsheet may have saved a typed date, time or number as that other text.
bool respells(std::string_view saved, std::string_view typed);

}  // namespace ostend::text
