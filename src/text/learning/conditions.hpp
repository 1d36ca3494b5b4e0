#pragma once

#include <vector>

#include "text/learning/inventor.hpp"

namespace ostend::text {

/// A condition that parts a lesson's examples.
struct Split {
  Condition condition;
  Bits bits;
  Mask holds;
};

/// Tests on the cells and on their simplest parts: the shortest few for each way to part the
/// examples, the shortest first.
std::vector<Split> find_splits(const Lesson& lesson, Inventor& inventor);

/// The shortest pieces of text, for conditions to test and for lookups to take as keys.
std::vector<NodeId> simple_nodes(const Graph& graph);

}  // namespace ostend::text
