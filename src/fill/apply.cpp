#include "fill/apply.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "fill/asides.hpp"
#include "fill/questions.hpp"

namespace ostend::filling {
namespace {

using std::size_t;

/// What the threads of a pass share of one column.
struct Shared {
  const Job& job;
  size_t index;
  size_t checked_row;  ///< For a spot check.
  Tally tally;
};

/// One thread's work on one column.
class ColumnFiller {
 public:
  ColumnFiller(Shared& shared, const FillOutput& output, std::vector<FilledRow>& rows)
      : shared_(shared), guesses_(output.guess), lists_(output.on_rows), rows_(rows) {}

  /// `results` may be null.
  void fill(const table::Batch& batch, table::Results* results) {
    for (const table::Record& record : batch.records) {
      const std::string_view value =
          columns_.holds_data(record) ? value_for(batch, record) : pass_over(batch, record);
      if (results != nullptr) results->add(value);
    }
  }

  void commit() { shared_.tally.take(tally_); }

 private:
  /// What to write into the row's cell; empty to leave the row as it is.
  std::string_view value_for(const table::Batch& batch, const table::Record& record) {
    const table::Cells cells = batch.with_derived(record);
    const RowPlace place{record.row, record.line};
    if (const table::Mark mark = batch.mark(record, columns_.target);
        mark.is_merged || (mark.is_formula && columns_.is_open(record.row, cells))) [[unlikely]] {
      add(tally_.asides, Aside{place, mark.is_merged ? "merged" : "formula"});
      return "";
    }
    Guess guess = guesser_.guess(batch, record);
    if (record.row == shared_.checked_row) {
      guess.doubt = Doubt::spot_check;
      guess.cause = static_cast<std::uint32_t>(guess.doubt);
    }
    if (!columns_.is_open(record.row, cells)) {
      if (shared_.job.writes_answers && is_answered(record.row, cells)) return *guess.value;
      compare(place, columns_.output_in(cells), guess);
      return "";
    }
    if (lists_) list(place, guess, /*mismatch=*/false);
    if (guess.sure()) {
      tally_.add_sure(place, cells, guess);
      return guess.value.value_or("");
    }
    tally_.add_doubtful(place, cells, guess);
    if (!guesses_ || !guess.value) return "";
    ++tally_.guessed;
    return *guess.value;
  }

  bool is_answered(size_t row, table::Cells cells) {
    const Answer* answer = guesser_.answer(cells);
    return answer != nullptr && answer->row == row && !answer->output.empty();
  }

  [[gnu::cold]] std::string_view pass_over(const table::Batch& batch, const table::Record& record) {
    const table::Cells cells = batch.with_derived(record);
    const RowPlace place{record.row, record.line};
    if (record.role == table::Role::gap || table::all_blank(cells)) return "";
    // An answer shows that the row is to be filled after all.
    if (columns_.fits(record) && guesser_.answer(cells) != nullptr) return value_for(batch, record);
    if (record.role == table::Role::data) {
      add(tally_.ragged, place);
    } else {
      add(tally_.asides, Aside{place, name(record.role)});
      if (lists_)
        rows_.push_back({.row = place.row, .target = shared_.index, .aside = name(record.role)});
    }
    return "";
  }

  [[gnu::noinline]] void compare(RowPlace place, std::string_view found, const Guess& guess) {
    tally_.doubts_filled |= !guess.sure();
    const bool no_rule = guess.doubt == Doubt::unfit && shared_.job.method.reads.empty();
    if (guess.value.value_or("") == found || no_rule) return;
    if (lists_) list(place, guess, /*mismatch=*/true);
    Mismatch mismatch{place};
    if (tally_.mismatches.count < tally_.mismatches.most) {
      mismatch = {place, std::string(found), std::optional<std::string>(guess.value)};
    }
    add(tally_.mismatches, std::move(mismatch));
  }

  void list(RowPlace place, const Guess& guess, bool mismatch) {
    rows_.push_back({place.row, std::optional<std::string>(guess.value), guess.doubt, mismatch,
                     guess.confidence, shared_.index, guess.cause});
  }

