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
#include "text/doubt/model.hpp"

namespace ostend {
namespace filling {
namespace {

class RuleMaker final : public CellMaker {
 public:
  explicit RuleMaker(const Rule& rule) : runner_(rule) {}
  Guess apply(Cells cells) override { return runner_.apply(cells); }
  Explanation explain(Cells cells) override { return runner_.explain(cells); }
  Appraisal appraise(Cells cells) override { return runner_.appraise(cells); }

 private:
  RuleRunner runner_;
};

class ProgramMaker final : public CellMaker {
 public:
  explicit ProgramMaker(const Program& program) : program_(program) {}

  Guess apply(Cells cells) override {
    replay_ = replay_string(program_, cells[0]);
    if (!replay_.failure.empty()) return {std::nullopt, Doubt::no_result, 1, 0};
    // Dropping characters can uncover a formula that the input hid.
    if (starts_formula(replay_.result) && !starts_formula(cells[0])) {
      return {replay_.result, Doubt::formula, 2, 0.5};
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
  method.check_below = rule.model().check_below;
  method.passes_blanks = std::ranges::none_of(rule.model().program, [](const text::Branch& branch) {
    return branch.pieces.size() == 1 && !branch.pieces[0].constant.empty();
  });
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
    if (!learn()) return;
    if (settings_.ask) converse();
    const bool solved = report_.outcome.status == Status::solved;
    // Without a rule there is only something to write if the answers have settled every row.
    if (!solved && !answers_.all().empty()) {
      pass({});
      report_.answered_all = report_.doubtful == 0;
    }
    pass({.rows = true, .table = solved || report_.answered_all});
  }

 private:
  static std::vector<std::string> expected_names(const FillSettings& settings) {
    std::vector<std::string> names = settings.from;
    if (!settings.column.empty()) names.push_back(settings.column);
    return names;
  }

  /// False if it was interrupted, and then the last rule stays.
  bool learn() {
    FillReport next = report_;
    const std::vector<Lesson::Odd> odd = lesson_.learn(answers_, options_, next);
    const bool interrupted = next.outcome.stop == Stop::interrupted;
    if (!interrupted || !method_.make) report_ = std::move(next);
    if (interrupted) return false;

    const Rule rule = report_.rule ? *report_.rule : lesson_.no_rule(answers_);
    method_ = method_of(rule, rule_inputs(rule, columns_));
    method_.learns = true;
    name_columns(sheet_, columns_, method_, report_);
    odd_examples_.clear();
    for (const auto& [place, row, implied] : odd) {
      odd_examples_.push_back(question_example(place, row, implied, knowledge_, sheet_.header()));
    }
    return true;
  }

  std::vector<Question> pass(Outlets outlets) {
    return apply(sheet_, knowledge_, settings_, odd_examples_, outlets, report_);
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
    for (const Question& question : pass({})) {
      // Skipping a row passes over its whole group.
      const std::pair key(question.cause, question.cause == 0 ? question.group.place.row : 0);
      if (skipped_.contains(key)) continue;
      const Reply reply = settings_.ask(question.group);
      if (reply.kind == Reply::Kind::stop) return false;
      if (reply.kind == Reply::Kind::skip) {
        skipped_.insert(key);
        continue;
      }
      take(reply, question);
      return learn();
    }
    return false;
  }

  void take(const Reply& reply, const Question& question) {
    if (reply.kind == Reply::Kind::accept && question.group.count > 1) {
      for (Answer& answer : accept_group(question.cause, sheet_, knowledge_, settings_)) {
        answers_.correct(std::move(answer));
      }
      return;
    }
    const RowPlace place = reply.row == 0 ? question.group.place : RowPlace{reply.row};
    const auto row = reply.row == 0 ? question.row : sheet_.fetch(reply.row);
    if (!row) return;
    const std::vector<std::string_view> cells(row->begin(), row->end());
    Picker pick(columns_.inputs);
    const table::Cells inputs = pick(cells);
    const bool accepts = reply.kind == Reply::Kind::accept;
    answers_.correct({{inputs.begin(), inputs.end()},
                      accepts ? question.group.explanation.candidates[0] : reply.value,
                      "the answer for " + sheet_.name_of(place),
                      place.row});
  }

  const FillSettings& settings_;
  const Options& options_;
  FillReport& report_;
  Sheet sheet_;
  Columns columns_;
  Answers answers_;
  Lesson lesson_;
  Answers typed_ = lesson_.typed();
  Method method_;
  Knowledge knowledge_{columns_, method_, answers_, typed_};
  std::vector<Question> odd_examples_;
  absl::flat_hash_set<std::pair<std::uint32_t, std::size_t>> skipped_;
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
  const Answers answers = gather_answers(sheet, columns, settings);
  apply(sheet, {columns, method, answers, {}}, settings, {}, {.rows = true, .table = true}, report);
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
