#pragma once

#include <optional>

#include "text/learning/candidate.hpp"
#include "text/learning/inventor.hpp"

namespace ostend::text {

/// A table from a cell, or a simple part of it, to the output, filled from all the task's examples.
/// Any examples fit some table, so there is one only if keys repeat, among them or in the rows.
/// Its bits count the lesson's keys alone, and are below `limit`.
std::optional<Candidate> find_lookup(const TextTask& task, const Lesson& lesson, Inventor& inventor,
                                     Bits limit);

}  // namespace ostend::text
