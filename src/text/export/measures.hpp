// Amounts with units in the core.
#pragma once

#include "text/export/lowering.hpp"
#include "text/values/rational.hpp"

namespace ostend::text {

/// For a step that adds up the numbers in a text, each times the unit beside it.
void lower_sum_of_units(const Step& step, Lowered& value, Lowering& lowering);

// These have the digits that ostend keeps of a fraction.
core::Expr linear(const core::Expr& amount, Rational factor, Rational term);

/// The factor divided by the amount, which is not zero.
core::Expr reciprocal_of(const core::Expr& amount, Rational factor);

}  // namespace ostend::text
