#include "ostend/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "fill/apply.hpp"
#include "fill/guesser.hpp"
#include "fill/learning.hpp"
#include "fill/questions.hpp"
#include "fill/review/review.hpp"
#include "fill/sheets.hpp"
#include "ostend/error.hpp"

namespace ostend {

using namespace filling;
using Views = std::vector<std::string_view>;

struct FillSession::State {
  State(const TableInput& table, FillPlan given_plan, Options given_options, const OnPass& on_pass)
      : plan(std::move(given_plan)),
        options(std::move(given_options)),
        scanner(open_table(table, plan, options, on_pass)) {
    for (Columns& columns : find_columns(*scanner, plan, table.format.missing)) {
      Job& job = *jobs.emplace_back(std::make_unique<Job>(Job{std::move(columns)}));
      job.report.column = job.columns.target_name;
      job.writes_answers = plan.writes_answers;
      if (job.columns.missing != table.format.missing) job.report.missing = job.columns.missing;
      job.report.sheet = scanner->header().sheet;
      for (const auto& [input, output] : plan.given) {
        job.answers.add(
            {{input}, output, "the example " + quote(input), 0, /*kept_in_review=*/false});
      }
    }
    if (plan.program) {
      jobs[0]->report.outcome.status = Status::solved;
      use(*jobs[0], method_of(*plan.program, jobs[0]->columns.inputs[0]));
    } else {
      plan.rules.empty() ? gather_examples() : take_rules();
    }
  }

  void gather_examples() {
    std::vector<MakeVisitor> collectors;
    for (const auto& job : jobs) {
      job->training = std::make_unique<TrainingSet>(*scanner, job->columns, plan.references);
      collectors.push_back(job->training->collector());
    }
    scanner->scan("reading", together(std::move(collectors)));
    for (const auto& job : jobs) {
      job->typed = job->training->typed();
      job->stale = true;
    }
  }

  void take_rules() {
    for (std::size_t at = 0; at < jobs.size(); ++at) {
      jobs[at]->report.outcome.status = Status::solved;
      use(*jobs[at], plan.rules[at].with(plan.references));
    }
    unsettled = !plan.settled && std::ranges::any_of(plan.rules, &Rule::needs_survey);
  }

  /// Takes a pass. False if the table bears out all that the rules assume.
  bool settle() {
    unsettled = false;
    const bool was_open = is_open();
    std::deque<Survey> surveys;
    std::vector<MakeVisitor> surveyors;
    for (const auto& job : jobs) {
      const Rule& rule = *job->report.rule;
      Survey& survey = surveys.emplace_back(rule);
      if (rule.needs_survey()) surveyors.push_back(surveyor(survey, rule, job->columns));
    }
    scanner->scan("reading", together(std::move(surveyors)));
    for (std::size_t at = 0; at < jobs.size(); ++at) {
      use(*jobs[at], jobs[at]->report.rule->settled(surveys[at]));
    }
    return was_open || is_open();
  }

  bool is_open() const {
    return std::ranges::any_of(
        jobs, [](const auto& job) { return has_open_convention(*job->report.rule); });
  }

  /// An open convention often costs nothing, as in a column of whole numbers. The first rows tell.
  bool may_skip_survey(const Job& job) const {
    const Rule& rule = *job.report.rule;
    if (!rule.needs_survey()) return true;
    if (!notices_contrary_rows(rule)) return false;
    if (!has_open_convention(rule)) return true;
    Guesser guesser(job);
    const table::Batch& sample = scanner->sample();
    return std::ranges::all_of(sample.records, [&](const table::Record& record) {
      return !job.columns.awaits_result(sample, record) || guesser.guess(sample, record).sure();
    });
  }

  /// Whether to fill first, and to survey only if a doubt suggests that it may matter.
  bool fills_first(const FillOutput& output) const {
    return plan.once && !output.on_rows && output.table && is_replaced_whole(*output.table) &&
           std::ranges::all_of(jobs, [&](const auto& job) { return may_skip_survey(*job); });
  }

