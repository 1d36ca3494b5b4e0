// From a row of the table to the guess for its cell.
#pragma once

#include <memory>
#include <vector>

#include "fill/job.hpp"
#include "fill/marks.hpp"
#include "fill/repeats.hpp"

namespace ostend::filling {

/// One for each thread.
class Guesser {
 public:
  explicit Guesser(const Job& job);

  /// The value lasts until the next call.
  Guess guess(table::Cells cells) {
    if (has_answers_) {
      if (const Answer* given = answer(cells)) return {given->output};
    }
    Guess made = make(rule_inputs_(cells));
    if (!made.sure()) [[unlikely]]
      made = excuse(cells, made);
    return made;
  }

  /// The same for a row that is to be filled, whose marks may cast doubt too.
  Guess guess(const table::Batch& batch, const table::Record& record) {
    return batch.marks.empty() ? guess(batch.with_derived(record)) : guess_marked(batch, record);
  }

  Explanation explain(table::Cells cells, std::uint32_t cause);
  Appraisal appraise(table::Cells cells) { return maker_->appraise(rule_inputs_(cells)); }

  /// Many rows that are each likely right may still hide a wrong one. So if all of a table's
  /// first rows are sure, but not likely enough to be all right, this gives the least confident for
  /// a person to confirm; else 0.
  std::size_t spot_check(const table::Batch& first);

  /// Null if the row has none.
  const Answer* answer(table::Cells cells) { return job_.answers.find(inputs(cells), key_); }

  /// The cells that answers go by.
  table::Cells inputs(table::Cells cells) { return all_inputs_(cells); }

 private:
  Guess make(Cells inputs) {
    return repeats_.recall(inputs, [&] { return maker_->apply(inputs); });
  }

  /// A row that repeats an example, or is blank, needs no question.
  Guess excuse(table::Cells cells, const Guess& made);
  Guess guess_marked(const table::Batch& batch, const table::Record& record);

  const Job& job_;
  std::unique_ptr<CellMaker> maker_;
  bool has_answers_ = !job_.answers.all().empty();
  Picker rule_inputs_;
  Picker read_;
  Picker all_inputs_;
  Repeats repeats_;
  MarkChecker marks_{job_};
  std::string key_;
};

}  // namespace ostend::filling
