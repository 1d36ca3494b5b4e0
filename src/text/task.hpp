// What a task has to be like, and what is said about its examples.
#pragma once

#include <string>
#include <vector>

#include "ostend/text.hpp"

namespace ostend::text {

/// Throws an Error for a task that is malformed or past a limit.
void check(const TextTask& task, const Survey& rows);

std::vector<std::string> notes_on(const LearnedRule& learned, const TextTask& task);

}  // namespace ostend::text
