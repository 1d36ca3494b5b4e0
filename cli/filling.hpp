#pragma once

#include <functional>
#include <string>

#include "command.hpp"
#include "ostend/fill.hpp"

namespace ostend::cli {

/// What `fill` and `run` share: their arguments about the table, and how they answer.
struct Filling {
  FillSettings settings;
  std::vector<std::string> columns;
  std::vector<std::string> lookups;
  std::string output;
  bool json = false;

  void add_arguments(Arguments& arguments);

  using Work = std::function<std::vector<FillReport>(const FillSettings&, const Options&)>;

  /// Calls `work` with the settings completed, and shows its reports. `program` is the text of a
  /// program that is not a rule.
  Exit perform(const Options& options, const Work& work, const std::string& program = "");
};

/// The count, the reason, a row and its candidates, on a few lines.
std::string describe(const DoubtGroup& group);

}  // namespace ostend::cli
