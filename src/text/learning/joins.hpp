#pragma once

#include "text/learning/specification.hpp"

namespace ostend::text {

/// Finds the cells, or simple parts of them, that are keys of the task's reference tables. What
/// those rows hold becomes the specification's `fetched` pieces, which are then worked on as cells
/// are.
void join_references(const TextTask& task, Specification& spec);

}  // namespace ostend::text
