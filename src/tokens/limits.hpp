// The sizes that input controls. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace ostend::tokens::limit {

inline constexpr std::size_t file_bytes = 64 << 20;
inline constexpr std::size_t examples = 1000;  ///< To learn from. A program runs on any number.
inline constexpr std::size_t words = 64;       ///< Actions of a domain, and its conditions.
inline constexpr std::size_t nesting = 200;

inline constexpr int grid_side = 10'000;
inline constexpr int cells = 128 * 128;
inline constexpr std::size_t characters = 10'240;

/// Of a string that can be searched only in its plain form, which takes time in their square.
inline constexpr std::size_t irregular_characters = 500;

}  // namespace ostend::tokens::limit
