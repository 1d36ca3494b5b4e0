// How a cell is computed: by a rule, or by a program of the string domain.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "ostend/program.hpp"
#include "ostend/text.hpp"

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

  /// The columns that it reads dates from, each with the first year that two digits stand for.
  std::vector<std::pair<std::size_t, int>> centuries;

  /// Whether a row that is blank in all of those has an empty result, unless an example says
  /// otherwise. Not so for a rule that gives labels, which may well have one for such rows.
  bool passes_blanks = true;

  bool quick = false;      ///< Quicker than remembering its results.
  double check_below = 0;  ///< The chance of being all right that needs no spot check.
};

/// `inputs` are the table's columns for those of the rule.
Method method_of(const Rule& rule, std::vector<std::size_t> inputs);

/// Whether any row that would unsettle the rule is one that the rule itself doubts. Then a table
/// without doubts needs no survey.
bool notices_contrary_rows(const Rule& rule);

/// Whether it doubts dates or numbers that have two readings.
bool has_open_convention(const Rule& rule);

/// For a column that has no examples yet.
Method no_method();

Method method_of(const Program& program, std::size_t input);

}  // namespace ostend::filling
