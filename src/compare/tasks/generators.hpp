// Tasks that need no files: "robot:4,8" is ten tasks of each size, and "robot:4,8:50" fifty.
#pragma once

#include <string>
#include <vector>

#include "compare/tasks/benchmark.hpp"

namespace ostend::comparing {

bool names_generator(const std::string& request);

/// A task depends on its generator, its size and its number alone. Throws an Error.
std::vector<Source> generate(const std::string& request);

}  // namespace ostend::comparing
