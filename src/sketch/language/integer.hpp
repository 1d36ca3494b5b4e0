// Python 2's arithmetic, on 128 bits.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ostend::sketch {

using Integer = __int128_t;

enum class Operator {
  add,
  subtract,
  multiply,
  divide,
  modulo,
  power,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
};

/// Why an operation has no result. Python would raise an exception for all but an overflow.
enum class Trouble { none, overflow, division_by_zero, negative_count };

struct Computed {
  Integer value = 0;
  Trouble trouble = Trouble::none;
};

Computed compute(Operator op, Integer left, Integer right);

/// A literal: decimal, hexadecimal, octal or binary. Nothing if it is malformed or too large.
std::optional<Integer> parse_integer(std::string_view text);

}  // namespace ostend::sketch
