#include "ostend/examples.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/blanks.hpp"
#include "api/kinds.hpp"
#include "core/files.hpp"
#include "core/guard.hpp"
#include "core/messages.hpp"
#include "core/parameters.hpp"
#include "fill/asides.hpp"
#include "fill/columns.hpp"
#include "search/search.hpp"
#include "tokens/facts.hpp"
#include "tokens/limits.hpp"

namespace ostend {
namespace {

constexpr std::size_t largest_table = 256 << 20;

std::unique_ptr<Task> read_facts(const std::string& path, const ExampleSettings& settings,
                                 Guard& guard, std::size_t most_examples) {
  if (settings.format != TableFormat{.encoding = settings.format.encoding} ||
      !settings.column.empty() || !settings.from.empty()) {
    throw Error({input_name(path)}, "these are facts, which have no columns, header or separator");
  }
  const std::string text = read_text(path, tokens::limit::file_bytes, guard.memory_left());
  guard.claim(text.size());
  std::unique_ptr<Task> task = tokens::parse_facts(text, input_name(path), guard, most_examples);
  guard.release(text.size());
  if (const std::string& own = task->vocabulary->domain;
      !settings.domain.empty() && settings.domain != own) {
    throw Error({task->file, task->lines[0]},
                fmt::format("these facts are of the {} domain, not {}", own, settings.domain));
  }
  return task;
}

/// Leaves out the rows that hold no data.
TextTask read_table(const std::string& path, const ExampleSettings& settings, Guard& guard) {
  std::vector<std::string> expected = settings.from;
  expected.push_back(settings.column.empty() ? "output" : settings.column);
  const std::unique_ptr<table::Source> source = table::open({path, settings.format}, {expected});
  const Header& header = source->header();
  filling::Columns columns = filling::columns_of_examples(header, settings.column, settings.from);
  if (settings.domain == "string") filling::keep_one_input(columns, header);

  TextTask task{columns.input_names, columns.target_name, {}, header.file, settings.references};
  filling::Picker pick(columns.inputs);
  std::size_t bytes = 0;
  for (table::Batch batch; source->read(batch);) {
    filling::mark_asides(batch, header);
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      if (record.role != table::Role::data || table::all_blank(cells)) continue;
      if (cells.size() + 1 < columns.width ||
          !table::all_blank(cells.subspan(std::min(columns.width, cells.size())))) {
        throw Error({task.file, record.line},
                    fmt::format("this row has {}, but the header has {}",
                                counted(cells.size(), "field"), columns.width));
      }
      const table::Cells inputs = pick(cells);
      std::size_t held = sizeof(TextExample);
      for (const std::string_view cell : cells) held += sizeof(std::string) + cell.size();
      bytes += held;
      if (bytes > largest_table) {
        throw Error({task.file}, past_size_limit("in memory, this table", largest_table));
      }
      guard.claim(held + sizeof(TextExample));
      task.examples.push_back({.inputs = {inputs.begin(), inputs.end()},
                               .output = std::string(table::cell_at(cells, columns.target)),
                               .line = record.line});
    }
  }
  if (task.examples.empty()) throw Error({task.file}, "there are no examples below the header");
  return task;
}

Examples read(const std::string& path, const ExampleSettings& settings, Guard& guard,
              std::size_t most_token_examples = SIZE_MAX) {
  const std::string& domain = settings.domain;
  if (!domain.empty() && domain != "text") vocabulary_of(domain);
  if (holds_facts(path) || !(domain.empty() || domain == "text" || domain == "string")) {
    return read_facts(path, settings, guard, most_token_examples);
  }
  TextTask task = read_table(path, settings, guard);
  if (domain != "string") return task;
  if (task.examples.size() > most_token_examples) {
    throw Error({task.file}, past_limit("the task", most_token_examples, "example"));
  }
  return as_string_task(task);
}

/// The share of a run's limits that reading takes. Its clock is the processor's, so that a wait
/// for a pipe costs nothing.
class Reading {
 public:
  explicit Reading(const Budget& budget)
      : guard([this] { return limit(); }, budget.memory()), budget_(budget) {}

