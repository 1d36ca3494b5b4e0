#include "fill/apply.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

#include "fill/repeats.hpp"
#include "fill/review.hpp"
#include "fill/writer.hpp"

namespace ostend::filling {
namespace {

/// Rows with yet other causes are counted, but in no group.
constexpr std::size_t most_causes = 1000;

template <class Item>
void add(Listing<Item>& listing, Item item) {
  if (listing.first.size() < listing.most) listing.first.push_back(std::move(item));
  ++listing.count;
}

template <class Item>
void move_into(Listing<Item>& total, Listing<Item>& part) {
  total.count += part.count - part.first.size();
  for (Item& item : part.first) add(total, std::move(item));
  part = {};
}

/// What became of some rows: of one batch, or of all so far.
struct Tally {
  std::size_t sure = 0;
  std::size_t doubtful = 0;
  std::size_t guessed = 0;
  Listing<Mismatch> mismatches;
  Listing<RowPlace> ragged;
  std::vector<Question> questions;
  absl::flat_hash_map<std::uint32_t, std::size_t> by_cause;

  /// The group of that cause, which is new if its count is 0. Null if there are too many.
  Question* group(std::uint32_t cause, std::size_t most) {
    if (questions.size() >= most && !by_cause.contains(cause)) return nullptr;
    const auto [entry, fresh] = by_cause.try_emplace(cause, questions.size());
    if (fresh) questions.push_back({cause});
    return &questions[entry->second];
  }

  void take(Tally& part) {
    sure += std::exchange(part.sure, 0);
    doubtful += std::exchange(part.doubtful, 0);
    guessed += std::exchange(part.guessed, 0);
    move_into(mismatches, part.mismatches);
    move_into(ragged, part.ragged);
    for (Question& question : part.questions) {
      Question* own = group(question.cause, most_causes);
      if (own == nullptr) continue;
      if (own->group.count == 0) {
        *own = std::move(question);
      } else {
        own->group.count += question.group.count;
      }
    }
    part.questions.clear();
    part.by_cause.clear();
  }
};

struct Job {
  const Columns& columns;
  const Method& method;
  const Answers& answers;
  const FillSettings& settings;
  bool lists_rows;
  std::optional<TableWriter> table;
  std::optional<OutputFile> review;
  Tally tally;
};

class Filler final : public Visitor {
 public:
  explicit Filler(Job& job)
      : job_(job),
        maker_(job.method.make()),
        rule_inputs_(job.method.inputs),
        all_inputs_(job.columns.inputs) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      const std::string_view value = record.row > 0 ? value_for(record, cells) : "";
      if (job_.table) job_.table->append(text_, record, cells, value);
    }
  }

  void commit() override {
    if (job_.table) job_.table->write(text_);
    if (job_.review) job_.review->write(review_text_);
    if (job_.lists_rows) job_.settings.on_rows(rows_);
    job_.tally.take(tally_);
    text_.clear();
    review_text_.clear();
    rows_.clear();
  }

 private:
  struct Known {
    std::optional<std::string> value;
    Doubt doubt;
    std::uint32_t cause;
  };

  /// What to write into the row's cell; empty to leave the row as it is.
  std::string_view value_for(const table::Record& record, table::Cells cells) {
    const RowPlace place{record.row, record.line};
    if (!job_.columns.fits(cells)) {
      if (!table::all_blank(cells)) add(tally_.ragged, place);
      return "";
    }
    const Guess guess = guess_for(cells);
    const std::string_view found = job_.columns.target_cell(cells);
    if (!table::is_blank(found) || record.row <= job_.settings.examples.value_or(0)) {
      if (guess.value.value_or("") == found) return "";
      if (job_.lists_rows) {
        rows_.push_back({record.row, std::optional<std::string>(guess.value), guess.doubt, true});
      }
      Mismatch mismatch{place};
      if (tally_.mismatches.count < tally_.mismatches.most) {
        mismatch = {place, std::string(found), std::optional<std::string>(guess.value)};
      }
      add(tally_.mismatches, std::move(mismatch));
      return "";
    }

    if (job_.lists_rows) {
      rows_.push_back({record.row, std::optional<std::string>(guess.value), guess.doubt});
    }
    if (guess.sure()) {
      ++tally_.sure;
      return guess.value.value_or("");
    }
    const bool guessed = job_.settings.guess && guess.value;
    guessed_ = guessed ? *guess.value : "";
    tally_.guessed += guessed ? 1 : 0;
    note_doubt(place, cells, guess);
    return guessed_;
  }

