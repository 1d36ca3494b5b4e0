// Rules that read the rows before: differences, filling down and running totals.
//
// A rule still sees one row at a time. What it needs of earlier rows comes as further input
// columns, whose cells the caller supplies. To learn such a rule:
//
// 1. When `learn_rule` has not solved a task, add `derived_columns(task)` to its columns, and
//    learn again. Keep the second answer only if it is solved.
// 2. Give every example, and every row of the survey, a cell for each added column, from an
//    `Accumulator` that has seen all the table's rows in order: examples and rows to fill alike.
//    An example that is no row of the table has no such cells, and has to be left out.
// 3. Rows with the same plain cells may now differ, so an answer belongs to its own row alone.
//
// To run one, supply each of `Rule::columns()` that `DerivedColumn::named` knows in the same way.
// If the order of the rows is not known, refuse a rule that has one in `columns_in_notation()`, and
// give `absent_cell` for the others.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/text.hpp"

namespace ostend {

struct DerivedColumn {
  enum class Kind : std::uint8_t {
    previous,       ///< The cell in the row before. It is empty in the first row.
    last_filled,    ///< The row's own cell, or if that is blank, the nearest above that is not.
    running_total,  ///< The sum of the column up to and with this row.
    running_total_with_comma,  ///< The same for a column with decimal commas.
  };

  Kind kind = Kind::previous;
  std::string column;  ///< The table's own column that it comes from.

  /// Its name in `TextTask::columns` and `Rule::columns()`. That begins with U+FFFF, which Unicode
  /// keeps out of text that is exchanged, so no real column has it. People read `column_label`.
  std::string name() const;

  /// Nothing for the name of a real column.
  static std::optional<DerivedColumn> named(std::string_view name);

  bool operator==(const DerivedColumn&) const = default;
};

/// `previous(price)` for a derived column, and for a real one its name.
std::string column_label(std::string_view name);

/// Those that the task's examples leave worth trying, within the limit on columns.
std::vector<DerivedColumn> derived_columns(const TextTask& task);

/// Makes the cells of a derived column from those of the table's own, row after row.
///
/// Totals are exact, and pass over blank cells. From a cell that is no number, or has the other
/// decimal mark, or from a sum of over 36 digits, they are empty: no rule then has a result.
class Accumulator {
 public:
  explicit Accumulator(DerivedColumn::Kind kind);
  Accumulator(const Accumulator& other);
  Accumulator& operator=(const Accumulator& other);
  ~Accumulator();

  /// Takes the next row's cell, and gives its derived cell, which lasts until the next call.
  std::string_view next(std::string_view cell);

  /// The same, and quicker, where the derived cell is not needed.
  void add(std::string_view cell);

  /// Goes on as if it had also seen the rows that `later` has. So threads can each sum up a batch
  /// from a fresh accumulator, and start it again from all those before it, merged in order.
  void merge(const Accumulator& later);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ostend
