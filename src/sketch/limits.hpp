// The sizes that input controls. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace ostend::sketch::limit {

inline constexpr std::size_t model_bytes = 8 << 20;
inline constexpr std::size_t file_bytes = 64 << 20;
inline constexpr std::size_t name_length = 200;

/// Of brackets, operators and blocks in the source.
inline constexpr std::size_t nesting = 200;

/// Of blocks, expressions and calls together, while unrolling.
inline constexpr std::size_t recursion = 1000;

inline constexpr std::size_t cell_size = 65'535;
inline constexpr std::size_t rank = 8;
inline constexpr std::size_t cells = 4'000'000;
inline constexpr std::size_t named_cells = 500'000;
inline constexpr std::size_t param_values = 10'000'000;
inline constexpr std::size_t table_entries = 1 << 22;

/// One for each expression that is evaluated, and a few for each statement and node.
inline constexpr std::size_t steps = 60'000'000;

inline constexpr std::size_t solutions = 100'000;

}  // namespace ostend::sketch::limit
