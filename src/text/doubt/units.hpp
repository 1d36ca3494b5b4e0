// A rule that converts "2 kg" passes over the "kg", and would convert "750 g" in the same way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "text/language/interpreter.hpp"

namespace ostend::text {

/// The words that followed the number of one piece in the examples, as hashes.
struct Units {
  std::size_t branch = 0;
  std::size_t piece = 0;
  std::set<std::uint32_t> seen;

  /// Whether the row that the interpreter has loaded has one of them.
  bool suit(const Program& program, Interpreter& interpreter) const;
};

/// One for each piece whose result is right only for the few units that the examples share.
std::vector<Units> units_of(const Program& program,
                            std::span<const std::vector<std::string_view>> examples);

}  // namespace ostend::text
