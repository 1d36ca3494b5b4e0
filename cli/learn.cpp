#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "ostend/examples.hpp"
#include "table_arguments.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

/// What `learn` shows, for tokens and text alike.
struct Answer {
  Outcome outcome;
  std::optional<std::string> program;
  std::string saved;
  double cost = 0;
  Score train;
  std::optional<Score> test;
  std::vector<std::string> notes;
};

Answer learn_tokens(const Task& task, const Examples* tests, const Options& options) {
  const Learned learned = learn(task, options);
  Answer answer{learned.outcome, learned.program.text(), learned.program.saved(), learned.cost,
                learned.train};
  if (tests != nullptr) answer.test = score(learned.program, *std::get<0>(*tests));
  answer.notes = learned.obstacles;
  return answer;
}

Answer learn_text(const TextExamples& examples, const Examples* tests, const Options& options) {
  if (options.given("cost")) throw Error("--cost is for token domains; add --domain string");
  const TextTask& task = examples.task;
  const LearnedRule learned = learn_rule(task, Survey(task.columns.size()), options);
  Answer answer{
      .outcome = learned.outcome, .cost = learned.cost, .train = {0, task.examples.size()}};
  if (learned.rule) {
    answer.program = learned.rule->notation();
    answer.saved = learned.rule->save();
    answer.train = score(*learned.rule, task);
  }
  if (tests != nullptr) {
    const TextTask& held_out = std::get<TextExamples>(*tests).task;
    answer.test =
        learned.rule ? score(*learned.rule, held_out) : Score{0, held_out.examples.size()};
  }
  answer.notes = notes_on(learned, task, [&](std::size_t example) {
    return Place{examples.file, examples.lines[example]}.text();
  });
  return answer;
}

void show_json(const Answer& answer) {
  Json json = to_json(answer.outcome);
  json["program"] = answer.program ? Json(*answer.program) : Json();
  json["cost"] = answer.cost;
  json["train"] = to_json(answer.train);
  json["test"] = answer.test ? to_json(*answer.test) : Json();
  json["notes"] = answer.notes;
  print_json(json);
}

void show(const Answer& answer) {
  if (answer.program) print(*answer.program + "\n");
  std::string scores =
      fmt::format("{} of {} right", answer.train.correct, counted(answer.train.total, "example"));
  if (answer.test) {
    scores +=
        fmt::format(", and {} of {}", answer.test->correct, counted(answer.test->total, "test"));
  }
  remark(fmt::format("{}: {}; {}", name(answer.outcome.status), scores, summary(answer.outcome)));
}

class Learn final : public Command {
 public:
  Arguments arguments() override {
    Arguments arguments{
        {"[EXAMPLES]", "FILE", "Facts or a table; standard input if left out", &path_},
        {"--domain", "NAME", "robot, pixel, string or text; a table is text unless told",
         &settings_.domain},
        {"--cost", "NAME", "The cost function; `ostend options` lists them",
         [this](const std::string& name) { options_.set("cost", name); }},
        {"--column", "NAME", "A table's output; else the column named output, else the last",
         &settings_.column},
        {"--from", "A,B", "A table's inputs; all other columns unless given",
         [this](const std::string& list) { settings_.from = split_names(list); }},
        {"--test", "FILE", "Held-out examples to score the program on", &test_},
        {"--save", "PROGRAM", "Write the program to a file, for `ostend run`", &save_},
        {"--json", "", "Answer with one JSON object", &json_}};
    add_search_arguments(arguments, options_);
    add_table_arguments(arguments, settings_.format);
    return arguments;
  }

  Exit run() override {
    require_other_file(save_, "--save", path_);
    require_other_file(save_, "--save", test_);
    const Examples examples = read_examples(path_, settings_);
    const auto* task = std::get_if<0>(&examples);
    settings_.domain = task != nullptr ? (*task)->vocabulary->domain : "text";
    std::optional<Examples> tests;
    if (!test_.empty()) tests = read_examples(test_, settings_);
    std::optional<OutputFile> saved;
    if (!save_.empty()) saved.emplace(save_);

    const Answer answer = [&] {
      const InterruptGuard guard;
      ProgressLine progress;
      const Examples* held_out = tests ? &*tests : nullptr;
      return task != nullptr
                 ? learn_tokens(**task, held_out, progress.watch(options_))
                 : learn_text(std::get<1>(examples), held_out, progress.watch(options_));
    }();

    json_ ? show_json(answer) : show(answer);
    for (const std::string& note : answer.notes) remark(note);
    if (saved) save(*saved, answer);
    return exit_for(answer.outcome);
  }

 private:
  /// A program that does not fit never replaces a file, which may hold one that does.
  void save(OutputFile& file, const Answer& answer) const {
    const bool fits = answer.outcome.status == Status::solved;
    if (!answer.program || (!fits && std::filesystem::exists(save_))) {
      remark(fmt::format("{} is left as it was, as no program fits", printable(save_)));
      return;
    }
    file.write(answer.saved);
    file.commit();
  }

  std::string path_ = "-";
  ExampleSettings settings_;
  std::string test_;
  std::string save_;
  bool json_ = false;
  Options options_;
};

}  // namespace

std::unique_ptr<Command> learn_command() { return std::make_unique<Learn>(); }

}  // namespace ostend::cli
