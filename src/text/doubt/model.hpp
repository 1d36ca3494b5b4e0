// What lies behind a `Rule`: the program, and all that it needs to doubt its results.
//
// Each thing that speaks against a row adds to the odds that its result is wrong, and the row's
// confidence rises with 1 / (1 + odds). The odds are worked out once, when the rule is learned, and
// are saved with it. So `run` doubts as `fill` did, whatever a later release has fitted.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/text.hpp"
#include "text/doubt/calibration.hpp"
#include "text/doubt/statistics.hpp"
#include "text/doubt/traits.hpp"
#include "text/language/program.hpp"

namespace ostend::text {

using Odds = float;

/// Values of one trait: a union of flags, or a list of labels.
struct TraitValues {
  std::uint64_t flags = 0;
  std::vector<std::uint64_t> labels;

  /// What is new in the value; zero if nothing is.
  std::uint64_t novelty(Trait trait, std::uint64_t value) const;
  void add(Trait trait, std::uint64_t value);
};

/// A trait in which rows may differ from every example, and what it means if one does.
struct Watch {
  Trait trait;
  TraitValues seen;    ///< In the examples.
  TraitValues common;  ///< In the examples, or often in the table that they came from.
  Odds odds = 0;       ///< Of a value that is common.
  Odds rare_odds = 0;  ///< Of one that is not.
};

/// A piece, a cell or the result, with the watches on it.
struct Watched {
  Foci focus = focus::result;
  std::size_t index = 0;  ///< Of the piece or the column.
  std::vector<double> deciles;
  std::vector<Watch> watches;  ///< In the order of their traits.

  bool is_cell() const { return focus == focus::cell || focus == focus::other; }
};

/// The doubt of the rows that take one branch of the program.
struct BranchDoubt {
  Odds odds = 0;  ///< That the branch is wrong even where a row is just like its examples.
  std::vector<Watched> watched;
};

/// Another program that fits the examples, and stands for all that behave like it.
struct Rival {
  DecisionList program;
  Odds odds = 0;          ///< Where it gives something else.
  Odds failing_odds = 0;  ///< Where it has no result.

  /// Whether it can part from the best program even on rows of a shape on which both agreed.
  bool always = false;
};

/// A convention by which the program reads a column.
struct Assumption {
  std::size_t column = 0;
  Convention convention = Convention::month_first;
  bool shown = true;                ///< An example or a row allows no other.
  std::uint64_t contrary = no_row;  ///< A row that allows only the other.
  bool mixed = false;               ///< The examples follow both.

  bool holds() const { return shown && !mixed && contrary == no_row; }
};

struct Model {
  std::vector<std::string> columns;  ///< Those that the program names come first.
  std::string target;
  DecisionList program;  ///< Empty if there is no rule, and only questions to be chosen.

  /// One for each branch. A rule written by hand has none, and finds no row unfamiliar.
  std::vector<BranchDoubt> branches;

  std::vector<Rival> rivals;
  std::vector<std::string> agreed_shapes;  ///< Of read cells, on which all rivals agreed.
  std::vector<Assumption> assumptions;

  /// The masks of the read cells of some rows, from which an export makes up rows like them.
  std::vector<std::vector<std::string>> masks;

  std::string formula_starts;     ///< Those that some example's output began with.
  Doubt every_row = Doubt::none;  ///< A doubt that holds whatever the row.
  Calibration calibration;
  double least_confidence = 0.5;  ///< Of a sure row.

  /// Before a table counts as done, its least confident row is asked about if the chance that
  /// all rows are right is below this.
  double check_below = 0;

  Odds most_odds() const { return static_cast<Odds>(1 / calibration.chance(least_confidence) - 1); }

  /// Weighs the assumptions against the rows of a table. `surveyed` gives each column's place
  /// there.
  void settle(const Statistics& statistics,
              const std::function<std::size_t(std::size_t)>& surveyed);
};

/// The convention by which a step reads, if it is one that goes by a convention.
std::optional<Convention> convention_of(const Step& step);

/// One for each convention and column that the program reads by.
std::vector<Assumption> assumptions_of(const DecisionList& program);

/// The program with the other convention in the steps that make the assumption.
DecisionList with_opposite(const DecisionList& program, const Assumption& assumption);

/// Whether a spreadsheet would run the text. A negative number or percentage is no formula.
bool is_formula(std::string_view text);

}  // namespace ostend::text
