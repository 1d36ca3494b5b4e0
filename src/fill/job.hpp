#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fill/answers.hpp"
#include "fill/method.hpp"
#include "fill/training_set.hpp"

namespace ostend::filling {

/// A row to ask about, with the group of doubts that it stands for.
struct Question {
  DoubtGroup group;
  std::vector<std::string> row;
};

/// All that a session knows of one column to fill.
struct Job {
  Columns columns;
  std::unique_ptr<TrainingSet> training;  ///< Null if the method was given.
  Method method;
  Answers answers;

  /// Examples that were typed into the table. A row with the same inputs needs no question.
  Answers typed;

  std::string file;

  /// Whether an example shows that decimals which cells hide are to be ignored.
  bool goes_by_what_shows = false;

  bool writes_answers = false;
  bool stale = false;  ///< It has answers that the method has not learned from.
  std::vector<Question> odd_examples;
  std::vector<Question> questions;  ///< Of the last pass: the most useful first, those above last.
  bool has_doubts = false;          ///< In that pass, about any row, filled or not.
  FillReport report;

  /// Without a rule there is only something to write if the answers have settled every row.
  bool can_fill() const {
    return report.outcome.status == Status::solved || report.answered_all ||
           (writes_answers && !answers.all().empty());
  }
};

/// Training sets and visitors refer to their job, so it stays where it is.
using Jobs = std::vector<std::unique_ptr<Job>>;

}  // namespace ostend::filling
