#include "ostend/fill.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/files.hpp"
#include "core/formula.hpp"
#include "core/messages.hpp"
#include "fill/apply.hpp"
#include "fill/lesson.hpp"
#include "fill/review.hpp"
#include "ostend/error.hpp"
#include "ostend/task.hpp"
#include "table/reader.hpp"

namespace ostend {
namespace filling {
namespace {

class RuleMaker final : public CellMaker {
 public:
  explicit RuleMaker(const Rule& rule) : runner_(rule) {}
  Guess apply(Cells cells) override { return runner_.apply(cells); }
  Explanation explain(Cells cells) override { return runner_.explain(cells); }

 private:
  RuleRunner runner_;
};

class ProgramMaker final : public CellMaker {
 public:
  explicit ProgramMaker(const Program& program) : program_(program) {}

  Guess apply(Cells cells) override {
    replay_ = replay_string(program_, cells[0]);
    if (!replay_.failure.empty()) return {std::nullopt, Doubt::no_result, 1};
    // Dropping characters can uncover a formula that the input hid.
    if (starts_formula(replay_.result) && !starts_formula(cells[0])) {
      return {replay_.result, Doubt::formula, 2};
    }
    return {replay_.result};
  }

  Explanation explain(Cells cells) override {
    if (apply(cells).value) return {"a spreadsheet would run this as a formula", {replay_.result}};
    return {"the program fails: " + replay_.failure};
  }

 private:
  const Program& program_;
  Replay replay_;
};

/// `inputs` are the table's columns for those of the rule.
Method method_of(const Rule& rule, std::vector<std::size_t> inputs) {
  Method method{[rule] { return std::make_unique<RuleMaker>(rule); }, std::move(inputs)};
  for (const std::string& name : rule.columns_in_notation()) {
    method.reads.push_back(
        method.inputs[std::ranges::find(rule.columns(), name) - rule.columns().begin()]);
  }
  return method;
}

void check_files(const FillSettings& settings) {
  if (settings.frame != nullptr) {
    if (settings.output) throw Error("a frame cannot be written to a file");
    return;
  }
  require_other_file(settings.review, "--review", settings.table);
  require_other_file(settings.review, "--review", settings.output.value_or(""));
  if (settings.review == "-") throw Error("--review needs a file that can be read again");
  // With --lines the inputs are not part of the output, and would be lost.
  if (settings.lines) require_other_file(settings.output.value_or(""), "-o", settings.table);
}

Answers gather_answers(Sheet& sheet, const Columns& columns, const FillSettings& settings) {
  Answers answers;
  for (const auto& [input, output] : settings.given) {
    answers.add({{input}, output, "-e " + quote(input), 0, /*kept_in_review=*/false});
  }
  if (settings.review.empty()) return answers;
  for (Answer& answer : read_review(settings.review, sheet, columns))
    answers.add(std::move(answer));
  return answers;
}

void name_columns(const Sheet& sheet, const Columns& columns, const Method& method,
                  FillReport& report) {
  const std::vector<std::string> names = rule_names(sheet.header());
  report.column = columns.target_name;
  report.reads.clear();
  for (const std::size_t column : method.reads) {
    require_unique(sheet.header(), column);
    report.reads.push_back(names[column]);
  }
}

void mark_interrupted(FillReport& report) {
  report.outcome.status = Status::interrupted;
  report.outcome.stop = Stop::interrupted;
}

/// Learning, asking and filling.
class Session {
 public:
  Session(const FillSettings& settings, const Options& options, FillReport& report)
      : settings_(settings),
        options_(options),
        report_(report),
        sheet_(settings, options, expected_names(settings), /*rereads=*/true),
        columns_(columns_to_learn(sheet_, settings)),
        answers_(gather_answers(sheet_, columns_, settings)),
        lesson_(sheet_, columns_, settings) {}

  void run() {
    report_.column = columns_.target_name;
    lesson_.learn(answers_, options_, report_);
    if (!report_.rule || report_.outcome.stop == Stop::interrupted) return;
    adopt_rule();
    if (settings_.ask && report_.outcome.status == Status::solved) converse();
    // Without a rule that fits there is nothing to write, but a caller may want the best guesses.
    if (report_.outcome.status == Status::solved || settings_.on_rows) pass(/*final=*/true);
  }

 private:
  static std::vector<std::string> expected_names(const FillSettings& settings) {
    std::vector<std::string> names = settings.from;
    if (!settings.column.empty()) names.push_back(settings.column);
    return names;
  }

  void adopt_rule() {
    method_ = method_of(*report_.rule, rule_inputs(*report_.rule, columns_));
    name_columns(sheet_, columns_, method_, report_);
  }

  std::vector<Question> pass(bool final) {
    return apply(sheet_, columns_, method_, answers_, settings_, final, report_);
  }

