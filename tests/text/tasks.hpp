// Short ways to state tasks and to run rules in tests.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "ostend/text.hpp"

namespace ostend::testing {

using Strings = std::vector<std::string>;

/// Each example is its inputs and then its output. The columns are x, y and z.
inline TextTask task_of(const std::vector<Strings>& examples) {
  TextTask task{{"x", "y", "z"}};
  task.columns.resize(examples.front().size() - 1);
  for (const Strings& row : examples) {
    task.examples.push_back({{row.begin(), row.end() - 1}, row.back()});
  }
  return task;
}

inline Survey survey_of(const Strings& cells) {
  Survey survey(1);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    survey.add(row + 1, {&cell, 1});
  }
  return survey;
}

/// The rule for a table of one column, with those rows still to fill.
inline Rule rule_for(const std::vector<Strings>& examples, const Strings& rows = {}) {
  return learn_rule(task_of(examples), rows.empty() ? Survey() : survey_of(rows)).rule.value();
}

struct Answer {
  std::optional<std::string> value;
  Doubt doubt;
  std::uint32_t cause;
  Explanation explanation;

  bool operator==(const Answer& other) const {
    return value == other.value && cause == other.cause;
  }
};

inline Answer answer(const Rule& rule, const Strings& cells,
                     const Strings& names = {"x", "y", "z"}) {
  std::vector<std::string_view> read;
  for (const std::string& column : rule.columns()) {
    read.emplace_back(cells.at(std::ranges::find(names, column) - names.begin()));
  }
  RuleRunner runner(rule);
  const Guess guess = runner.apply(read);
  return {std::optional<std::string>(guess.value), guess.doubt, guess.cause, runner.explain(read)};
}

inline std::optional<std::string> result(const std::string& notation, const std::string& x) {
  return answer(Rule::parse(notation), {x}).value;
}

/// Empty unless the rule is sure.
inline std::string sure_result(const Rule& rule, const Strings& cells) {
  const Answer found = answer(rule, cells);
  return found.doubt == Doubt::none ? *found.value : "";
}

}  // namespace ostend::testing
