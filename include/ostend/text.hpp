// The text domain: learning a rule that computes one column of a table from the others.
// All text is UTF-8. docs/rules.md describes the notation, the ranking and the doubts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/options.hpp"
#include "ostend/outcome.hpp"

namespace ostend {

class Reference;
class Rule;

namespace text {
class Statistics;
class Judge;
struct Model;
}  // namespace text

/// The input cells of one row.
using Cells = std::span<const std::string_view>;

/// Stands for the cell of a column that a table lacks, which is not the same as an empty one.
inline constexpr std::string_view absent_cell;

inline bool is_absent(std::string_view cell) { return cell.data() == nullptr; }

/// What the rows to fill say about their columns, in flat memory: every row counts towards
/// day-month order and decimal marks, and a bounded, varied sample serves the ranking.
/// Give each thread a survey of its own and merge them; the result does not depend on the split.
class Survey {
 public:
  explicit Survey(std::size_t columns = 0);

  /// A quicker one, of the rule's `columns()`, that serves only to settle that rule.
  explicit Survey(const Rule& rule);

  Survey(Survey&&) noexcept;
  Survey& operator=(Survey&&) noexcept;
  ~Survey();

  /// `row` is any number that no other row has; messages cite it. One cell for each column.
  void add(std::uint64_t row, Cells cells);
  void merge(const Survey& other);

  const text::Statistics& statistics() const { return *statistics_; }

 private:
  std::unique_ptr<text::Statistics> statistics_;
};

/// A rule with all that it needs to doubt its own results. Immutable, and cheap to copy.
class Rule {
 public:
  explicit Rule(std::shared_ptr<const text::Model> model) : model_(std::move(model)) {}

  /// A rule written by hand: it has no rivals and accepts inputs of any shape. Throws an Error.
  static Rule parse(std::string_view notation, const std::string& file = "");

  /// Reads what `save` wrote. Throws an Error that names `file`.
  static Rule load(std::string_view saved, const std::string& file = "");
  std::string save() const;

  std::string notation() const;

  /// The columns whose cells a `RuleRunner` and `settled` take, in that order. Beside those in the
  /// notation, there may be some that only cast doubt; those may be given as `absent_cell`.
  /// ostend/derived.hpp tells those that come from earlier rows.
  std::span<const std::string> columns() const;

  /// The columns that the notation names.
  std::vector<std::string> columns_in_notation() const;

  /// The names of the reference tables that it looks values up in.
  std::vector<std::string> references() const;

  /// The rule with those tables, which one that was parsed or loaded needs before it can run. They
  /// go by name, but a lone table serves a rule that needs only one, whatever it is called. Throws
  /// an Error if a table or one of its columns is missing.
  Rule with(std::span<const std::shared_ptr<const Reference>> references) const;

  /// The column that the rule was learned to fill; empty for a rule written by hand.
  const std::string& target() const;

  /// Whether `settled` can change anything: the rule reads dates or numbers with two readings.
  bool needs_survey() const;

  /// The rule for another table, given a survey of that table's `columns()`. Where its rows
  /// contradict the day-month order or the decimal mark, no row with two readings is sure.
  Rule settled(const Survey& survey) const;

  const text::Model& model() const { return *model_; }

 private:
  std::shared_ptr<const text::Model> model_;
};

/// Why a row is not sure.
enum class Doubt : std::uint8_t {
  none,
  cut_short,      ///< Learning was stopped by the clock or an interrupt.
  unfit,          ///< No rule fits all the examples.
  no_result,      ///< The rule finds nothing to work on in this row.
  blank,          ///< A cell is blank in a column where no example had a blank.
  unseen_key,     ///< The rule looks up a key that no example had, or its table lacks.
  date_order,     ///< Day and month could be either way round.
  decimal_mark,   ///< A comma or a point could mark decimals or thousands.
  unit,           ///< A number has a unit that no example had, and the rule converts or names it.
  rivals,         ///< Another rule that fits the examples gives something else.
  unfamiliar,     ///< The row is unlike every example, or the examples are too few.
  formula,        ///< A spreadsheet would run the result as a formula.
  odd_example,    ///< Not of a row to fill, but of an example that the rule does not meet.
  spot_check,     ///< The least confident row of a table that has no other doubt.
  ambiguous_key,  ///< A reference table has the key twice, with different values.
};

/// A word for scripts, such as "date_order".
std::string_view name(Doubt doubt);

/// What a rule makes of a row.
struct Guess {
  std::optional<std::string_view> value;  ///< Lasts until the runner's next call, and the cells'.
  Doubt doubt = Doubt::none;