  Shared& shared_;
  const Columns& columns_ = shared_.job.columns;
  bool guesses_;
  bool lists_;
  std::vector<FilledRow>& rows_;
  Guesser guesser_{shared_.job};
  Tally tally_;
};

class Filler final : public Visitor {
 public:
  Filler(std::deque<Shared>& columns, const std::vector<table::Target>& targets, table::Sink* sink,
         const FillOutput& output)
      : sink_(sink), output_(output), results_(sink != nullptr ? targets.size() : 0) {
    for (Shared& column : columns) {
      fillers_.emplace_back(column, output, rows_);
      const size_t at =
          std::ranges::find(targets, column.job.columns.target_name, &table::Target::name) -
          targets.begin();
      places_.push_back(at < results_.size() ? &results_[at] : nullptr);
    }
  }

  void visit(const table::Batch& batch) override {
    for (table::Results& results : results_) results.clear();
    for (size_t at = 0; at < fillers_.size(); ++at) fillers_[at].fill(batch, places_[at]);
    if (fillers_.size() > 1) std::ranges::stable_sort(rows_, {}, &FilledRow::row);
    if (sink_ != nullptr) sink_->render(batch, results_, rendered_);
  }

  void commit() override {
    if (sink_ != nullptr) sink_->write(rendered_.view());
    if (output_.on_rows) output_.on_rows(rows_);
    for (ColumnFiller& filler : fillers_) filler.commit();
    rendered_.clear();
    rows_.clear();
  }

 private:
  table::Sink* sink_;
  const FillOutput& output_;
  std::deque<ColumnFiller> fillers_;
  std::vector<table::Results> results_;
  std::vector<table::Results*> places_;  ///< Of each filler's results.
  Bytes rendered_;
  std::vector<FilledRow> rows_;
};

void report_on(Job& job, Tally& tally) {
  job.questions = questions_of(tally, job);
  job.questions.insert(job.questions.end(), job.odd_examples.begin(), job.odd_examples.end());

  job.has_doubts = tally.doubtful > 0 || tally.doubts_filled || tally.mismatches.count > 0;

  FillReport& report = job.report;
  report.sure = tally.sure;
  report.doubtful = tally.doubtful;
  report.guessed = tally.guessed;
  report.odd_examples = job.odd_examples.size();
  report.mismatches = std::move(tally.mismatches);
  report.ragged = std::move(tally.ragged);
  report.asides = std::move(tally.asides);
  report.unusual = unusual_rows(tally, job);
  report.doubts = {};
  report.questions.clear();
  absl::flat_hash_set<std::uint32_t> listed;
  for (const auto& [group, row] : job.questions) {
    report.questions.push_back(group);
    if (group.cause == 0 || listed.insert(group.cause).second) add(report.doubts, group);
  }
}

}  // namespace

std::vector<table::Target> targets_of(const Jobs& jobs) {
  std::vector<table::Target> targets;
  for (const auto& job : jobs) {
    if (job->can_fill()) targets.push_back({job->columns.target, job->columns.target_name});
  }
  std::ranges::sort(targets, {}, &table::Target::column);
  // New columns close up where one before them has no rule.
  size_t next = jobs[0]->columns.width;
  for (table::Target& target : targets) {
    if (target.column >= next) target.column = next++;
  }
  return targets;
}

void apply(Scanner& scanner, const Jobs& jobs, table::Sink* sink, const FillOutput& output) {
  std::deque<Shared> columns;
  for (const auto& job : jobs) {
    const bool checks = job->method.check_below > 0;
    columns.push_back(
        {*job, columns.size(), checks ? Guesser(*job).spot_check(scanner.sample()) : 0});
  }
  const std::vector<table::Target> targets = targets_of(jobs);
  scanner.scan(sink != nullptr ? "filling" : "checking",
               [&] { return std::make_unique<Filler>(columns, targets, sink, output); });
  for (Shared& column : columns) report_on(*jobs[column.index], column.tally);
}

}  // namespace ostend::filling
