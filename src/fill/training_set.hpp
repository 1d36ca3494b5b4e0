#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "fill/answers.hpp"

namespace ostend::filling {

/// What a table has to teach: the filled cells of its column, and a survey of its other rows.
///
/// Only so many filled rows are held in memory. If there are more, a rule is checked against them
/// all in another pass, and learned again with those that it misses.
class TrainingSet {
 public:
  TrainingSet(Scanner& scanner, const Columns& columns, References references);

  /// For the pass that has to come first.
  MakeVisitor collector();

  bool has_examples() const { return examples_ > 0; }

  /// Of the last rule, in bits.
  double cost() const { return cost_; }

  std::size_t last_held_row() const { return last_held_row_; }

  /// Those that the examples leave worth trying.
  std::vector<DerivedColumn> worth_deriving(const Answers& answers) const;

  /// An example that the rule does not meet, and that is no mere slip.
  struct Odd {
    RowPlace place;
    std::vector<std::string> row;  ///< Only its inputs and its output are set.
    std::optional<std::string> implied;
  };

  /// Sets the report's outcome, rule, obstacle and number of examples.
  std::vector<Odd> learn(const Answers& answers, Options options, FillReport& report);

  /// For when `learn` gives no rule: one that doubts every row, the least familiar the most.
  Rule no_rule(const Answers& answers) const;

  /// The first examples, but for those that another with the same inputs contradicts.
  Answers typed() const;

 private:
  class Collector;
  class Checker;

  struct Held {
    std::size_t row;
    TextExample example;
  };

  Held hold(const table::Record& record, table::Cells cells) const;

  /// `rows` gets the table's row of each example, or 0 for an answer.
  TextTask task(const Answers& answers, std::vector<std::size_t>& rows) const;

  Scanner& scanner_;
  const Columns& columns_;
  References references_;

  std::vector<Held> held_;
  std::size_t held_bytes_ = 0;
  std::atomic<bool> full_ = false;
  std::size_t examples_ = 0;
  std::size_t last_held_row_ = 0;
  double cost_ = 0;
  Survey survey_;
};

/// The table's columns for a rule's own, in the rule's order.
std::vector<std::size_t> rule_inputs(const Rule& rule, const Columns& columns);

/// Surveys every row, to settle a rule that is already learned.
MakeVisitor surveyor(Survey& total, const Rule& rule, const Columns& columns);

}  // namespace ostend::filling