  void use(Job& job, const Rule& rule) const {
    job.report.rule = rule;
    use(job, method_of(*job.report.rule, job.columns.inputs));
  }

  void use(Job& job, Method method) const {
    filling::use(job, std::move(method), *scanner);
    // No one can answer for a part of a table.
    if (plan.settled) job.method.check_below = 0;
  }

  void learn(std::unique_ptr<Job>& job) {
    if (job->training->has_examples() || !job->answers.all().empty()) {
      return filling::learn(job, *scanner, plan.references, options);
    }
    const std::string advice = "fill in two or three cells of " + quote(job->columns.target_name);
    if (!plan.waits) throw Error({scanner->header().file}, "there are no examples: " + advice);
    job->report = {.obstacle = advice,
                   .column = job->report.column,
                   .sheet = job->report.sheet,
                   .missing = job->report.missing};
    job->odd_examples.clear();
    job->stale = false;
    use(*job, no_method());
  }

  Answer answer_for(Job& job, RowPlace place, table::Cells cells, std::string value) const {
    Picker pick(job.columns.inputs);
    const table::Cells inputs = pick(cells);
    job.stale = job.training != nullptr;
    return {{inputs.begin(), inputs.end()},
            std::move(value),
            "the answer for " + scanner->name_of(place),
            place.row};
  }

  /// With the cells that come from earlier rows, which take a pass.
  std::vector<std::string> whole(const KnownRow& row) const {
    if (scanner->derived() == 0 && !row.cells.empty()) return {row.cells.begin(), row.cells.end()};
    if (auto found = scanner->fetch(row.row)) return std::move(*found);
    throw Error({scanner->header().file}, fmt::format("the table has no row {}", row.row));
  }

  Job& job_for(const std::string& column) const {
    Header names;
    for (const auto& job : jobs) names.names.push_back(job->columns.target_name);
    if (const auto found = names.find(column)) return *jobs[*found];
    throw Error(fmt::format("{} is not a column to fill", quote(column)));
  }

  /// Finds out whether answers have settled every row of the columns that have no rule.
  void check_answered() const {
    const auto may_be = [](const auto& job) {
      return job->report.outcome.status != Status::solved && !job->answers.all().empty();
    };
    if (std::ranges::any_of(jobs, may_be)) apply(*scanner, jobs, nullptr, {});
    for (const auto& job : jobs)
      job->report.answered_all = may_be(job) && job->report.doubtful == 0;
  }

