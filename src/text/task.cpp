#include "text/task.hpp"

#include <fmt/core.h>

#include <set>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"
#include "text/doubt/statistics.hpp"
#include "text/language/limits.hpp"
#include "text/references.hpp"

namespace ostend {

std::string TextTask::name_of(std::size_t example) const {
  const TextExample& named = examples[example];
  if (!named.origin.empty()) return named.origin;
  return named.line > 0 ? Place{file, named.line}.text() : fmt::format("example {}", example + 1);
}

void text::check(const TextTask& task, const Survey& rows) {
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) throw Error({task.file}, cause);
  };
  const std::size_t columns = task.columns.size();
  require(!task.examples.empty(), "there are no examples to learn from");
  require(columns > 0, "there is no input column to learn from");
  require(columns <= limits::columns, past_limit("the task", limits::columns, "input column"));
  std::set<std::string_view> names;
  for (const std::string& name : task.columns) {
    require(names.insert(name).second, "two columns are named " + quote(name));
    require(is_utf8(name), fmt::format("the name {} is not UTF-8", quote(name)));
  }
  require(is_utf8(task.target), "the name of the column to fill is not UTF-8");
  check(task.references);
  const std::size_t surveyed = rows.statistics().columns();
  require(surveyed == 0 || surveyed == columns,
          fmt::format("the survey has {}, and the task {}", counted(surveyed, "column"), columns));

  for (std::size_t index = 0; index < task.examples.size(); ++index) {
    const TextExample& example = task.examples[index];
    if (example.inputs.size() != columns) {
      throw Error(fmt::format("{} has {} for {}", task.name_of(index),
                              counted(example.inputs.size(), "input"), counted(columns, "column")));
    }
    if (example.output.size() > limits::example_cell) {
      throw Error({task.name_of(index)}, past_limit("its output", limits::example_cell, "byte"));
    }
  }
}

std::vector<std::string> text::notes_on(const LearnedRule& learned, const TextTask& task) {
  std::vector<std::string> notes;
  notes.reserve(learned.disagreements.size() + 1);
  for (const auto& [example, implied, typo, slip] : learned.disagreements) {
    notes.push_back(fmt::format("{}: {} {} {}", task.name_of(example),
                                quote(task.examples[example].output),
                                slip && typo ? "looks mistyped; the others imply"
                                             : "is a mistake or a case of its own; the rule gives",
                                implied ? quote(*implied) : "no result"));
  }
  if (const auto& obstacle = learned.obstacle) {
    const bool of_all = obstacle->kind == Obstacle::Kind::too_few;
    notes.push_back((of_all ? "" : task.name_of(obstacle->example) + ": ") + obstacle->reason);
    if (obstacle->contradicts) {
      notes.back() += fmt::format(" (see {})", task.name_of(*obstacle->contradicts));
    }
  }
  return notes;
}

}  // namespace ostend
