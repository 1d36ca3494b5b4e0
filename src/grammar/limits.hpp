// The sizes that input controls. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace ostend::grammar::limit {

inline constexpr std::size_t file_bytes = 8 << 20;

/// Of brackets in a file, and of a term once its `let`s and macros are written out.
inline constexpr std::size_t nesting = 1000;

/// Of one term, and of all constraints together, written out likewise.
inline constexpr std::size_t symbols = 1'000'000;

inline constexpr std::size_t characters = 65'535;
inline constexpr std::size_t width = 64;
inline constexpr std::size_t variables = 256;
inline constexpr std::size_t nonterminals = 256;

/// Of all the rules of a grammar together.
inline constexpr std::size_t rule_symbols = 10'000;

/// Of a function that a rule calls.
inline constexpr std::size_t arity = 8;

/// Of the function to find, in the constraints that have variables or in any other one.
inline constexpr std::size_t calls = 1000;

inline constexpr unsigned answer_size = 20'000;

}  // namespace ostend::grammar::limit