  /// Once there is an answer, Ctrl-C only ends the questions: the table is still written.
  void converse() {
    const std::size_t known = answers_.all().size();
    try {
      while (ask_once()) {
      }
    } catch (const Interrupted&) {
      if (answers_.all().size() == known) throw;
    }
    if (answers_.all().size() > known) sheet_.ignore_interrupts();
  }

  bool ask_once() {
    for (const Question& question : pass(/*final=*/false)) {
      if (skipped_.contains(question.group.place.row)) continue;
      const Reply reply = settings_.ask(question.group);
      if (reply.kind == Reply::Kind::stop) return false;
      if (reply.kind == Reply::Kind::skip) {
        skipped_.insert(question.group.place.row);
        continue;
      }
      Answer answer{{},
                    reply.value,
                    "the answer for " + sheet_.name_of(question.group.place),
                    question.group.place.row};
      for (const std::size_t column : columns_.inputs)
        answer.inputs.push_back(question.row[column]);
      answers_.add(std::move(answer));

      // If no rule fits the answer too, it stands for its own rows and the rule stays as it was.
      FillReport next = report_;
      lesson_.learn(answers_, options_, next);
      if (next.outcome.status == Status::solved && next.outcome.stop != Stop::interrupted) {
        report_ = std::move(next);
        adopt_rule();
      }
      return true;
    }
    return false;
  }

  const FillSettings& settings_;
  const Options& options_;
  FillReport& report_;
  Sheet sheet_;
  Columns columns_;
  Answers answers_;
  Lesson lesson_;
  Method method_;
  absl::flat_hash_set<std::size_t> skipped_;
};

/// Runs the work on a report. Ctrl-C leaves the report as far as it has come.
FillReport reporting(const FillSettings& settings, const std::function<void(FillReport&)>& work) {
  check_files(settings);
  FillReport report;
  try {
    work(report);
  } catch (const Interrupted&) {
    mark_interrupted(report);
  }
  return report;
}

void run_method(Sheet& sheet, const Columns& columns, const Method& method,
                const FillSettings& settings, FillReport& report) {
  report.outcome.status = Status::solved;
  name_columns(sheet, columns, method, report);
  apply(sheet, columns, method, gather_answers(sheet, columns, settings), settings, true, report);
}

}  // namespace
}  // namespace filling

using filling::Columns;
using filling::Sheet;

FillReport fill(const FillSettings& settings, const Options& options) {
  if (settings.lines && settings.given.empty() && settings.review.empty()) {
    throw Error("--lines needs examples: give them as -e INPUT OUTPUT");
  }
  return filling::reporting(
      settings, [&](FillReport& report) { filling::Session(settings, options, report).run(); });
}

FillReport run(const Rule& rule, const FillSettings& settings, const Options& options) {
  return filling::reporting(settings, [&](FillReport& report) {
    const auto expected = settings.from.empty() ? rule.columns_in_notation() : settings.from;
    const bool surveys = rule.needs_survey() && !settings.settled;
    Sheet sheet(settings, options, expected, surveys || !settings.review.empty());
    const Columns columns = filling::columns_to_run(sheet.header(), settings, rule);
    report.rule = surveys ? rule.settled(filling::survey(sheet, columns)) : rule;
    filling::run_method(sheet, columns, filling::method_of(*report.rule, columns.inputs), settings,
                        report);
  });
}

FillReport run(const Program& program, const FillSettings& settings, const Options& options) {
  if (program.vocabulary().domain != "string") {
    throw Error({input_name(settings.table)},
                fmt::format("a program of the {} domain runs on facts, not on a table or lines",
                            program.vocabulary().domain));
  }
  return filling::reporting(settings, [&](FillReport& report) {
    Sheet sheet(settings, options, settings.from, !settings.review.empty());
    const Columns columns = filling::columns_for_strings(sheet.header(), settings);
    const filling::Method method{[&] { return std::make_unique<filling::ProgramMaker>(program); },
                                 columns.inputs, columns.inputs};
    filling::run_method(sheet, columns, method, settings, report);
  });
}

std::unique_ptr<Task> read_strings(const FillSettings& settings) {
  table::Reader reader(settings.table, {settings.format, settings.from, settings.lines});
  const Header& header = reader.layout().header;
  const Columns columns = filling::columns_for_strings(header, settings);
  StringExamples inputs;
  std::vector<std::size_t> lines;
  for (table::Batch batch; reader.read(batch);) {
    for (const table::Record& record : batch.records) {
      if (record.row == 0 || !columns.fits(batch.cells(record))) continue;
      inputs.emplace_back(batch.cells(record)[columns.inputs[0]], "");
      lines.push_back(record.line);
    }
  }
  std::unique_ptr<Task> task = string_task(inputs, header.file, std::move(lines));
  task->has_outputs = false;
  return task;
}

}  // namespace ostend
