#pragma once

#include <string>
#include <vector>

#include "core/budget.hpp"
#include "grammar/specification/problem.hpp"

namespace ostend::grammar {

struct Answer {
  Outcome outcome;
  Term term;  ///< The best so far, unless the status is `solved` or `tested`. It may be null.
  Score score;
  bool smallest = false;
  std::vector<std::string> notes;
};

/// Searches on a few cases, checks all, and adds those that fail; then asks for a proof, and adds
/// its counterexample (Solar-Lezama's CEGIS).
Answer synthesize(Problem problem, Budget& budget);

}  // namespace ostend::grammar
