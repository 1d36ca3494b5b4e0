#pragma once

#include <vector>

#include "text/learning/enumerator.hpp"

namespace ostend::text {

/// A condition that parts a specification's examples.
struct Split {
  Condition condition;
  Bits bits;
  Mask holds;
};

/// What a clause costs beyond its steps, for how ill its kind of test suits its column.
void charge_fit(const Clause& clause, const Specification& spec, Bill& bill);

/// Tests on the cells and on their simplest parts: the shortest few for each way to part the
/// examples, the shortest first.
std::vector<Split> find_splits(const Specification& spec, Enumerator& enumerator);

}  // namespace ostend::text
