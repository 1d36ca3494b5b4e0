#pragma once

#include "core/budget.hpp"
#include "grammar/language/sygus.hpp"
#include "grammar/specification/problem.hpp"

namespace ostend::grammar {

/// Makes a case of each constraint without variables, and cases of the others on random values.
/// Throws an Error for constraints that are not supported. The problem needs the budget to last.
Problem problem_of(const SygusFile& file, const Budget& budget, Guard& guard);

}  // namespace ostend::grammar
