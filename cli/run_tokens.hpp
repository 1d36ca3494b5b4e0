#pragma once

#include <memory>
#include <string>

#include "command.hpp"
#include "ostend/fill.hpp"
#include "ostend/task.hpp"

namespace ostend::cli {

struct TokenOutput {
  std::string path;  ///< Empty for standard output.
  bool trace = false;
  bool json = false;
};

/// Writes a line for each input: the state in which the program ends, or nothing if it fails.
Exit run_tokens(const Program& program, const Task& task, const TokenOutput& output);

/// The inputs that a string program would take from a table or from lines.
std::unique_ptr<Task> read_strings(const FillSettings& settings);

}  // namespace ostend::cli
