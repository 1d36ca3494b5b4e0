#pragma once

#include <memory>
#include <string>

#include "command.hpp"

namespace ostend::cli {

std::unique_ptr<Command> learn_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> solve_command();
std::unique_ptr<Command> fill_command();
std::unique_ptr<Command> open_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> options_command();

}  // namespace ostend::cli