  /// Rows with the same cause are doubted for the same reason, and one answer is likely to settle
  /// them all. Zero when sure. It depends on nothing but the rule and the row.
  std::uint32_t cause = 0;

  /// The chance that the value is right, from 0 to 1. A row is sure above a threshold.
  float confidence = 1;

  /// The same for rows that are unusual in just the same ways, sure or not.
  std::uint32_t signature = 0;

  bool sure() const { return doubt == Doubt::none; }
};

/// One thing that speaks against a result. An answer for any row with the same `id` tests it.
struct Ground {
  std::uint64_t id = 0;
  float odds = 0;
};

/// All that speaks against a row's result, sure or not.
struct Appraisal {
  std::string oddity;  ///< What is most unusual about the row; printable, and empty if nothing is.
  std::vector<Ground> grounds;
};

/// A doubt, for people.
struct Explanation {
  std::string reason;                   ///< Printable; empty if the row is sure.
  std::vector<std::string> candidates;  ///< Distinct answers, the best guess first.
};

/// Applies a rule to row after row without allocating. One for each thread.
class RuleRunner {
 public:
  /// Throws an Error if the rule lacks one of its `references()`.
  explicit RuleRunner(const Rule& rule);
  RuleRunner(RuleRunner&&) noexcept;
  RuleRunner& operator=(RuleRunner&&) noexcept;
  ~RuleRunner();

  /// Takes one cell for each of the rule's `columns()`. The cells' contents never make it throw.
  Guess apply(Cells cells);

  /// These are far slower than `apply`.
  Explanation explain(Cells cells);
  Appraisal appraise(Cells cells);

 private:
  std::unique_ptr<text::Judge> judge_;
};

struct TextExample {
  std::vector<std::string> inputs;  ///< One for each column.
  std::string output;
  bool trusted = false;  ///< Never taken for a typo: the rule must meet it.
  std::size_t line = 0;  ///< In the task's file, if it has one.
  std::string origin;    ///< What messages call it, if not by its line or number.
};

struct TextTask {
  std::vector<std::string> columns;  ///< The inputs' names, all different.
  std::string target = "output";     ///< The name of the column to fill.
  std::vector<TextExample> examples;
  std::string file;
  std::vector<std::shared_ptr<const Reference>> references;  ///< That the rule may look up.

  /// The example's origin, else "file:line", else "example N".
  std::string name_of(std::size_t example) const;
};

/// An example that the rule does not meet.
struct Disagreement {
  std::size_t example = 0;             ///< Its index in the task.
  std::optional<std::string> implied;  ///< What the rule gives in its place.
  bool typo = false;                   ///< Set aside, so the task still counts as solved.
  bool slip = false;  ///< Within a keystroke or so of what the rule gives. Others are questions.
};

/// Why no rule fits.
struct Obstacle {
  enum class Kind : std::uint8_t {
    contradiction,  ///< Two examples have the same inputs and different outputs.
    unexplained,    ///< No known rule makes a part of an output.
    too_few,        ///< Whatever fits the examples may do so by chance.
  };

  std::size_t example = 0;  ///< The index of the example that is in the way.
  std::size_t begin = 0;    ///< The bytes of its output that nothing accounts for.
  std::size_t end = 0;
  std::optional<std::size_t> contradicts;  ///< An example with the same inputs and another output.
  std::string reason;  ///< Printable. It quotes the part, and leaves naming the row to the caller.
  Kind kind = Kind::unexplained;
};

struct LearnedRule {
  Outcome outcome;  ///< Solved if the rule meets every example but those taken for typos.

  /// The best so far, settled against the survey. None if all that was found is no shorter than
  /// the examples, or is likelier to be wrong than right by far.
  std::optional<Rule> rule;

  double cost = 0;  ///< The rule's description length, in bits.
  Score train;      ///< Examples that a limit left no time to check count as wrong.
  std::vector<Disagreement> disagreements;  ///< In the examples' order.
  std::optional<Obstacle> obstacle;

  /// A line for each example that the rule does not meet, and last for the one that is in the way.
  std::vector<std::string> notes;
};

/// Learns a rule from any number of examples. `rows` surveys the task's columns in the rows still
/// to fill, if there are any. The answer does not depend on the number of threads or the machine's
/// load, unless the clock cuts in. Throws an Error for a task without examples or past a limit.
LearnedRule learn_rule(const TextTask& task, const Survey& rows = Survey(),
                       const Options& options = {});

}  // namespace ostend
