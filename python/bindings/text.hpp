#pragma once

#include "bindings.hpp"
#include "ostend/text.hpp"

namespace ostend::python {

/// A rule with a runner for single rows, which the GIL keeps to one thread at a time.
struct BoundRule {
  explicit BoundRule(Rule learned) : rule(std::move(learned)), runner(rule) {}

  Cells checked(Cells cells) const {
    if (cells.size() != rule.columns().size()) throw Error("the rule takes a cell for each column");
    return cells;
  }

  Rule rule;
  RuleRunner runner;
};

}  // namespace ostend::python
