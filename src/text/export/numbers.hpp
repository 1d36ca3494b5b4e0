// Reading and combining numbers in the core.
#pragma once

#include <initializer_list>

#include "text/export/lowering.hpp"

namespace ostend::text {

/// Makes the value the number that it holds, spelled in any of the ways that were seen.
void lower_reading(char mark, Lowered& value, Lowering& lowering);

/// The same for a number with a word after it, such as those in `usual`, by which `read`
/// multiplies.
void lower_reading(char mark, std::optional<Decimal> (*read)(std::string_view, char, Notes&),
                   std::initializer_list<std::string_view> usual, Lowered& value,
                   Lowering& lowering);

/// Those that are present, combined by `add`, `multiply`, `least` or `greatest`.
Partial fold_terms(core::Op op, std::span<const Partial> terms);

}  // namespace ostend::text
