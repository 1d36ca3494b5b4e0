// The tests that a guard could have. Each is drawn as tightly as the sure rows allow.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "text/export/lowering.hpp"

namespace ostend::text::guard {

inline constexpr std::size_t most_outlines = 12;

struct Case {
  core::Scope scope;
  bool real;  ///< From the user's table.
  bool grave;
};

struct Cases {
  std::vector<Case> sure;  ///< That have to get through.
  std::vector<Case> sure_probes;
  std::vector<Case> doubtful;

  bool has_real() const { return std::ranges::any_of(doubtful, &Case::real); }
};

/// Every sure row passes it, and some doubtful one does not.
struct Test {
  core::Expr holds;
  double cost = 0;                  ///< About its length in characters, and more if it is slow.
  std::optional<core::Regex> form;  ///< If the test is that some text matches it.
  std::vector<bool> stops;          ///< For each doubtful row.
  double loss = 0;                  ///< The sure probes that it stops.
};

/// What tests may look at.
struct Subjects {
  const Lowering& lowering;
  std::size_t read;  ///< The first so many columns are the rule's own.
  core::Expr value;
  std::span<const core::Expr> rivals;

  /// The columns from that one on that the table has.
  std::vector<std::size_t> present(std::size_t first) const;
};

/// Patterns for a whole cell. `of_numbers` if the rule reads some.
std::vector<Test> forms_for(std::size_t column, bool of_numbers, const Subjects& subjects,
                            const Cases& cases);

std::vector<Test> tests_for(const Subjects& subjects, const Cases& cases);

/// Tests that apply only to the rows of some category.
std::vector<Test> exceptions_for(const Subjects& subjects, const Cases& cases);

/// The distinct values on those rows.
core::Texts texts_of(const core::Expr& subject, std::span<const Case> rows);

}  // namespace ostend::text::guard
