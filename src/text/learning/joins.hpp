#pragma once

#include "text/learning/lesson.hpp"

namespace ostend::text {

/// Finds the cells, or simple parts of them, that are keys of the task's reference tables. What
/// those rows hold becomes the lesson's `fetched` pieces, which are then worked on as cells are.
void join_references(const TextTask& task, Lesson& lesson);

}  // namespace ostend::text
