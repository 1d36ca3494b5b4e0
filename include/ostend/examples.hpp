// Examples from files of any kind.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ostend/expression.hpp"
#include "ostend/reference.hpp"
#include "ostend/table.hpp"
#include "ostend/task.hpp"
#include "ostend/text.hpp"

namespace ostend {

struct ExampleSettings {
  /// "robot", "pixel", "string" or "text". If empty, facts tell their own and a table is text.
  std::string domain;
  TableFormat format;
  std::string column;             ///< A table's output; else the one named "output", else the last.
  std::vector<std::string> from;  ///< A table's inputs; all other columns if empty.
  References references;          ///< In which a rule may look values up.
};

using Examples = std::variant<std::unique_ptr<Task>, TextTask>;

/// Whether a file is named .pl or starts as facts do. It takes nothing out of a pipe.
bool holds_facts(const std::string& path);

/// Reads facts or a table; "-" is standard input. Every row of a table is an example.
Examples read_examples(const std::string& path, const ExampleSettings& settings = {});

/// The examples of a table with one input column, for the string domain.
std::unique_ptr<Task> as_string_task(const TextTask& table);

/// How many of the examples the rule's best guess meets. It finds its columns by name.
Score score(const Rule& rule, const TextTask& task);

/// What came of learning in a domain that the file chose.
struct LearnedFromFile {
  Outcome outcome;

  /// The best so far, unless the status is `solved`. Nothing if a limit came before any.
  std::optional<std::variant<Program, Rule, Expression>> program;
  double cost = 0;
  Score train;
  std::optional<Score> test;
  std::vector<std::string> notes;
  bool smallest = false;  ///< Whether an expression is proved to be a smallest one.
};

/// Learns from the facts, table or SyGuS file at `path`, and scores the program on those at
/// `test_path`, if any. The limits of the options cover reading too, but no wait for input.
LearnedFromFile learn_from_file(const std::string& path, const ExampleSettings& settings = {},
                                const Options& options = {}, const std::string& test_path = "");

}  // namespace ostend
