// The sizes that input controls. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace ostend::comparing::limit {

inline constexpr std::size_t runs = 2'000'000;
inline constexpr std::size_t tasks = 1'000'000;
inline constexpr std::size_t variants = 10'000;  ///< Combinations of search, cost and settings.
inline constexpr std::size_t task_bytes = 64 << 20;
inline constexpr std::size_t line_bytes = 4 << 20;

// What a row keeps of a run.
inline constexpr std::size_t program_bytes = 64 << 10;
inline constexpr std::size_t example_bytes = 200;
inline constexpr std::size_t history_points = 32;
inline constexpr std::size_t pictured_cells = 1024;
inline constexpr std::size_t marginals = 256;

}  // namespace ostend::comparing::limit
