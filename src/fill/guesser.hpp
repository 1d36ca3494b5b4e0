// From a row of the table to the guess for its cell.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "fill/answers.hpp"
#include "fill/repeats.hpp"

namespace ostend::filling {

/// Computes a cell from a row's inputs. Each thread has its own.
class CellMaker {
 public:
  virtual ~CellMaker() = default;
  virtual Guess apply(Cells cells) = 0;
  virtual Explanation explain(Cells cells) = 0;
  virtual Appraisal appraise(Cells) { return {}; }
};

struct Method {
  std::function<std::unique_ptr<CellMaker>()> make;
  std::vector<std::size_t> inputs;  ///< The table's columns that a maker takes.
  std::vector<std::size_t> reads;   ///< Those of them that its results come from.

  /// Whether a row that is blank in all of those has an empty result, unless an example says
  /// otherwise. Not so for a rule that gives labels, which may well have one for such rows.
  bool passes_blanks = true;

  double check_below = 0;  ///< The chance of being all right that needs no spot check.
  bool learns = false;     ///< Whether answers are among its examples.
};

/// All that says what belongs in a row's cell.
struct Knowledge {
  const Columns& columns;
  const Method& method;
  const Answers& answers;

  /// Examples that were typed into the table. A row with the same inputs needs no question.
  const Answers& typed;
};

/// One for each thread.
class Guesser {
 public:
  explicit Guesser(const Knowledge& knowledge);

  /// The value lasts until the next call.
  Guess guess(table::Cells cells);
  Explanation explain(table::Cells cells) { return maker_->explain(rule_inputs_(cells)); }
  Appraisal appraise(table::Cells cells) { return maker_->appraise(rule_inputs_(cells)); }

  /// Many rows that are each likely right may still hide a wrong one. So if all of a table's
  /// first rows are sure, but not likely enough to be all right, this gives the least confident for
  /// a person to confirm; else 0.
  std::size_t spot_check(const table::Batch& first, const FillSettings& settings);

  /// The cells that answers go by.
  table::Cells inputs(table::Cells cells) { return all_inputs_(cells); }

 private:
  struct Known {
    std::optional<std::string> value;
    Guess guess;
  };

  Guess make(Cells inputs);

  const Knowledge& knowledge_;
  std::unique_ptr<CellMaker> maker_;
  Repeats<Known> repeats_;
  Picker rule_inputs_;
  Picker read_;
  Picker all_inputs_;
  std::string key_;
};

/// Whether the row's cell is there to be filled.
bool is_open(const table::Record& record, table::Cells cells, const Columns& columns,
             const FillSettings& settings);

}  // namespace ostend::filling
