// What a piece's results looked like on the examples, and how far another result is from that.
// The distance ranks pieces by the rows still to fill, and tells which rows are unfamiliar.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "text/language/description.hpp"
#include "text/language/machine.hpp"

namespace ostend::text {

class Profile {
 public:
  static constexpr std::size_t trait_count = 11;

  /// For each trait, the set of its values that were seen. It holds none of the text.
  using Traits = std::array<std::uint32_t, trait_count>;

  Profile() = default;
  explicit Profile(const Traits& seen) : seen_(seen) {}

  const Traits& seen() const { return seen_; }

  void add(const Trace& trace);

  /// The bits that it takes to describe how a result, or the lack of one, differs from those seen.
  Bits surprise(const std::optional<Trace>& trace) const;

  /// The most telling trait in which the result is new, if all of them together call for doubt.
  std::optional<std::size_t> objection(const Trace& trace) const;

  /// Ends the sentence "The part of the row that the rule uses ...".
  static std::string_view describe(std::size_t trait);

 private:
  /// A bit for each trait in which the result is new.
  std::uint32_t novelties(const Trace& trace) const;

  Traits seen_{};
};

/// What a profile watches for a piece of a branch. A branch that is only a constant relies on
/// nothing in the row, and so the whole row has to be like an example.
std::optional<Trace> watch(Machine& machine, const Program& program, std::size_t branch,
                           std::size_t piece, Cells cells);

/// The column that stands for the whole row there: the first that the program reads, if any.
std::size_t watched_column(const Program& program);

}  // namespace ostend::text
