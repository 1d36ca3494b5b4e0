// A model as it is written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/guard.hpp"
#include "sketch/language/integer.hpp"
#include "sketch/language/source.hpp"

namespace ostend::sketch {

/// A name, by its number in `Syntax::names`.
using Symbol = std::uint32_t;

struct Expression {
  enum class Kind : std::uint8_t {
    number,
    name,
    list,
    index,        ///< operands[0][operands[1], ...]
    call,         ///< name(operands...)
    method,       ///< operands[0].name(operands[1], ...)
    binary,       ///< A sign is binary too: -x is 0 - x.
    chained,      ///< `a < b < c`, whose first operand is `a < b`.
    member,       ///< operands[0] in operands[1]
    conjunction,  ///< and
    disjunction,  ///< or
    conditional,  ///< operands[0] if operands[1] else operands[2]
    text,         ///< A string, which `name` numbers in `Syntax::texts`.
    format,       ///< An f-string: texts and fields.
    field,    ///< {operands[0]}, padded to the width `number`, on the right if that is negative.
    keyword,  ///< name=operands[0], as an argument
  };

  Kind kind = Kind::number;
  Offset at = 0;
  std::vector<Expression> operands;
  Symbol name = 0;
  Operator op = Operator::add;
  std::uint32_t height = 1;
  Integer number = 0;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind {
    assign,      ///< parts[0] = parts[1]
    expression,  ///< parts[0]
    branch,      ///< A block for each test in `parts`, and one more for an else.
    with,        ///< with parts[0], perhaps as parts[1]
    loop,        ///< for parts[0] in parts[1]
    repeat,      ///< while parts[0]
    runtime,     ///< @Runtime(parts[1], parts[2]) def parts[0], which is a call of names
    macro,       ///< @Inline() def parts[0]
    printer,     ///< @Print() def parts[0]
    yield,       ///< return parts[0]
    leave,       ///< break
    skip,        ///< continue
  };

  Kind kind;
  Offset at;
  std::vector<Expression> parts;
  std::vector<Block> blocks;
};

/// It points into its file, which has to outlive it.
struct Syntax {
  const SketchFile& file;
  std::vector<std::string_view> names;
  std::vector<std::string> texts;
  Block body;
};

Syntax parse_model(const SketchFile& file, Guard& guard);

}  // namespace ostend::sketch
