// Whole jobs, as calls of a session.
#include "ostend/fill.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <filesystem>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "fill/asides.hpp"
#include "fill/columns.hpp"
#include "ostend/error.hpp"
#include "ostend/session.hpp"
#include "ostend/task.hpp"

namespace ostend {
namespace {

void check_files(const FillSettings& settings) {
  if (settings.frame != nullptr) {
    if (settings.output) throw Error("a frame cannot be written to a file");
  } else {
    require_other_file(settings.review, "the review", settings.table);
  }
  require_other_file(settings.review, "the review", settings.output.value_or(""));
  if (names_standard_output(settings.review)) {
    throw Error("the review needs a file that can be read again");
  }
  // Lines that are read are not part of the output, and would be lost.
  if (settings.lines)
    require_other_file(settings.output.value_or(""), "the output", settings.table);
}

TableInput input_of(const FillSettings& settings) {
  return {settings.table, settings.format, settings.lines, settings.frame};
}

FillPlan plan_of(const FillSettings& settings, std::span<const std::string> columns = {}) {
  FillPlan plan{{columns.begin(), columns.end()}, settings.from, settings.examples, settings.given};
  if (columns.empty() && !settings.column.empty()) plan.columns = {settings.column};
  plan.references = settings.references;
  plan.writes_answers = settings.writes_answers;
  plan.appends = !stamp_of(settings.review).empty();
  plan.settled = settings.settled;
  plan.once = settings.review.empty() && !settings.ask;
  return plan;
}

/// Asks about one doubt after another, learning again after each answer.
class Conversation {
 public:
  Conversation(FillSession& session, const FillSettings& settings)
      : session_(session), settings_(settings) {}

  /// Once there is an answer, Ctrl-C only ends the questions: the table is still written.
  void run() {
    bool answered = false;
    try {
      while (ask_once()) answered = true;
    } catch (const Interrupted&) {
      if (!answered) throw;
    }
    if (answered) session_.ignore_interrupts();
  }

 private:
  bool ask_once() {
    session_.write({.review = settings_.review});
    for (const FillReport& report : session_.reports()) {
      for (const DoubtGroup& question : report.questions) {
        // Skipping a row passes over its whole group.
        const std::tuple key(question.column, question.cause,
                             question.cause == 0 ? question.place.row : 0);
        if (skipped_.contains(key)) continue;
        const Reply reply = settings_.ask(question);
        if (reply.kind != Reply::Kind::skip) return take(reply, question);
        skipped_.insert(key);
      }
    }
    return false;
  }

  bool take(const Reply& reply, const DoubtGroup& question) {
    if (reply.kind == Reply::Kind::accept) session_.accept(question);
    if (reply.kind == Reply::Kind::answer) {
      try {
        session_.answer(question.column, reply.row == 0 ? question.place.row : reply.row,
                        reply.value);
      } catch (const Error&) {
        // A mistyped row must not cost the answers so far; the question comes again.
        if (reply.row == 0) throw;
      }
    }
    return reply.kind != Reply::Kind::stop;
  }

  FillSession& session_;
  const FillSettings& settings_;
  absl::flat_hash_set<std::tuple<std::string, std::uint32_t, std::size_t>> skipped_;
};

/// Ctrl-C leaves the reports as far as they have come.
std::vector<FillReport> perform(FillPlan plan, const FillSettings& settings,
                                const Options& options) {
  check_files(settings);
  std::optional<FillSession> session;
  try {
    session.emplace(input_of(settings), std::move(plan), options, settings.on_pass);
    if (!settings.review.empty()) session->read_review(settings.review);
    if (settings.ask) Conversation(*session, settings).run();
    session->write({settings.output, settings.review, settings.guess, settings.on_rows});
    return session->reports();
  } catch (const Interrupted&) {
    std::vector<FillReport> reports = session ? session->reports() : std::vector<FillReport>(1);
    for (FillReport& report : reports) {
      report.outcome.status = Status::interrupted;
      report.outcome.stop = Stop::interrupted;
    }
    return reports;
  }
}

}  // namespace

std::vector<FillReport> fill(std::span<const std::string> columns, const FillSettings& settings,
                             const Options& options) {
  if (settings.lines && settings.given.empty() && settings.review.empty()) {
    throw Error({}, "lines hold no examples", Remedy::examples);
  }
  return perform(plan_of(settings, columns), settings, options);
}

FillReport fill(const FillSettings& settings, const Options& options) {
  return fill({}, settings, options)[0];
}

std::vector<FillReport> run(std::span<const Rule> rules, std::span<const std::string> columns,
                            const FillSettings& settings, const Options& options) {
  if (rules.empty()) throw Error("there is no rule to run");
  FillPlan plan = plan_of(settings, columns);
  plan.rules.assign(rules.begin(), rules.end());
  return perform(std::move(plan), settings, options);
}

FillReport run(const Rule& rule, const FillSettings& settings, const Options& options) {
  return run({&rule, 1}, {}, settings, options)[0];
}

FillReport run(const Program& program, const FillSettings& settings, const Options& options) {
  if (program.vocabulary().domain != "string") {
    throw Error({input_name(settings.table)},
                fmt::format("a program of the {} domain runs on facts, not on a table or lines",
                            program.vocabulary().domain));
  }
  FillPlan plan = plan_of(settings);
  plan.program = program;
  return perform(std::move(plan), settings, options)[0];
}

std::shared_ptr<const Reference> read_reference(const TableInput& input, std::string name) {
  // So much could not be held either, but finding that out would take a minute.
  constexpr std::uintmax_t largest_file = std::uintmax_t{4} << 30;
  std::error_code no_file;
  if (std::filesystem::file_size(input.path, no_file) > largest_file && !no_file) {
    throw Error({input.path}, past_size_limit("this reference table", largest_file));
  }
  const std::unique_ptr<table::Source> source = table::open(input);
  const Header& header = source->header();
  if (header.sheets.size() > 1 && input.format.sheet.empty()) {
    throw Error({header.file}, fmt::format("name one of its sheets, as in {}",
                                           quote(input.path + "#" + header.sheets.back())));
  }
  if (name.empty()) {
    name = input.format.sheet.empty() ? std::filesystem::path(input.path).stem().string()
                                      : header.sheet;
  }
  auto reference = std::make_shared<Reference>(name, filling::rule_names(header));
  std::vector<std::string_view> row;
  for (table::Batch batch; source->read(batch);) {
    filling::mark_asides(batch, header);
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      if (record.role != table::Role::data || table::all_blank(cells)) continue;
      if (cells.size() > header.names.size()) {
        throw Error({header.file, record.line},
                    fmt::format("this row has {}, but the header has {}",
                                counted(cells.size(), "field"), header.names.size()));
      }
      row.assign(cells.begin(), cells.end());
      row.resize(header.names.size(), "");
      reference->add(row);
    }
  }
  return reference;
}

std::unique_ptr<Task> read_strings(const FillSettings& settings) {
  const std::unique_ptr<table::Source> source = table::open(input_of(settings), {settings.from});
  const filling::Columns columns =
      filling::columns_for_strings(source->header(), plan_of(settings));
  StringExamples inputs;
  std::vector<std::size_t> lines;
  for (table::Batch batch; source->read(batch);) {
    for (const table::Record& record : batch.records) {
      if (!columns.holds_data(record)) continue;
      inputs.emplace_back(batch.cells(record)[columns.inputs[0]], "");
      lines.push_back(record.line);
    }
  }
  std::unique_ptr<Task> task = string_task(inputs, source->header().file, std::move(lines));
  task->has_outputs = false;
  return task;
}

}  // namespace ostend