  FillPlan plan;
  Options options;
  std::unique_ptr<Scanner> scanner;
  Jobs jobs;
  bool unsettled = false;  ///< The rules are yet to be weighed against a survey.
  Review review;
};

FillSession::FillSession(const TableInput& table, FillPlan plan, const Options& options,
                         const OnPass& on_pass)
    : state_(std::make_unique<State>(table, std::move(plan), options, on_pass)) {}
FillSession::FillSession(FillSession&&) noexcept = default;
FillSession& FillSession::operator=(FillSession&&) noexcept = default;
FillSession::~FillSession() = default;

const Header& FillSession::header() const { return state_->scanner->header(); }

void FillSession::read_review(const std::string& path) {
  state_->review.read(path, *state_->scanner, state_->jobs);
  for (const auto& job : state_->jobs) job->stale = job->training != nullptr;
}

void FillSession::answer(const std::string& column, std::size_t row, std::string value) {
  Job& job = state_->job_for(column);
  const auto asked = std::ranges::find(job.questions, row,
                                       [](const Question& one) { return one.group.place.row; });
  const bool was_asked = asked != job.questions.end();
  const std::vector<std::string> cells = was_asked ? asked->row : state_->whole({row});
  job.answers.correct(state_->answer_for(job, was_asked ? asked->group.place : RowPlace{row},
                                         Views(cells.begin(), cells.end()), std::move(value)));
}

void FillSession::add_answer(const std::string& column, const KnownRow& row, std::string value) {
  Job& job = state_->job_for(column);
  const std::vector<std::string> cells = state_->whole(row);
  job.answers.add(
      state_->answer_for(job, {row.row}, Views(cells.begin(), cells.end()), std::move(value)));
}

void FillSession::forget_answers() {
  for (const auto& job : state_->jobs) {
    job->stale |= job->training != nullptr && !job->answers.all().empty();
    job->answers = {};
  }
}

void FillSession::accept(const DoubtGroup& question) {
  const std::vector<std::string>& candidates = question.explanation.candidates;
  if (candidates.empty()) throw Error("this group has no guesses to accept");
  if (question.count == 1) return answer(question.column, question.place.row, candidates[0]);
  Job& job = state_->job_for(question.column);
  for (Answer& guess : accept_group(question.cause, *state_->scanner, job)) {
    job.answers.correct(std::move(guess));
  }
  job.stale = job.training != nullptr;
}

void FillSession::learn() {
  for (std::unique_ptr<Job>& job : state_->jobs) {
    if (job->stale) state_->learn(job);
    job->answers.require_agreement();
  }
}

std::vector<FilledRow> FillSession::preview(std::span<const KnownRow> rows) {
  learn();
  if (state_->unsettled) state_->settle();
  std::vector<FilledRow> filled;
  for (std::size_t target = 0; target < state_->jobs.size() && !reads_earlier_rows(); ++target) {
    const Job& job = *state_->jobs[target];
    Guesser guesser(job);
    for (const auto& [row, cells] : rows) {
      const table::Record record{.width = static_cast<std::uint32_t>(cells.size())};
      if (!job.columns.fits(record) || !job.columns.is_open(row, cells)) continue;
      const Guess guess = guesser.guess(cells);
      filled.push_back({row, std::optional<std::string>(guess.value), guess.doubt, false,
                        guess.confidence, target, guess.cause});
    }
  }
  return filled;
}

Explanation FillSession::explain(const std::string& column, const KnownRow& row,
                                 std::uint32_t cause) {
  learn();
  const std::vector<std::string> cells = state_->whole(row);
  return Guesser(state_->job_for(column)).explain(Views(cells.begin(), cells.end()), cause);
}

bool FillSession::reads_earlier_rows() const { return state_->scanner->derived() > 0; }

void FillSession::write(const FillOutput& output) {
  learn();
  State& state = *state_;
  if (state.unsettled && !state.fills_first(output)) state.settle();
  if ((output.table || output.on_rows) && !state.plan.waits) state.check_answered();
  // Files are opened first, so that a path that cannot be written costs no pass.
  std::unique_ptr<table::Sink> sink;
  if (std::vector<table::Target> targets = targets_of(state.jobs);
      output.table && !targets.empty()) {
    sink = table::sink_for(state.scanner->source(), *output.table, std::move(targets));
  }
  if (!output.review.empty()) table::create(output.review);
  apply(*state.scanner, state.jobs, sink.get(), output);
  const auto has_doubts = [](const auto& job) { return job->has_doubts; };
  if (state.unsettled && std::ranges::any_of(state.jobs, has_doubts) && state.settle()) {
    sink.reset();
    return write(output);
  }
  if (!output.review.empty()) state.review.write(output.review, *state.scanner, state.jobs);
  if (sink) sink->commit();
}

std::vector<FillReport> FillSession::reports() const {
  std::vector<FillReport> reports;
  reports.reserve(state_->jobs.size());
  for (const auto& job : state_->jobs) reports.push_back(job->report);
  return reports;
}

void FillSession::ignore_interrupts() {
  state_->scanner->ignore_interrupts();
  for (const auto& job : state_->jobs) job->stale &= !job->method.make;
}

}  // namespace ostend
