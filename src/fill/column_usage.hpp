// Which cells of a table are empty, and so which column waits to be filled.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fill/scanner.hpp"

namespace ostend::filling {

/// For each column, what stands for an empty cell: `given`, or else a mark such as R's NA where the
/// first rows show that it is one. As NA is also Namibia, most columns have none.
std::vector<std::string> missing_marks(const Scanner& scanner, const std::string& given);

struct Usage {
  std::size_t filled = 0;
  std::size_t empty = 0;
  std::size_t last_filled_row = 0;
  std::size_t first_empty_row = ~std::size_t{0};
  bool holds_given_input = false;
};

/// Counts the filled and the empty cells of every column, in a pass.
std::vector<Usage> count_usage(Scanner& scanner, const FillPlan& plan,
                               const std::vector<std::string>& marks);

/// The width of the header if the examples are all given and no column waits for them. Throws an
/// Error if there is no such column, or several.
std::size_t find_target(const Header& header, const std::vector<Usage>& usage,
                        const FillPlan& plan);

/// Whether the first rows have a column in which someone has begun to type.
bool has_typed_column(const Scanner& scanner);

}  // namespace ostend::filling
