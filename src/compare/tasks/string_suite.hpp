// A model-written suite for the string domain: every output is its input with characters dropped or
// their case changed.
#pragma once

#include <cstddef>

#include "ostend/task.hpp"

namespace ostend::comparing {

inline constexpr std::size_t string_suite_size = 24;

/// The first `count` examples of a task. Past the suite's size, its tasks recur with other
/// examples.
StringExamples string_suite_task(std::size_t number, std::size_t count);

}  // namespace ostend::comparing
