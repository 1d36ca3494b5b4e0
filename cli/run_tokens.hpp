#pragma once

#include <string>

#include "command.hpp"
#include "ostend/task.hpp"

namespace ostend::cli {

struct TokenOutput {
  std::string path;  ///< Empty for standard output.
  bool trace = false;
  bool json = false;
};

/// Writes a line for each input: the state in which the program ends, or nothing if it fails.
Exit run_tokens(const Program& program, const Task& task, const TokenOutput& output);

}  // namespace ostend::cli
