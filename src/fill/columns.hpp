// Which columns are filled, and from which others.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fill/scanner.hpp"

namespace ostend::filling {

/// A column to fill, with its inputs.
struct Columns {
  /// An input that the table lacks.
  static constexpr std::size_t absent = ~std::size_t{0};

  std::size_t width = 0;   ///< Of the header.
  std::size_t target = 0;  ///< From the width on, the column is to be appended.
  std::string target_name;
  std::vector<std::size_t> inputs;       ///< From the width on, they come from earlier rows.
  std::vector<std::string> input_names;  ///< All different.

  /// A row may lack its last fields where all of those are to be filled.
  std::size_t least_width = width - (target + 1 == width ? 1 : 0);

  std::string missing;  ///< What stands for an empty cell in the target.

  /// If set, just so many first rows are the examples.
  std::optional<std::size_t> first_rows;

  /// Rows whose target is empty on purpose, as they were typed for several columns at once.
  std::vector<std::size_t> empty_examples;

  /// Of an input, for people.
  std::string label_of(std::size_t column) const {
    return column_label(input_names[std::ranges::find(inputs, column) - inputs.begin()]);
  }

  bool fits(const table::Record& record) const {
    return record.width <= width && record.width >= least_width;
  }
  bool holds_data(const table::Record& record) const {
    return record.role == table::Role::data && fits(record);
  }

  /// Empty if the cell is blank or missing.
  std::string_view target_cell(table::Cells cells) const {
    if (target >= std::min(width, cells.size())) return {};
    const std::string_view cell = cells[target];
    return table::is_blank(cell) || cell == missing || cell == table::uncalculated
               ? std::string_view()
               : cell;
  }

  /// Where the first rows are the examples, a space is an output like any other.
  std::string_view output_in(table::Cells cells) const {
    const std::string_view cell = target < width ? table::cell_at(cells, target) : "";
    return first_rows && table::is_blank(cell) ? cell : target_cell(cells);
  }

  /// For a row that holds data.
  bool is_example(std::size_t row, table::Cells cells) const {
    return first_rows ? row <= *first_rows : !is_open(row, cells);
  }

  /// Whether its cell is there to be filled.
  bool is_open(std::size_t row, table::Cells cells) const {
    return row > first_rows.value_or(0) && target_cell(cells).empty() &&
           (empty_examples.empty() || !std::ranges::binary_search(empty_examples, row));
  }

  bool awaits_result(const table::Batch& batch, const table::Record& record) const {
    return holds_data(record) && is_open(record.row, batch.cells(record)) &&
           batch.mark(record, target).can_be_filled();
  }
};

/// Picks the same columns out of row after row.
class Picker {
 public:
  explicit Picker(const std::vector<std::size_t>& columns)
      : columns_(columns), picked_(columns.size()) {}

  table::Cells operator()(table::Cells cells) {
    for (std::size_t i = 0; i < picked_.size(); ++i) {
      picked_[i] = columns_[i] < cells.size() ? cells[columns_[i]] : absent_cell;
    }
    return picked_;
  }

 private:
  const std::vector<std::size_t>& columns_;
  std::vector<std::string_view> picked_;
};

/// What a rule calls each column: its name without outer spaces, or "column N" where it has no name
/// or that of an earlier column.
std::vector<std::string> rule_names(const Header& header);

/// The table's own that any of the rules names, each once.
std::vector<std::string> columns_in_notation(std::span<const Rule> rules);

/// By its name, or by what a rule calls a column that has none.
std::optional<std::size_t> find_column(const Header& header, const std::string& name);

/// Throws an Error if another column has the same name.
void require_unique(const Header& header, std::size_t column);

/// One for each column that the plan fills. For learning, it takes a pass over the table unless the
/// plan says enough. Rules find their columns by name.
std::vector<Columns> find_columns(Scanner& scanner, const FillPlan& plan,
                                  const std::string& missing);

/// For a program of the string domain, which knows no names: the output is the plan's, else the one
/// named "output", else the second of two, else a new one.
Columns columns_for_strings(const Header& header, const FillPlan& plan);

/// For a table of examples: the output is `column`, else the one named "output", else the last.
Columns columns_of_examples(const Header& header, const std::string& column,
                            const std::vector<std::string>& from);

/// Narrows the inputs to the one that a string program reads, or throws an Error.
void keep_one_input(Columns& columns, const Header& header);

}  // namespace ostend::filling