  Options what_is_left() const {
    Options options = budget_.options();
    const std::size_t held = budget_.memory() - guard.memory_left();
    return options.set("time", std::max(0.0, seconds_left()))
        .set("memory", std::max<std::size_t>(options.integer("memory") - held, least_memory));
  }

  Guard guard;

 private:
  double seconds_left() const {
    return budget_.options().number("time") - (thread_cpu_seconds() - start_) -
           guard.seconds_to_wind_down();
  }

  std::optional<Stop> limit() const {
    if (budget_.outer_limit() == Stop::interrupted) return Stop::interrupted;
    return seconds_left() < 0 ? std::optional(Stop::time) : std::nullopt;
  }

  const Budget& budget_;
  double start_ = thread_cpu_seconds();
};

LearnedFromFile learn_from(const std::unique_ptr<Task>& task, const Options& options,
                           const Examples* tests) {
  Learned learned = learn(*task, options);
  std::optional<Score> test;
  if (tests != nullptr) test = score(learned.program, *std::get<std::unique_ptr<Task>>(*tests));
  return {learned.outcome, learned.program, learned.cost, learned.train, test, learned.notes};
}

LearnedFromFile learn_from(const TextTask& task, const Options& options, const Examples* tests) {
  LearnedRule learned = learn_around_blanks(task, options);
  std::optional<Score> test;
  if (const auto* held_out = std::get_if<TextTask>(tests)) {
    test = learned.rule ? score(*learned.rule, *held_out) : Score{0, held_out->examples.size()};
  }
  return {learned.outcome, learned.rule, learned.cost, learned.train, test, learned.notes};
}

}  // namespace

Examples read_examples(const std::string& path, const ExampleSettings& settings) {
  Guard unlimited;
  return read(path, settings, unlimited);
}

std::unique_ptr<Task> as_string_task(const TextTask& table) {
  if (table.columns.size() != 1) {
    throw Error({table.file}, "the string domain reads one column", Remedy::inputs);
  }
  StringExamples pairs;
  std::vector<std::size_t> lines;
  for (const TextExample& example : table.examples) {
    pairs.emplace_back(example.inputs.at(0), example.output);
    if (example.line > 0) lines.push_back(example.line);
  }
  return string_task(pairs, table.file, std::move(lines));
}

Score score(const Rule& rule, const TextTask& task) {
  const Header header{task.file, 0, task.columns};
  for (const std::string& name : rule.columns_in_notation()) header.require(name);
  std::vector<std::size_t> inputs;
  for (const std::string& name : rule.columns()) {
    inputs.push_back(header.find(name).value_or(filling::Columns::absent));
  }
  RuleRunner runner(rule);
  filling::Picker pick(inputs);
  Score score{0, task.examples.size()};
  std::vector<std::string_view> cells;
  for (const TextExample& example : task.examples) {
    cells.assign(example.inputs.begin(), example.inputs.end());
    score.correct += runner.apply(pick(cells)).value.value_or("") == example.output ? 1 : 0;
  }
  return score;
}

LearnedFromFile learn_from_examples(const std::string& path, const ExampleSettings& settings,
                                    const Options& options, const std::string& test_path) {
  search::require_search(options.word("search"), search::search_names());
  const Budget budget(options, seconds_to_learn);
  Reading reading(budget);
  try {
    const Examples examples = read(path, settings, reading.guard, tokens::limit::examples);
    std::optional<Examples> tests;
    if (!test_path.empty()) {
      ExampleSettings alike = settings;
      const auto* task = std::get_if<std::unique_ptr<Task>>(&examples);
      alike.domain = task != nullptr ? (*task)->vocabulary->domain : "text";
      tests = read(test_path, alike, reading.guard);
    }
    const auto learn_task = [&](const auto& task) {
      return learn_from(task, reading.what_is_left(), tests ? &*tests : nullptr);
    };
    return std::visit(learn_task, examples);
  } catch (const Halt& halt) {
    return {.outcome = budget.outcome(halt.stop),
            .notes = {"a limit came before all examples were read"}};
  }
}

}  // namespace ostend
