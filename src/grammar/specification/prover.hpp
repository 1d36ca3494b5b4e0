// Asks Z3 whether an answer meets its constraints for all values of their variables.
//
// Z3 runs as a process of its own. So it costs nothing until it is needed, and it can be stopped at
// the time limit, which its own timer does not always keep.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/budget.hpp"
#include "grammar/language/term.hpp"

namespace ostend::grammar {

struct Claim {
  const Signature& function;
  const Term& answer;
  std::span<const Variable> variables;
  std::span<const Term> constraints;
};

/// With neither a point nor an obstacle, the claim is proved.
struct Refutation {
  std::optional<std::vector<Word>> point;  ///< A value for each variable.
  std::string obstacle;
};

Refutation refute(const Claim& claim, double seconds, const Budget& budget, Arena& texts);

}  // namespace ostend::grammar
