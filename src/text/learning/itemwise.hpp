#pragma once

#include <vector>

#include "text/learning/candidate.hpp"

namespace ostend::text {

/// If each output is a list with an item for each item of a list in one column, learns a rule for
/// the items as a task of its own, and gives the programs that apply it to all of them.
std::vector<Candidate> learn_itemwise(const Specification& spec);

}  // namespace ostend::text
