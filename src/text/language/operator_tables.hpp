// What the files that define operators share.
#pragma once

#include <optional>
#include <span>

#include "text/language/machine.hpp"
#include "text/language/operators.hpp"

namespace ostend::text::tables {

// The bits in a table are rough guesses at -log2 of how often people want each operator.
std::span<const Operator> on_text();
std::span<const Operator> on_numbers();
std::span<const Operator> on_lists();

// Short names, to keep each operator on one line.
inline constexpr Type T = Type::text;
inline constexpr Type N = Type::number;
inline constexpr Type M = Type::moment;
using S = Slot;
using R = Role;

/// Stores the result if there is one.
inline bool set(Decimal& target, const std::optional<Decimal>& result) {
  if (result) target = *result;
  return result.has_value();
}

}  // namespace ostend::text::tables
