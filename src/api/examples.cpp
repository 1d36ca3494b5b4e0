#include "ostend/examples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "fill/columns.hpp"

namespace ostend {

bool holds_facts(const std::string& path) {
  if (path.ends_with(".pl")) return true;
  // Opening a named pipe twice would hang, as its writer is gone after the first close.
  if (std::error_code missing;
      std::filesystem::is_fifo(path, missing) && !path.starts_with("/dev/")) {
    return false;
  }
  const std::string start = File::open(path).peek(4096);
  std::string_view text = start;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with('%')) return text.starts_with("pos(") || text.starts_with("w(");
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
}

Examples read_examples(const std::string& path, const ExampleSettings& settings) {
  const std::string& domain = settings.domain;
  if (!domain.empty() && domain != "text") vocabulary_of(domain);
  if (holds_facts(path) || !(domain.empty() || domain == "text" || domain == "string")) {
    std::unique_ptr<Task> task = read_facts(path);
    if (!domain.empty() && domain != task->vocabulary->domain) {
      throw Error({task->file, task->lines[0]},
                  fmt::format("these facts are of the {} domain, not {}", task->vocabulary->domain,
                              domain));
    }
    return task;
  }

  std::vector<std::string> expected = settings.from;
  expected.push_back(settings.column.empty() ? "output" : settings.column);
  Table table = read_table(path, settings.format, expected);
  const std::string& file = table.header.file;
  if (table.rows.empty()) throw Error({file}, "there are no examples below the header");
  filling::Columns columns =
      filling::columns_of_examples(table.header, settings.column, settings.from);
  if (domain == "string") {
    filling::keep_one_input(columns, table.header);
    StringExamples pairs;
    for (const auto& row : table.rows)
      pairs.emplace_back(row[columns.inputs[0]], row[columns.target]);
    return string_task(pairs, file, std::move(table.lines));
  }

  TextExamples examples{{columns.input_names, columns.target_name}, file, std::move(table.lines)};
  for (std::vector<std::string>& row : table.rows) {
    TextExample& example = examples.task.examples.emplace_back();
    for (const std::size_t column : columns.inputs)
      example.inputs.push_back(std::move(row[column]));
    example.output = std::move(row[columns.target]);
  }
  return examples;
}

Score score(const Rule& rule, const TextTask& task) {
  const Header header{"", 0, task.columns};
  for (const std::string& name : rule.columns_in_notation()) header.require(name);
  std::vector<std::size_t> inputs;
  for (const std::string& name : rule.columns()) {
    inputs.push_back(header.find(name).value_or(filling::Columns::absent));
  }
  RuleRunner runner(rule);
  filling::Picker pick(inputs);
  Score score{0, task.examples.size()};
  for (const TextExample& example : task.examples) {
    const std::vector<std::string_view> cells(example.inputs.begin(), example.inputs.end());
    score.correct += runner.apply(pick(cells)).value.value_or("") == example.output ? 1 : 0;
  }
  return score;
}

std::vector<std::string> notes_on(const LearnedRule& learned, const TextTask& task,
                                  const std::function<std::string(std::size_t)>& name_of) {
  std::vector<std::string> notes;
  for (const auto& [example, implied, typo] : learned.disagreements) {
    if (!typo) continue;
    notes.push_back(fmt::format("{}: {} looks mistyped; the others imply {}", name_of(example),
                                quote(task.examples[example].output),
                                implied ? quote(*implied) : "no result"));
  }
  if (const auto& obstacle = learned.obstacle) {
    notes.push_back(fmt::format("{}: {}", name_of(obstacle->example), obstacle->reason));
    if (obstacle->contradicts)
      notes.back() += fmt::format(" (see {})", name_of(*obstacle->contradicts));
  }
  return notes;
}

}  // namespace ostend
