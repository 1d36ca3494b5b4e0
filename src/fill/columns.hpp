// Which column is filled, and from which others.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fill/sheet.hpp"

namespace ostend::filling {

struct Columns {
  /// An input that the table lacks. Its cells are empty.
  static constexpr std::size_t absent = ~std::size_t{0};

  std::size_t width = 0;   ///< Of the header.
  std::size_t target = 0;  ///< Equal to the width for a column that is to be appended.
  std::string target_name;
  std::vector<std::size_t> inputs;
  std::vector<std::string> input_names;  ///< All different.

  /// A row may lack the target where that is its last field, and no other.
  bool fits(table::Cells cells) const {
    return cells.size() == width || (cells.size() + 1 == width && target == cells.size());
  }

  std::string_view target_cell(table::Cells cells) const {
    return target < cells.size() ? cells[target] : std::string_view();
  }
};

/// Picks the same columns out of row after row.
class Picker {
 public:
  explicit Picker(const std::vector<std::size_t>& columns)
      : columns_(columns), picked_(columns.size()) {}

  table::Cells operator()(table::Cells cells) {
    for (std::size_t i = 0; i < picked_.size(); ++i) {
      picked_[i] = columns_[i] < cells.size() ? cells[columns_[i]] : std::string_view();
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

/// Throws an Error if another column has the same name.
void require_unique(const Header& header, std::size_t column);

/// For learning. It takes a pass over the table unless the settings say enough.
Columns columns_to_learn(Sheet& sheet, const FillSettings& settings);

/// For a rule that is already learned, which finds its columns by name.
Columns columns_to_run(const Header& header, const FillSettings& settings, const Rule& rule);

/// For a program of the string domain, which knows no names: the output is `--column`, else the one
/// named "output", else the second of two, else a new one.
Columns columns_for_strings(const Header& header, const FillSettings& settings);

/// For a table of examples: the output is `column`, else the one named "output", else the last.
Columns columns_of_examples(const Header& header, const std::string& column,
                            const std::vector<std::string>& from);

/// Narrows the inputs to the one that a string program reads, or throws an Error.
void keep_one_input(Columns& columns, const Header& header);

}  // namespace ostend::filling
