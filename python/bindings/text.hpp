#pragma once

#include "bindings.hpp"
#include "ostend/text.hpp"

namespace ostend::python {

/// A rule with a runner for single rows, which the GIL keeps to one thread at a time.
struct BoundRule {
  explicit BoundRule(Rule learned) : rule(std::move(learned)), runner(rule) {}

  Rule rule;
  RuleRunner runner;
};

}  // namespace ostend::python
