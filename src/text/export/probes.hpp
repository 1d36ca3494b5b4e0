// Made-up rows, by which an export finds out what its rule is sure of.
#pragma once

#include <span>
#include <vector>

#include "ostend/text.hpp"
#include "text/export/evaluator.hpp"

namespace ostend::text {

/// Stands in a specimen for the cell of a column that its table lacks. It is not UTF-8.
inline constexpr std::string_view absent_text = "\xff";

/// A row with the rule's verdict on it.
struct Specimen {
  enum class Origin : std::uint8_t { table, mask, variation };

  core::Texts cells;  ///< For the first so many of the rule's columns; the others are absent.
  bool sure = false;
  Origin origin = Origin::mask;
  bool grave =
      false;  ///< Its doubt is of a unit, a decimal mark, the order of a date or a formula.
};

/// Rows like those that the rule was learned on, of which it is sure, or else on which it at least
/// has a result. They are made from the masks that it saved, and from `words` and others that
/// anyone knows.
std::vector<Specimen> rows_like_examples(const Rule& rule, const core::Texts& words);

/// Those rows, each changed a little in a cell that the rule reads.
std::vector<Specimen> variations(const Rule& rule, std::span<const Specimen> rows);

}  // namespace ostend::text
