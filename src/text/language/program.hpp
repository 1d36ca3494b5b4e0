// The syntax of rules: branches of concatenated pieces, each a chain of steps from a column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/values/dates.hpp"
#include "text/values/decimal.hpp"
#include "text/values/layout.hpp"
#include "text/values/numbers.hpp"
#include "text/values/pattern.hpp"

namespace ostend::text {

struct Branch;
struct Operator;
struct Piece;

using Program = std::vector<Branch>;

/// What a step takes or gives.
enum class Type : std::uint8_t { text, number, moment };

/// An operator with its arguments. The operator's slots say which members it uses.
struct Step {
  const Operator* op = nullptr;
  int n = 0;
  Pattern pattern;
  std::string text;
  Decimal amount;
  Decimal origin;
  char mark = '.';
  DateReading reading;
  NumberFormat number_format = NumberFormat();
  Layout layout;
  std::shared_ptr<const Piece> operand;
  std::shared_ptr<const Program> body;
  std::map<std::string, std::string, std::less<>> table;
};

/// A learner tries the same step in thousands of pieces.
using StepPtr = std::shared_ptr<const Step>;
using Steps = std::vector<StepPtr>;

inline StepPtr share(Step step) { return std::make_shared<const Step>(std::move(step)); }

/// A constant, or steps from one column, or steps from a list of several.
struct Piece {
  std::vector<std::size_t> columns;
  Steps steps;
  std::string constant;

  bool is_constant() const { return columns.empty(); }
};

using Concatenation = std::vector<Piece>;

/// Holds where its piece has a result, or if negated, where it has none.
struct Condition {
  Piece test;
  bool negated = false;
};

/// A branch with a condition takes the rows that meet it. One without takes those on which it has
/// a result, and leaves the others to the next.
struct Branch {
  std::optional<Condition> condition;
  Concatenation pieces;
};

/// Calls `visit` on every piece, conditions and operands included.
void each_piece(const Program& program, const std::function<void(const Piece&)>& visit);

/// A copy with every piece and operand passed through `change`.
Program with_pieces(Program program, const std::function<void(Piece&)>& change);

/// A copy in which each step, those in bodies too, is what `change(piece, step)` gives. The piece
/// is the one that reads the table's columns.
Program with_steps(const Program& program,
                   const std::function<StepPtr(const Piece&, const StepPtr&)>& change);

/// Calls `visit(piece, step)` on the same steps.
void each_step(const Program& program, const std::function<void(const Piece&, const Step&)>& visit);

/// Adds a piece, and merges it with the last if both are constants.
void append(Concatenation& pieces, const Piece& piece);

}  // namespace ostend::text
