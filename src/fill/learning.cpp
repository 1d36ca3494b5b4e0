#include "fill/learning.hpp"

#include <algorithm>
#include <map>

#include "fill/marks.hpp"
#include "fill/questions.hpp"
#include "text/doubt/model.hpp"

namespace ostend::filling {
namespace {

using std::size_t;

/// A trial with every derived column that may help surveys only so many rows beyond its examples.
constexpr size_t rows_for_trial = 5000;

/// Earlier rows differ wherever two examples do, so they could explain any two.
constexpr size_t least_examples = 3;

bool is_solved(const Job& job) { return job.report.outcome.status == Status::solved; }

void learn_as_it_is(Job& job, const Scanner& scanner, const Options& options) {
  FillReport next = job.report;
  const std::vector<TrainingSet::Odd> odd = job.training->learn(job.answers, options, next);
  const bool interrupted = next.outcome.stop == Stop::interrupted;
  // The last whole rule is better than the best so far of the next.
  if (!interrupted || !job.method.make) job.report = std::move(next);
  if (interrupted) throw Interrupted();

  const Rule rule = job.report.rule ? *job.report.rule : job.training->no_rule(job.answers);
  use(job, method_of(rule, rule_inputs(rule, job.columns)), scanner);
  job.stale = false;
  job.odd_examples.clear();
  for (const TrainingSet::Odd& example : odd)
    job.odd_examples.push_back(question_example(example, job));
}

/// Gives answers the inputs of their rows.
class AnswerFetcher final : public Visitor {
 public:
  AnswerFetcher(const std::multimap<size_t, const Answer*>& by_row, Job& job)
      : by_row_(by_row), job_(job) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      for (auto [entry, end] = by_row_.equal_range(record.row); entry != end; ++entry) {
        Answer answer = *entry->second;
        const table::Cells inputs = pick_(batch.with_derived(record));
        // An answer that was given for another table may name a row that is not its own.
        if (!std::ranges::equal(answer.inputs, inputs.first(answer.inputs.size()))) continue;
        answer.inputs.assign(inputs.begin(), inputs.end());
        found_.push_back(std::move(answer));
      }
    }
  }

  void commit() override {
    for (Answer& answer : found_) job_.answers.add(std::move(answer));
    found_.clear();
  }

 private:
  const std::multimap<size_t, const Answer*>& by_row_;
  Job& job_;
  Picker pick_{job_.columns.inputs};
  std::vector<Answer> found_;
};

/// The job learned again with more inputs. Null if some answer belongs to no row.
std::unique_ptr<Job> with_derived(const Job& plain, const std::vector<DerivedColumn>& derived,
                                  bool as_trial, Scanner& scanner, const References& references,
                                  const Options& options) {
  auto job = std::make_unique<Job>(Job{
      .columns = plain.columns, .writes_answers = plain.writes_answers, .report = plain.report});
  Columns& columns = job->columns;
  std::vector<Derivation> derivations;
  for (const DerivedColumn& one : derived) {
    const auto at =
        std::ranges::find(columns.input_names, one.column) - columns.input_names.begin();
    derivations.push_back({one.kind, columns.inputs[at]});
    columns.input_names.push_back(one.name());
  }
  std::ranges::copy(scanner.derive(derivations), std::back_inserter(columns.inputs));

  std::multimap<size_t, const Answer*> by_row;
  for (const auto* answers : {&plain.answers.all(), &plain.answers.set_aside()}) {
    for (const Answer& answer : *answers) by_row.emplace(answer.row, &answer);
  }
  if (by_row.contains(0)) return nullptr;
  const size_t last_row =
      std::max(plain.training->last_held_row(), by_row.empty() ? 0 : by_row.rbegin()->first);
  job->training = std::make_unique<TrainingSet>(scanner, columns, references);
  scanner.scan("reading",
               together({job->training->collector(),
                         [&] { return std::make_unique<AnswerFetcher>(by_row, *job); }}),
               as_trial ? last_row + rows_for_trial : SIZE_MAX);
  if (job->answers.all().size() < plain.answers.all().size()) return nullptr;
  job->typed = job->training->typed();
  learn_as_it_is(*job, scanner, options);
  return job;
}

/// Whether the rule gives numbers case by case, as any could for a few examples.
bool lists_numbers(const Job& job) {
  const text::DecisionList& program = job.report.rule->model().program;
  bool by_cases = program.size() > 1;
  text::each_step(program, [&](const text::Piece&, const text::Step& step) {
    by_cases |= step.find<text::Table>() != nullptr;
  });
  const auto is_number = [](const Answer& example) {
    return text::number_in(example.output).has_value();
  };
  return by_cases && std::ranges::all_of(job.typed.all(), is_number) &&
         std::ranges::all_of(job.answers.all(), is_number);
}

bool reads_derived(const Job& job) {
  return std::ranges::any_of(job.method.reads, [&](size_t at) { return at >= job.columns.width; });
}

}  // namespace

void use(Job& job, Method method, const Scanner& scanner) {
  job.method = std::move(method);
  // No one is there to answer for lines in a pipe.
  if (scanner.reads_lines()) job.method.check_below = 0;
  // A cell from earlier rows is also blank where it is unknown.
  if (reads_derived(job)) job.method.passes_blanks = false;
  job.report.reads.clear();
  for (const size_t column : job.method.reads) {
    if (column < scanner.width()) require_unique(scanner.header(), column);
    job.report.reads.push_back(job.columns.label_of(column));
  }
  heed_marks(job, scanner);
}

void learn(std::unique_ptr<Job>& job, Scanner& scanner, const References& references,
           const Options& options) {
  learn_as_it_is(*job, scanner, options);
  const bool needs_more = !is_solved(*job) || !job->answers.set_aside().empty();
  if (!(needs_more || lists_numbers(*job)) || job->report.examples < least_examples ||
      job->report.outcome.stop == Stop::time || job->columns.inputs.back() >= job->columns.width) {
    return;
  }

  const size_t before = scanner.derived();
  std::vector<DerivedColumn> derived = job->training->worth_deriving(job->answers);
  for (const bool as_trial : {true, false}) {
    auto next = derived.empty()
                    ? nullptr
                    : with_derived(*job, derived, as_trial, scanner, references, options);
    const bool helps = next && is_solved(*next) && reads_derived(*next) &&
                       (needs_more || next->training->cost() < job->training->cost());
    if (helps && (!as_trial || scanner.read_to_end())) {
      job = std::move(next);
      return;
    }
    scanner.keep_derived(before);
    if (!helps) return;
    std::erase_if(derived, [&](const DerivedColumn& one) {
      return std::ranges::count(next->report.rule->columns(), one.name()) == 0;
    });
  }
}

}  // namespace ostend::filling
