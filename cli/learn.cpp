#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "api/kinds.hpp"
#include "commands.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "ostend/examples.hpp"
#include "table_arguments.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

std::string notation(const LearnedFromFile& learned) {
  return std::visit([](const auto& program) { return program.notation(); }, *learned.program);
}

const Expression* expression_of(const LearnedFromFile& learned) {
  return learned.program ? std::get_if<Expression>(&*learned.program) : nullptr;
}

bool fits(const LearnedFromFile& learned) {
  return learned.outcome.status == Status::solved || learned.outcome.status == Status::tested;
}

void show_json(const LearnedFromFile& learned) {
  Json json = to_json(learned.outcome);
  json["program"] = learned.program ? Json(notation(learned)) : Json();
  json["cost"] = learned.cost;
  json["train"] = to_json(learned.train);
  json["test"] = learned.test ? to_json(*learned.test) : Json();
  json["notes"] = learned.notes;
  if (const Expression* expression = expression_of(learned)) {
    json["size"] = expression->size();
    json["smallest"] = learned.smallest;
  }
  print_json(json);
}

/// Tools that read SyGuS take any definition for an answer, so one that does not fit is not shown.
void show(const LearnedFromFile& learned, bool as_sygus) {
  const auto& [outcome, program, cost, train, test, notes, smallest] = learned;
  if (as_sygus && !fits(learned)) {
    print(outcome.status == Status::impossible ? "infeasible\n" : "fail\n");
  } else if (program) {
    print(notation(learned) + "\n");
  }
  std::string scores =
      fmt::format("{} of {} right", train.correct, counted(train.total, "example"));
  if (test) scores += fmt::format(", and {} of {}", test->correct, counted(test->total, "test"));
  if (smallest) scores += ", and no answer is smaller";
  remark(fmt::format("{}: {}; {}", name(outcome.status), scores, summary(outcome)));
}

class Learn final : public Command {
 public:
  Arguments arguments() override {
    Arguments arguments{
        {"[EXAMPLES]", "FILE", "Facts, a table or a SyGuS file; standard input if left out",
         &path_},
        {"--domain", "NAME", "robot, pixel, string or text; a table is text unless told",
         &settings_.domain},
        {"--cost", "NAME", "The cost function; `ostend options` lists them",
         [this](const std::string& name) { options_.set("cost", name); }},
        {"--column", "NAME", "A table's output; else the column named output, else the last",
         &settings_.column},
        {"--from", "A,B", "A table's inputs; all other columns unless given",
         [this](const std::string& list) { settings_.from = split_names(list); }},
        {"--lookup", "FILE", "A table in which a rule may look values up", &lookups_},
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
    require_one_answer(save_, "-");
    for (const std::string& lookup : lookups_) require_other_file(save_, "--save", lookup);
    settings_.references = read_lookups(lookups_);
    std::optional<OutputFile> saved;
    if (!save_.empty()) saved.emplace(save_);
    remark_on_idle_options(options_);

    const bool as_sygus = &kind_of_problem(path_) == &grammar_kind;
    const LearnedFromFile learned = [&] {
      const InterruptGuard guard;
      ProgressLine progress;
      return learn_from_file(path_, settings_, progress.watch(options_), test_);
    }();

    json_ ? show_json(learned) : show(learned, as_sygus);
    for (const std::string& note : learned.notes) remark(note);
    if (saved) save(*saved, learned);
    return exit_for(learned.outcome);
  }

 private:
  /// A program that does not fit never replaces a file, which may hold one that does.
  void save(OutputFile& file, const LearnedFromFile& learned) const {
    if (!learned.program || (!fits(learned) && std::filesystem::exists(save_))) {
      remark(fmt::format("{} is left as it was, as no program fits", printable(save_)));
      return;
    }
    file.write(std::visit([](const auto& program) { return program.save(); }, *learned.program));
    file.commit();
    if (!fits(learned))
      remark(fmt::format("{} holds the best so far, which does not fit", printable(save_)));
  }

  std::string path_ = "-";
  ExampleSettings settings_;
  std::vector<std::string> lookups_;
  std::string test_;
  std::string save_;
  bool json_ = false;
  Options options_;
};

}  // namespace

std::unique_ptr<Command> learn_command() { return std::make_unique<Learn>(); }

}  // namespace ostend::cli
