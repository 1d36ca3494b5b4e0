#pragma once

#include "bindings.hpp"
#include "ostend/text.hpp"

namespace ostend::python {

/// A rule with a runner for single rows, which the GIL keeps to one thread at a time.
struct BoundRule {
  explicit BoundRule(Rule learned) : rule(std::move(learned)) {}

  /// Made when it is needed, as a rule may still lack its reference tables.
  RuleRunner& runner() { return runner_ ? *runner_ : runner_.emplace(rule); }

  Rule rule;

 private:
  std::optional<RuleRunner> runner_;
};

/// A program of any kind as Python holds it.
inline nb::object to_object(const Rule& rule) { return nb::cast(BoundRule(rule)); }
inline nb::object to_object(const auto& program) { return nb::cast(program); }

inline nb::object to_object(const std::vector<Rule>& rules) {
  nb::list list;
  for (const Rule& rule : rules) list.append(BoundRule(rule));
  return list;
}

}  // namespace ostend::python
