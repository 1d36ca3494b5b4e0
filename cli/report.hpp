#pragma once

#include <string>

#include "ostend/compare.hpp"

namespace ostend::cli {

/// Writes the page, and shows the errors and the summary. `compare` ends so too.
void present(const Results& results, const std::string& page, bool as_json);

}  // namespace ostend::cli
