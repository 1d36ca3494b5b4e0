// The sizes that input controls. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace ostend::text::limits {

inline constexpr std::size_t columns = 1000;

/// Bytes in an example's output. Longer inputs are allowed, but nothing is invented from them.
inline constexpr std::size_t example_cell = 4096;

/// Bytes of text that a rule may make on the way to one result.
inline constexpr std::size_t made_text = 16 << 20;
inline constexpr std::size_t list_items = 100'000;

inline constexpr std::size_t notation = 1 << 20;
inline constexpr std::size_t steps = 2000;  ///< In a whole rule.
inline constexpr int nesting = 8;
inline constexpr int count = 4096;  ///< Positions, lengths and widths.
inline constexpr std::size_t lookup_keys = 2000;
inline constexpr std::size_t rivals = 16;

}  // namespace ostend::text::limits
