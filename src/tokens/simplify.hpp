#pragma once

#include <vector>

#include "core/budget.hpp"
#include "ostend/detail/machine.hpp"
#include "search/candidate.hpp"

namespace ostend::tokens {

/// The cost of a whole program; infinite if it fails on an example.
search::Cost cost_of(Code code, const detail::Machine& machine);

/// Takes out every token that the cost can do without, at any depth: it is those that fail on new
/// inputs. An If or a loop may also give way to its body.
void simplify(std::vector<Token>& tokens, const detail::Machine& machine, const Budget& budget);

}  // namespace ostend::tokens