  Guess guess_for(table::Cells cells) {
    if (!job_.answers.all().empty()) {
      if (const Answer* answer = job_.answers.find(all_inputs_(cells), key_))
        return {answer->output};
    }
    const Cells inputs = rule_inputs_(cells);
    const Guess guess = make(inputs);
    // A row without inputs is done, unless an example has shown what such rows get.
    if (inputs.empty()) return table::all_blank(cells) ? Guess{""} : guess;
    return !guess.sure() && table::all_blank(inputs) ? Guess{""} : guess;
  }

  Guess make(Cells inputs) {
    const Known* known = repeats_.recall(inputs, [&] {
      const Guess guess = maker_->apply(inputs);
      return Known{std::optional<std::string>(guess.value), guess.doubt, guess.cause};
    });
    if (known == nullptr) return maker_->apply(inputs);
    return {known->value, known->doubt, known->cause};
  }

  void note_doubt(RowPlace place, table::Cells cells, const Guess& guess) {
    ++tally_.doubtful;
    Question& question = *tally_.group(guess.cause, ~std::size_t{0});
    if (question.group.count++ == 0) {
      question.group.doubt = guess.doubt;
      question.group.place = place;
      question.row.assign(cells.begin(), cells.end());
    }
    if (job_.review) {
      append_review_line(review_text_, place.row, all_inputs_(cells),
                         maker_->explain(rule_inputs_(cells)));
    }
  }

  Job& job_;
  std::unique_ptr<CellMaker> maker_;
  Repeats<Known> repeats_;
  Picker rule_inputs_;
  Picker all_inputs_;
  std::string key_;
  std::string guessed_;

  Tally tally_;
  std::string text_;
  std::string review_text_;
  std::vector<FilledRow> rows_;
};

}  // namespace

std::vector<Question> apply(Sheet& sheet, const Columns& columns, const Method& method,
                            const Answers& answers, const FillSettings& settings, bool final,
                            FillReport& report) {
  Job job{columns, method, answers, settings, final && settings.on_rows};
  if (report.outcome.status == Status::solved) {
    if (!settings.review.empty())
      job.review.emplace(settings.review).write(review_head(columns, answers));
    if (final && settings.output) job.table.emplace(settings, sheet.layout(), columns);
  }
  sheet.scan(final ? "filling" : "checking", [&] { return std::make_unique<Filler>(job); });
  if (job.review) job.review->commit();
  if (job.table) job.table->commit();

  Tally& tally = job.tally;
  report.sure = tally.sure;
  report.doubtful = tally.doubtful;
  report.guessed = tally.guessed;
  report.mismatches = std::move(tally.mismatches);
  report.ragged = std::move(tally.ragged);

  // The answer that settles the most rows is the most useful.
  std::ranges::stable_sort(tally.questions, std::greater(),
                           [](const Question& question) { return question.group.count; });
  const std::unique_ptr<CellMaker> maker = method.make();
  const std::vector<std::string> names = rule_names(sheet.header());
  Picker inputs(method.inputs);
  report.doubts = {};
  for (auto& [cause, group, row] : tally.questions) {
    const std::vector<std::string_view> cells(row.begin(), row.end());
    group.explanation = maker->explain(inputs(cells));
    for (const std::size_t column : method.reads)
      group.cells.emplace_back(names[column], row[column]);
    add(report.doubts, group);
  }
  return std::move(tally.questions);
}

}  // namespace ostend::filling
