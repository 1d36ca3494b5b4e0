#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/text.hpp"
#include "text/doubt/profile.hpp"
#include "text/doubt/statistics.hpp"
#include "text/doubt/units.hpp"
#include "text/language/program.hpp"

namespace ostend::text {

/// Another program that fits the examples, and is nearly as short.
struct Rival {
  Program program;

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

/// What lies behind a `Rule`: the program, and all that it needs to doubt its results.
struct Model {
  std::vector<std::string> columns;  ///< Those that the program names come first.
  std::string target;
  Program program;

  std::vector<Rival> rivals;
  std::vector<Assumption> assumptions;
  std::vector<Units> units;

  /// For each piece of each branch. A rule written by hand has none, and finds no row unfamiliar.
  std::vector<std::vector<Profile>> profiles;

  /// The weight of objection that every row starts with, if the examples bear the rule out poorly.
  float wariness = 0;

  /// Shapes of rows that were all familiar, and on which all rivals agreed.
  std::vector<std::string> shapes;

  std::vector<std::size_t> never_blank;  ///< Columns.
  std::string formula_starts;            ///< Those that some example's output began with.
  Doubt blanket = Doubt::none;           ///< A doubt that holds for every row.

  /// Weighs the assumptions against the rows of a table. `surveyed` gives each column's place
  /// there.
  void settle(const Statistics& statistics,
              const std::function<std::size_t(std::size_t)>& surveyed);
};

/// The convention by which a step reads, if it is one that goes by a convention.
std::optional<Convention> convention_of(const Step& step);

/// One for each convention and column that the program reads by.
std::vector<Assumption> assumptions_of(const Program& program);

/// The program with the other convention in the steps that make the assumption.
Program with_opposite(const Program& program, const Assumption& assumption);

/// Whether a spreadsheet would run the text. A plain negative number is no formula.
bool is_formula(std::string_view text);

std::string save_model(const Model& model);
Model load_model(std::string_view saved, const std::string& file);

}  // namespace ostend::text
