#include "fill/apply.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <utility>

#include "fill/review.hpp"
#include "fill/writer.hpp"

namespace ostend::filling {
namespace {

struct Job {
  const Knowledge& knowledge;
  const FillSettings& settings;
  bool lists_rows;
  std::optional<TableWriter> table;
  Tally tally;
};

class Filler final : public Visitor {
 public:
  explicit Filler(Job& job) : job_(job), guesser_(job.knowledge) {}

  void visit(const table::Batch& batch) override {
    const bool checks =
        job_.knowledge.method.check_below > 0 && !job_.settings.settled && !job_.settings.lines;
    const auto top = std::ranges::find_if(
        batch.records, [](const table::Record& record) { return record.row > 0; });
    if (checks && top != batch.records.end() && top->row == 1) {
      checked_row_ = guesser_.spot_check(batch, job_.settings);
    }
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      const std::string_view value = record.row > 0 ? value_for(record, cells) : "";
      if (job_.table) job_.table->append(text_, record, cells, value);
    }
  }

  void commit() override {
    if (job_.table) job_.table->write(text_);
    if (job_.lists_rows) job_.settings.on_rows(rows_);
    job_.tally.take(tally_);
    text_.clear();
    rows_.clear();
  }

 private:
  /// What to write into the row's cell; empty to leave the row as it is.
  std::string_view value_for(const table::Record& record, table::Cells cells) {
    const Columns& columns = job_.knowledge.columns;
    const RowPlace place{record.row, record.line};
    if (!columns.fits(cells)) {
      if (!table::all_blank(cells)) add(tally_.ragged, place);
      return "";
    }
    Guess guess = guesser_.guess(cells);
    if (record.row == checked_row_) {
      guess.doubt = Doubt::spot_check;
      guess.cause = static_cast<std::uint32_t>(guess.doubt);
    }
    if (!is_open(record, cells, columns, job_.settings)) {
      compare(place, columns.target_cell(cells), guess);
      return "";
    }
    list(place, guess, /*mismatch=*/false);
    if (guess.sure()) {
      tally_.add_sure(place, cells, guess);
      return guess.value.value_or("");
    }
    tally_.add_doubtful(place, cells, guess);
    if (!job_.settings.guess || !guess.value) return "";
    ++tally_.guessed;
    return *guess.value;
  }

  void compare(RowPlace place, std::string_view found, const Guess& guess) {
    const bool no_rule = guess.doubt == Doubt::unfit && job_.knowledge.method.reads.empty();
    if (guess.value.value_or("") == found || no_rule) return;
    list(place, guess, /*mismatch=*/true);
    Mismatch mismatch{place};
    if (tally_.mismatches.count < tally_.mismatches.most) {
      mismatch = {place, std::string(found), std::optional<std::string>(guess.value)};
    }
    add(tally_.mismatches, std::move(mismatch));
  }

  void list(RowPlace place, const Guess& guess, bool mismatch) {
    if (!job_.lists_rows) return;
    rows_.push_back({place.row, std::optional<std::string>(guess.value), guess.doubt, mismatch,
                     guess.confidence});
  }

  Job& job_;
  Guesser guesser_;
  std::size_t checked_row_ = 0;
  Tally tally_;
  std::string text_;
  std::vector<FilledRow> rows_;
};

}  // namespace

std::vector<Question> apply(Sheet& sheet, const Knowledge& knowledge, const FillSettings& settings,
                            const std::vector<Question>& odd_examples, Outlets outlets,
                            FillReport& report) {
  Job job{knowledge, settings, outlets.rows && settings.on_rows};
  if (outlets.table && settings.output) {
    job.table.emplace(settings, sheet.layout(), knowledge.columns);
  }
  // Opened first, so that a path that cannot be written costs no pass.
  std::optional<OutputFile> review;
  if (!settings.review.empty()) review.emplace(settings.review);
  sheet.scan(outlets.table ? "filling" : "checking", [&] { return std::make_unique<Filler>(job); });

  Tally& tally = job.tally;
  std::vector<Question> questions = questions_of(tally, knowledge, sheet.header());
  const bool asks_all = questions.size() == tally.doubtful;
  questions.insert(questions.end(), odd_examples.begin(), odd_examples.end());
  if (review) {
    write_review(*review, questions, asks_all ? nullptr : &sheet, knowledge, settings);
    review->commit();
  }
  if (job.table) job.table->commit();

  report.sure = tally.sure;
  report.doubtful = tally.doubtful;
  report.guessed = tally.guessed;
  report.odd_examples = odd_examples.size();
  report.mismatches = std::move(tally.mismatches);
  report.ragged = std::move(tally.ragged);
  report.unusual = unusual_rows(tally, knowledge, sheet.header());
  report.doubts = {};
  absl::flat_hash_set<std::uint32_t> listed;
  report.questions.clear();
  for (const Question& question : questions) {
    if (report.questions.size() < report.doubts.most) report.questions.push_back(question.group);
    if (question.cause == 0 || listed.insert(question.cause).second)
      add(report.doubts, question.group);
  }
  return questions;
}

}  // namespace ostend::filling
