// The other two sources of doubt: variation in the table that no example has tested, and
// regularities of the examples' results that a row may break.
#pragma once

#include "text/assessment/audit.hpp"
#include "text/assessment/circumstances.hpp"

namespace ostend::text {

/// Sets the model's doubt of each branch. The first `overrides` branches hold one answer each.
void set_watches(Model& model, std::size_t overrides, const Evidence& evidence,
                 const Features& circumstances, Audit* audit);

/// For a model without a program: watches that tell which rows are least like the examples.
void watch_every_column(Model& model, const Evidence& evidence);

}  // namespace ostend::text
