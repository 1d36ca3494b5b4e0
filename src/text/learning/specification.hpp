// The few examples and rows that one round of learning looks at.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/text.hpp"
#include "text/doubt/statistics.hpp"
#include "text/language/program.hpp"
#include "text/learning/effort.hpp"
#include "text/learning/profile.hpp"

namespace ostend::text {

/// A set of a specification's examples, or of its rows.
using Mask = std::uint32_t;

inline constexpr std::size_t most_in_mask = 32;

constexpr Mask only(std::size_t index) { return Mask{1} << index; }
constexpr Mask first_few(std::size_t count) { return (std::uint64_t{1} << count) - 1; }

/// Calls `visit(index)` for each member.
void each_in(Mask mask, auto visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<std::size_t>(std::countr_zero(mask)));
}

using Row = std::vector<std::string_view>;

/// An example, with what can be told at a glance of how its output came from its inputs.
struct Goal {
  explicit Goal(const TextExample& example);

  void add_input(std::string_view cell);

  /// Sets what follows from the inputs.
  void find_copies();

  /// The cells, then what reference tables hold for them. One past the limit on length is empty.
  Row inputs;
  std::string_view output;
  bool trusted;

  std::string folded_output;

  /// The longest stretches of the output that are found in an input, folded. A piece on the way to
  /// the output is likely to hold some of them.
  std::vector<std::string> segments;

  /// For each byte of the folded output, whether a segment covers it.
  std::vector<bool> copied;

  /// Whether some word or number of the output is not simply a copy.
  bool computes = false;
};

/// A piece that takes a value from a reference table.
struct Fetched {
  Piece piece;
  float key_bits = 0;  ///< For picking the key from its cell.
  Row values;          ///< By example; empty where the table lacks the key.
};

struct Specification {
  ColumnNames names;
  std::vector<Fetched> fetched;
  std::vector<Goal> goals;
  std::vector<Row> rows;  ///< A sample of those to fill.
  const Statistics& statistics;
  Effort& effort;

  /// Whether some word or number of an output is not simply a copy.
  bool computes = false;

  /// Whether the outputs may be counts.
  bool counts = false;

  /// Whether they may be labels: there are several, and some repeat.
  bool labels = false;

  std::vector<Profile> profiles;  ///< By column.

  std::size_t longest_cell = 0;  ///< In bytes, of the examples' inputs.

  /// Sets what follows from the goals.
  void take_stock();

  bool is_long() const { return longest_cell > 300; }

  bool any_cell(const auto& test) const {
    return std::ranges::any_of(
        goals, [&](const Goal& goal) { return std::ranges::any_of(goal.inputs, test); });
  }

  std::size_t columns() const { return names.size(); }

  /// Whether the column is one that comes from earlier rows.
  bool is_derived(std::size_t column) const;

  Mask all_goals() const { return first_few(goals.size()); }
  Mask all_rows() const { return first_few(rows.size()); }
};

/// The text cut into runs of letters, runs of digits and other characters.
std::vector<std::string_view> tokens_of(std::string_view text);

}  // namespace ostend::text
