#include "commands.hpp"
#include "core/files.hpp"
#include "filling.hpp"
#include "questions.hpp"

namespace ostend::cli {
namespace {

class Fill final : public Command {
 public:
  Arguments arguments() override {
    FillSettings& settings = filling_.settings;
    Arguments arguments{
        {"[TABLE]", "FILE", "The table; standard input if left out", &settings.table},
        {"-e,--example", "IN OUT", "An example beside those in the table", &settings.given},
        {"--examples", "N", "Take the first N rows as the examples, empty outputs too",
         &settings.examples},
        {"--ask", "", "Ask about the doubts in the terminal", &ask_},
        {"--save", "PROGRAM", "Write the rules to a file, for `ostend run`", &save_}};
    filling_.add_arguments(arguments);
    add_search_arguments(arguments, options_);
    return arguments;
  }

  Exit run() override {
    FillSettings& settings = filling_.settings;
    for (const std::string& other : {settings.table, settings.review}) {
      require_other_file(save_, "--save", other);
    }
    for (const std::string& lookup : filling_.lookups) require_other_file(save_, "--save", lookup);
    require_one_answer(save_, filling_.json || filling_.output.empty() ? "-" : filling_.output);
    std::optional<Questions> questions;
    if (ask_) {
      questions.emplace(/*names_columns=*/filling_.columns.size() > 1);
      settings.ask = [&](const DoubtGroup& group) { return questions->ask(group); };
    }
    std::optional<OutputFile> saved;
    if (!save_.empty()) saved.emplace(save_);

    return filling_.perform(options_, [&](const FillSettings& complete, const Options& options) {
      std::vector<FillReport> reports = fill(filling_.columns, complete, options);
      std::vector<Rule> rules;
      for (const FillReport& report : reports) {
        if (report.outcome.status == Status::solved) rules.push_back(*report.rule);
      }
      if (saved && rules.size() == reports.size()) {
        saved->write(save_rules(rules));
        saved->commit();
      }
      return reports;
    });
  }

 private:
  Filling filling_;
  bool ask_ = false;
  std::string save_;
  Options options_;
};

}  // namespace

std::unique_ptr<Command> fill_command() { return std::make_unique<Fill>(); }

}  // namespace ostend::cli
