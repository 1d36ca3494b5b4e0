#pragma once

#include <string>
#include <vector>

#include "compare/tasks/benchmark.hpp"
#include "ostend/compare.hpp"

namespace ostend::comparing {

/// The tasks that files, folders and generators stand for, each once and in a fixed order. It reads
/// none of them. Throws an Error for a request that yields none.
std::vector<Source> discover(const std::vector<std::string>& requests, const Sweep& sweep);

}  // namespace ostend::comparing
