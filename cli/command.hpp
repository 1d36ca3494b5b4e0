// What a command says about its arguments. main.cpp alone hands that to the argument parser, whose
// header is slow to compile.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "ostend/options.hpp"

namespace ostend::cli {

enum class Exit { done = 0, unfinished = 1, error = 2, interrupted = 130 };

using Pairs = std::vector<std::pair<std::string, std::string>>;

struct Argument {
  /// "-o,--output" for an option. Without dashes it is positional, and "[NAME]" may be left out.
  std::string name;
  std::string value;  ///< What the help calls its value, such as "FILE".
  std::string help;
  std::variant<bool*, std::string*, std::optional<std::size_t>*, std::vector<std::string>*, Pairs*,
               std::function<void(const std::string&)>>
      target;
};

using Arguments = std::vector<Argument>;

class Command {
 public:
  virtual ~Command() = default;

  /// The targets are members of the command, and are filled in before `run`.
  virtual Arguments arguments() = 0;
  virtual Exit run() = 0;
};

/// The arguments of every search, from the option table: `--search`, `--time`, `--set` and so on.
/// The options also get the process's Ctrl-C flag.
void add_search_arguments(Arguments& arguments, Options& options);

/// Splits the "NAME=VALUE" of `--set`.
std::pair<std::string, std::string> split_setting(const std::string& setting);

/// Warns of parameters that belong to another search than the chosen one.
void remark_on_idle_options(const Options& options);

/// Throws an Error if `--save` and the answer would go to one place.
void require_one_answer(const std::string& save, const std::string& output);

Exit exit_for(const Outcome& outcome);

}  // namespace ostend::cli
