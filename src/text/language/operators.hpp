// The operators of the rule language. Each is one row of a table, from which follow its notation,
// its description length and its meaning.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "text/language/program.hpp"

namespace ostend::text {

class Machine;

/// What passes from step to step.
struct Value {
  std::string_view text;
  Decimal number;               ///< For a moment, its seconds.
  Known known = 0;              ///< For a moment.
  const Step* range = nullptr;  ///< Set if the value is to be written as the start of a range.
};

/// A kind of argument, and the members of `Step` that hold it.
enum class Slot : std::uint8_t {
  none,
  occurrence,     ///< `n` and `pattern`: `2nd word`, `last "/"`.
  position,       ///< `n`: `3rd`, `2nd last`.
  count,          ///< `n`.
  pattern,        ///< `pattern`.
  text,           ///< `text`.
  amount,         ///< `amount`; for a moment, with a unit: `30 minutes`.
  months,         ///< `amount`, as a plain number.
  origin,         ///< `origin`, unless zero: `from 1`.
  mark,           ///< `mark`, unless a point: `decimal comma`.
  order,          ///< `reading.order`: `day first`.
  language,       ///< `reading.language`, unless English: `in "de"`.
  zone,           ///< `reading.to_utc`, if set: `to utc`.
  number_format,  ///< `number_format`.
  layout,         ///< `layout`.
  operand,        ///< `operand`.
  body,           ///< `body`: a rule whose one column is `item`.
  table,          ///< `table`: `"M": "male", "F": "female"`.
};

enum class Role : std::uint8_t {
  pick,     ///< Gives a part of its text.
  rewrite,  ///< Gives other text.
  test,     ///< Gives its value unchanged, or no result.
  compute,  ///< Reads, changes or writes a number or a moment.
  spread,   ///< Starts a list. Later steps apply to each item, and drop those without a result.
  gather,   ///< Ends a list.
  rescue,   ///< Stands in for a missing result.
};

struct Operator {
  std::string_view name;
  Role role;
  float bits;
  std::array<Slot, 3> slots;

  /// False if there is no result.
  bool (*apply)(const Step& step, Value& value, Machine& machine);

  Type from = Type::text;
  Type to = Type::text;

  /// For a pick by an occurrence: what it takes from a text of `size` bytes, given the match.
  Span (*cut)(Span match, std::size_t size) = nullptr;

  bool has(Slot slot) const { return slots[0] == slot || slots[1] == slot || slots[2] == slot; }
};

std::span<const Operator> operators();

/// The first operator of that name for that type, or null.
const Operator* op(std::string_view name, Type from = Type::text);

}  // namespace ostend::text
