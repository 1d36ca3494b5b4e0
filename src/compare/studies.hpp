#pragma once

#include <map>
#include <string>
#include <vector>

namespace ostend::comparing {

/// Options by name, each with the values to sweep.
using Axes = std::map<std::string, std::vector<std::string>>;

/// A sweep within a study. Those that share a title are drawn together.
struct Experiment {
  std::string title;
  std::vector<std::string> tasks;
  std::vector<std::string> searches;
  std::vector<std::string> costs;
  Axes settings;
  std::size_t seeds = 1;
};

/// Throws an Error for an unknown name.
std::vector<Experiment> study_named(const std::string& name);

}  // namespace ostend::comparing
