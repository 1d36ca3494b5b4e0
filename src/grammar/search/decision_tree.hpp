#pragma once

#include "grammar/search/deducer.hpp"

namespace ostend::grammar {

/// Covers the rows of the goal with terms that are each right on some, and tells those apart by
/// conditions, as EUSolver does (Alur, Radhakrishna and Udupa, 2017). `branch` is the rule to join
/// them with.
Found decision_tree(Deducer& deducer, const Goal& goal, Scope scope, RuleId branch);

}  // namespace ostend::grammar
