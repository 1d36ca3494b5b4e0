#include "ostend/export.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/kinds.hpp"
#include "commands.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/saved.hpp"
#include "ostend/task.hpp"
#include "table_arguments.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

class Export final : public Command {
 public:
  Arguments arguments() override {
    Arguments arguments{
        {"RULE", "FILE", "A file that --save wrote, or one with a rule in its notation", &file_},
        {"--to", "TARGET", "python, duckdb or postgres", &target_},
        {"--check", "TABLE",
         "Fit the code to this table, and compare it with the rule on every row", &table_.path},
        {"--guess", "", "Give a value for the rows that are not sure as well", &settings_.guess},
        {"--column", "NAME", "Which rule, if the file has those of several columns", &column_},
        {"-o,--output", "FILE", "Write the code there, whole or not at all", &output_},
        {"--threads", "N", "Threads to use: one for each core unless set",
         [this](const std::string& count) { options_.set("threads", count); }}};
    add_table_arguments(arguments, table_.format);
    return arguments;
  }

  Exit run() override {
    if (target_.empty()) throw Error("say what to export to: --to python, duckdb or postgres");
    settings_.to = export_target(target_);
    if (!table_.path.empty()) settings_.check = table_;
    if (file_ == "-" && table_.path == "-")
      throw Error("the rule and the table cannot both be standard input");
    require_other_file(output_, "-o", file_);
    require_other_file(output_, "-o", table_.path);
    try {
      const Exported exported = export_rule(chosen_rule(), settings_, options_);
      write_file(output_, exported.code);
      if (exported.coverage) remark(exported.coverage->summary());
      if (exported.covers_nothing)
        remark(
            "the rule is sure of no row, so the code only gives null; learn it from more examples, "
            "or give --guess");
      return Exit::done;
    } catch (const Untranslatable& refusal) {
      remark(fmt::format("ostend: {}", refusal.what()));
      return Exit::unfinished;
    }
  }

 private:
  Rule chosen_rule() const {
    const std::string name = input_name(file_);
    const AnyProgram program =
        load_or_parse(read_program(file_), name, [] { return vocabulary_of("string"); });
    const auto* rules = std::get_if<std::vector<Rule>>(&program);
    if (rules == nullptr)
      throw Error({name}, "only the rules that fill a table's column can be exported");
    if (rules->size() == 1 && column_.empty()) return rules->front();
    Header targets{name};
    for (const Rule& rule : *rules) targets.names.push_back(rule.target());
    if (const auto chosen = column_.empty() ? std::nullopt : targets.find(column_))
      return (*rules)[*chosen];
    const std::vector<std::string_view> names(targets.names.begin(), targets.names.end());
    throw Error({name}, fmt::format("--column has to name the column of one of its rules: {}",
                                    printable(alternatives(names))));
  }

  std::string file_;
  std::string target_;
  std::string column_;
  std::string output_ = "-";
  TableInput table_{""};
  ExportSettings settings_;
  Options options_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace ostend::cli
