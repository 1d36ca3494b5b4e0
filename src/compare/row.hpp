// One run, as a line of results.jsonl.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/error.hpp"
#include "ostend/outcome.hpp"

namespace ostend::comparing {

/// Options by name, each value in the one spelling that `canonical` gives.
using Settings = std::map<std::string, std::string>;

/// Throws an Error if the option does not take the value.
std::string canonical(const std::string& option, const std::string& value);

/// One way to attack a task.
struct Variant {
  std::string search;
  std::string cost_function;  ///< Empty for text and sketches, which have only one.
  Settings settings;

  auto operator<=>(const Variant&) const = default;
};

/// Grids, with a character a cell and a line a row. `end` is left empty if it is the goal.
struct Pictures {
  std::string start;
  std::string goal;
  std::string end;
};

/// What a program made of one example: the first that it gets wrong, or else the first.
struct Sample {
  std::string input;
  std::string output;
  bool right = false;
};

struct Row {
  std::string build;
  std::string sweep;  ///< A digest of the settings that all rows of a result must share.
  std::size_t planned = 0;
  std::string study;
  std::string experiment;

  std::string task;
  std::string digest;  ///< Of the task's content.
  std::string domain;
  std::optional<std::size_t> size;

  Variant variant;
  std::uint64_t seed = 0;

  std::string status;  ///< The name of a Status, or "error".
  std::string stop;
  std::string error;
  std::optional<Score> train;
  std::optional<Score> test;
  std::optional<std::string> program;
  std::optional<std::size_t> program_size;
  std::optional<double> cost;
  std::uint64_t evaluations = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  std::vector<Progress> history;

  Pictures pictures;
  std::optional<Sample> example;
  std::optional<std::uint64_t> conflicts;
  std::optional<Score> restarts;
  std::vector<double> marginals;  ///< Where gradient descent stuck, if every Param is a bit.

  bool solved() const { return status == "solved"; }
  bool failed() const { return status == "error"; }

  /// The share of the test examples that the program gets right, if there are any.
  std::optional<double> accuracy() const;

  /// The same for two rows if they record the same run.
  std::uint64_t key() const;

  /// Takes over the outcome, with its history thinned to the limit.
  void take(const Outcome& outcome);
};

/// With its line break.
std::string to_line(const Row& row);

/// Reads a line of any format version so far.
Row parse_row(std::string_view line, const Place& place);

/// At most `bytes` of the text, ending in an ellipsis if that is not all.
std::string abridged(std::string_view text, std::size_t bytes);

}  // namespace ostend::comparing
