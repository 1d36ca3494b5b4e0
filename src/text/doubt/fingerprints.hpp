// Some steps draw on the data of ICU or iso-codes, which differs from release to release. A saved
// rule keeps a digest of the part that each such step uses, so that it never gives other values
// on another machine without a word.
#pragma once

#include <map>
#include <string>

#include "text/language/program.hpp"

namespace ostend::text {

/// By the notation of each step that draws on such data. Most programs have none.
std::map<std::string, std::string> fingerprints(const DecisionList& program);

/// "ICU 72.1 with time zones 2022e".
std::string data_release();

}  // namespace ostend::text
