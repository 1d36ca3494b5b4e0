// The syntax of rules: branches of concatenated pieces, each a chain of steps from a column.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "text/language/arguments.hpp"

namespace ostend::text {

struct Operator;

/// An operator with its arguments, which are all of different kinds.
struct Step {
  const Operator* op = nullptr;
  std::array<Argument, 4> arguments;

  /// Null if the operator takes none of that kind.
  template <class Kind>
  const Kind* find() const {
    for (const Argument& argument : arguments) {
      if (const Kind* found = std::get_if<Kind>(&argument)) return found;
    }
    return nullptr;
  }

  template <class Kind>
  const Kind& get() const {
    const Kind* found = find<Kind>();
    if (found == nullptr) throw std::bad_variant_access();
    return *found;
  }

  template <class Kind>
  void set(Kind value) {
    const_cast<Kind&>(get<Kind>()) = std::move(value);
  }

  /// What it looks for, if anything.
  const Pattern* pattern() const {
    const auto* occurrence = find<Occurrence>();
    return occurrence != nullptr ? &occurrence->pattern : find<Pattern>();
  }

  bool operator==(const Step&) const = default;
};

/// A learner tries the same step in thousands of pieces. Steps compare by value all the same.
class StepPtr {
 public:
  explicit StepPtr(Step step) : step_(std::make_shared<const Step>(std::move(step))) {}

  const Step& operator*() const { return *step_; }
  const Step* operator->() const { return step_.get(); }

  /// The step with another argument of that kind.
  template <class Kind>
  StepPtr with(Kind argument) const {
    Step changed = *step_;
    changed.set(std::move(argument));
    return StepPtr(std::move(changed));
  }

  bool operator==(const StepPtr& other) const { return step_ == other.step_ || *step_ == *other; }

 private:
  std::shared_ptr<const Step> step_;
};

using Steps = std::vector<StepPtr>;

/// A constant, or steps from one column, or steps from a list of several.
struct Piece {
  std::vector<std::size_t> columns;
  Steps steps;
  std::string constant;

  bool is_constant() const { return columns.empty(); }
  bool operator==(const Piece&) const = default;
};

using Concatenation = std::vector<Piece>;

/// Holds where its piece has a result, or if negated, where it has none.
struct Clause {
  Piece test;
  bool negated = false;

  bool operator==(const Clause&) const = default;
};

/// Clauses that are joined by `and`, or else by `or`.
struct Condition {
  std::vector<Clause> clauses;
  bool any = false;

  bool operator==(const Condition&) const = default;
};

/// A branch with a condition takes the rows that meet it. One without takes those on which it has
/// a result, and leaves the others to the next.
struct Branch {
  std::optional<Condition> condition;
  Concatenation pieces;

  bool operator==(const Branch&) const = default;
};

/// Calls `visit` on every piece, conditions and operands included.
void each_piece(const DecisionList& program, const std::function<void(const Piece&)>& visit);

/// A copy with every piece and operand passed through `change`.
DecisionList with_pieces(DecisionList program, const std::function<void(Piece&)>& change);

/// A copy in which each step, those in bodies too, is what `change(piece, step)` gives. The piece
/// is the one that reads the table's columns.
DecisionList with_steps(const DecisionList& program,
                        const std::function<StepPtr(const Piece&, const StepPtr&)>& change);

/// Calls `visit(piece, step)` on the same steps.
void each_step(const DecisionList& program,
               const std::function<void(const Piece&, const Step&)>& visit);

/// Whether the step looks for certain letters or digits, and not only for kinds of them.
bool names_words(const Step& step);

/// The columns that the program names, in the order of its notation.
std::vector<std::size_t> columns_of(const DecisionList& program);

/// Those of all its steps.
std::vector<Join> joins_of(const DecisionList& program);

/// Whether it takes a value from a reference table.
bool fetches(const Piece& piece);

/// Adds a piece, and merges it with the last if both are constants.
void append(Concatenation& pieces, const Piece& piece);

}  // namespace ostend::text
