// From a rule to the core. Each operator's own part is in its family's file.
//
// The targets do not share ICU's classes of characters, or ostend's readers of numbers and dates.
// So the lowering narrows itself to the alphabet and the layouts of some specimen rows, where it is
// exact, and the code gives null for any other row.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "text/export/evaluator.hpp"
#include "text/language/program.hpp"

namespace ostend::text {

/// A value on its way through the steps of a piece.
struct Lowered {
  /// Where `test` is false there is no value: in ostend too if `fails`, and else for all we know.
  struct Check {
    core::Expr test;
    core::Expr fails;
  };

  core::Expr value;
  std::vector<Check> checks;  ///< In order: each may take the earlier ones for granted.

  /// For a moment: the parts that it has, by the first test that holds.
  std::vector<std::pair<core::Expr, Known>> parts;

  const Step* range = nullptr;

  // For a list: the text that it was made of, and the steps that its items have yet to go through.
  core::Expr source;
  std::span<const StepPtr> item_steps;

  /// The step has a result just where that holds.
  void needs(core::Expr test) { checks.push_back({std::move(test), core::truth(true)}); }

  /// The translation is faithful only where that holds.
  void assumes(core::Expr test) { checks.push_back({std::move(test), core::truth(false)}); }

  core::Expr has_value() const;

  /// Whether it is known if ostend has a result.
  core::Expr understood() const;

  /// Whether a moment has all those parts.
  core::Expr knows(Known wanted) const;
};

/// A value that counts where `present` holds: one of a list's numbers, or the reading by one
/// layout.
struct Partial {
  core::Expr present;
  core::Expr value;
};

/// The first whose first test holds.
Partial first_of(std::span<const Partial> terms);

/// The variable of the terms that `agrees` tries.
core::Expr trial_text();

/// Whether the term gives what the step does, on many texts of that form.
bool agrees(const Step& step, const core::Regex& form, const Partial& term, Known known = 0);

struct LoweredBranch {
  core::Expr understood;  ///< Whether `taken` is right.
  core::Expr taken;
  Lowered body;
};

/// How many more digits than the specimens have a number may have.
enum class Leeway : std::uint8_t { widest, wide, some, least };

class Lowering {
 public:
  struct Column {
    std::string name;
    core::Chars alphabet;     ///< What its cells may be held to.
    core::Chars seen;         ///< The part of that which may not be given up.
    bool restricted = false;  ///< Whether they are held to it.
    core::Regex form = core::anything();
  };

  /// Each specimen has a cell for each column.
  Lowering(std::vector<Column> columns, std::span<const core::Texts> specimens);

  /// Throws an Untranslatable that names the step.
  std::vector<LoweredBranch> lower(const DecisionList& program);

  std::span<const Column> columns() const { return columns_; }
  std::span<const std::string> names() const { return names_; }
  core::Expr cell(std::size_t column) const;

  /// Lets what is lowered from now on take that form of the column's cells for granted.
  void hold_to(std::size_t column, const core::Regex& form);

  /// The tests for all that has been taken for granted of the cells, but for those of `known`.
  core::Exprs restrictions(const Lowering* known = nullptr) const;

  // For operators.

  /// The step's other side. The value takes on its checks.
  Lowered operand(const Step& step, Lowered& value);

  void run_on(const DecisionList& body, Lowered& value);

  /// The characters that the value may hold, which are then few enough to be listed.
  core::Chars alphabet(const Lowered& value);

  /// Gives up those characters where no specimen has them, and returns the ones that are left.
  core::Chars avoid(const Lowered& value, const core::Chars& awkward);

  /// The distinct texts that the value has on the specimens.
  core::Texts seen(const Lowered& value);

  /// What the list's steps make of its items. Those without a result are dropped, or if `kept` is
  /// given, stay as they are, as do those that it does not match.
  core::Expr items(Lowered& list, const core::Regex* kept = nullptr);

  /// The same one by one, for as many items as a specimen has.
  std::vector<Partial> terms(Lowered& list);

  Leeway leeway() const { return leeway_; }

 private:
  std::vector<LoweredBranch> branches(const DecisionList& program);
  Lowered concatenation(const Concatenation& pieces);
  Lowered piece(const Piece& piece);
  void apply(std::span<const StepPtr> steps, Lowered& value);
  Lowered item(const Lowered& list, core::Expr value);
  std::vector<core::Scope> scopes_where(const core::Expr& test);

  std::vector<Column> columns_;
  std::span<const core::Texts> specimens_;
  std::vector<std::string> names_;
  std::shared_ptr<core::Evaluator> evaluator_ = std::make_shared<core::Evaluator>();
  Leeway leeway_ = Leeway::widest;

  // Where the lowering stands.
  std::vector<core::Scope> scopes_;
  std::span<const std::size_t> reading_;
  std::optional<core::Expr> item_;  ///< The one column of a body.
  int depth_ = 0;
  const Operator* operator_ = nullptr;
};

/// The code for those branches. It gives null unless the first tests hold, and then the tests of
/// the branch that is taken, if there are any.
core::Expr assemble(std::span<const LoweredBranch> branches, const core::Exprs& first,
                    std::span<const core::Exprs> by_branch);

}  // namespace ostend::text
