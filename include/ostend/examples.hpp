// Examples from files of any kind.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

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
};

/// Examples of the text domain, with the line of each.
struct TextExamples {
  TextTask task;
  std::string file;
  std::vector<std::size_t> lines;
};

using Examples = std::variant<std::unique_ptr<Task>, TextExamples>;

/// Whether a file is named .pl or starts as facts do. It takes nothing out of a pipe.
bool holds_facts(const std::string& path);

/// Reads facts or a table; "-" is standard input. Every row of a table is an example.
Examples read_examples(const std::string& path, const ExampleSettings& settings = {});

/// How many of the examples the rule's best guess meets. It finds its columns by name.
Score score(const Rule& rule, const TextTask& task);

/// A line for each example that was taken for a typo, and for the one that is in the way.
std::vector<std::string> notes_on(const LearnedRule& learned, const TextTask& task,
                                  const std::function<std::string(std::size_t)>& name_of);

}  // namespace ostend
