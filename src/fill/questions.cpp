#include "fill/questions.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "text/doubt/questions.hpp"

namespace ostend::filling {
namespace {

using std::size_t;
using Views = std::vector<std::string_view>;

constexpr size_t most_chosen = 10;

/// The cells that the rule reads; or, where it reads none, the first few inputs.
NamedCells named_cells(const std::vector<std::string>& row, const Job& job) {
  constexpr size_t most_unread = 8;
  std::vector<size_t> shown = job.method.reads;
  for (const size_t column :
       job.method.reads.empty() ? job.columns.inputs : std::vector<size_t>()) {
    if (column != Columns::absent && shown.size() < most_unread) shown.push_back(column);
  }
  NamedCells cells;
  for (const size_t column : shown) cells.emplace_back(job.columns.label_of(column), row[column]);
  return cells;
}

/// The cells that the rule reads of every example and answer, each joined as one text.
absl::flat_hash_set<std::string> read_in_examples(const Job& job) {
  const std::vector<size_t>& inputs = job.columns.inputs;
  absl::flat_hash_set<std::string> known;
  std::string buffer;
  for (const Answers* examples : {&job.answers, &job.typed}) {
    for (const Answer& example : examples->all()) {
      Views cells;
      for (const size_t column : job.method.reads) {
        cells.push_back(example.inputs[std::ranges::find(inputs, column) - inputs.begin()]);
      }
      if (!cells.empty()) known.emplace(joined(cells, buffer));
    }
  }
  return known;
}

class Accepter final : public Visitor {
 public:
  Accepter(std::uint32_t cause, const Job& job, std::vector<Answer>& accepted)
      : cause_(cause), job_(job), accepted_(accepted) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.with_derived(record);
      if (!job_.columns.awaits_result(batch, record)) continue;
      const Guess guess = guesser_.guess(batch, record);
      if (guess.cause != cause_ || !guess.value) continue;
      const table::Cells inputs = guesser_.inputs(cells);
      found_.push_back({{inputs.begin(), inputs.end()},
                        std::string(*guess.value),
                        "the accepted guess for row " + std::to_string(record.row),
                        record.row});
    }
  }

  void commit() override {
    std::ranges::move(found_, std::back_inserter(accepted_));
    found_.clear();
  }

 private:
  std::uint32_t cause_;
  const Job& job_;
  std::vector<Answer>& accepted_;
  Guesser guesser_{job_};
  std::vector<Answer> found_;
};

}  // namespace

std::vector<Question> questions_of(const Tally& tally, const Job& job) {
  if (tally.doubtful == 0) return {};
  Guesser guesser(job);
  const auto explain = [&](const RowGroup& one) {
    const Views cells(one.cells.begin(), one.cells.end());
    Explanation explanation = guesser.explain(cells, one.guess.cause);
    if (one.guess.doubt == Doubt::spot_check) {
      explanation.reason = "a spot check of the row that is least like the examples";
      const std::string oddity = guesser.appraise(cells).oddity;
      if (!oddity.empty()) explanation.reason += ": " + oddity;
    }
    return explanation;
  };
  const absl::flat_hash_set<std::string> known = read_in_examples(job);
  Picker read(job.method.reads);
  std::string buffer;
  std::vector<text::Cluster> clusters;
  for (const RowGroup& one : tally.clusters.all()) {
    const Views cells(one.cells.begin(), one.cells.end());
    clusters.push_back(
        {one.count, guesser.appraise(cells).grounds, known.contains(joined(read(cells), buffer))});
  }

  std::vector<Question> questions;
  const auto ask = [&](const RowGroup& one) {
    const DoubtGroup group{
        one.guess.doubt, std::max(tally.groups.count(one.guess.cause), one.count),
        one.place,       named_cells(one.cells, job),
        explain(one),    job.columns.target_name,
        one.guess.cause};
    questions.push_back({group, one.cells});
  };
  for (const size_t index : text::choose_questions(clusters, most_chosen)) {
    ask(tally.clusters.all()[index]);
  }
  const size_t chosen = questions.size();
  for (const RowGroup& one : tally.groups.all()) {
    const std::span<const Question> first(questions.data(), chosen);
    const auto is_alike = [&](const Question& asked) {
      return asked.group.cause == one.guess.cause;
    };
    if (std::ranges::none_of(first, is_alike)) ask(one);
  }
  std::ranges::stable_sort(std::span(questions).subspan(chosen), std::greater(),
                           [](const Question& question) { return question.group.count; });
  return questions;
}

std::vector<UnusualRow> unusual_rows(const Tally& tally, const Job& job) {
  Guesser guesser(job);
  std::vector<UnusualRow> rows;
  for (const RowGroup& one : tally.unusual) {
    const Views cells(one.cells.begin(), one.cells.end());
    std::string oddity = guesser.appraise(cells).oddity;
    if (oddity.empty()) continue;
    rows.push_back({one.place, named_cells(one.cells, job),
                    guesser.explain(cells, one.guess.cause).candidates[0], one.guess.confidence,
                    std::move(oddity)});
  }
  return rows;
}

Question question_example(const TrainingSet::Odd& example, const Job& job) {
  const auto& [place, row, implied] = example;
  const Explanation explanation{
      "the rule does not give this example; is it a case of its own (#1) or a mistake?",
      {row[job.columns.target], implied.value_or("")}};
  return {
      {Doubt::odd_example, 1, place, named_cells(row, job), explanation, job.columns.target_name},
      row};
}

std::vector<Answer> accept_group(std::uint32_t cause, Scanner& scanner, const Job& job) {
  std::vector<Answer> accepted;
  scanner.scan("checking", [&] { return std::make_unique<Accepter>(cause, job, accepted); });
  return accepted;
}

}  // namespace ostend::filling
