#include "text/assessment/floors.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "text/assessment/circumstances.hpp"
#include "text/language/interpreter.hpp"

namespace ostend::text {
namespace {

using std::size_t;

/// Whether the program has hardly any results in a table that is large enough to tell.
bool has_few_results(const DecisionList& program, const Evidence& evidence) {
  constexpr size_t few_results = 3;
  constexpr size_t telling_rows = 10;
  if (evidence.rows.size() < telling_rows) return false;
  std::set<std::optional<std::string>> results;
  Interpreter interpreter;
  for (const Row& row : evidence.rows) {
    interpreter.load(row);
    results.emplace(interpreter.run(program));
  }
  return results.size() <= few_results;
}

/// Whether the program gives one of several columns as it is, or in another case, and that column
/// is a flag. Any two flags agree on a few rows, and related ones on most.
bool repeats_a_flag(const DecisionList& program, const Evidence& evidence) {
  if (evidence.columns == 1 || program.size() > 1 || program[0].pieces.size() > 1) return false;
  const auto of_case = [](const StepPtr& step) {
    return step->op->is(property::commutes_with_picks);
  };
  return std::ranges::all_of(program[0].pieces[0].steps, of_case) &&
         has_few_results(program, evidence);
}

/// Whether the examples all have one result, and the program is no better than a constant: it reads
/// nothing, or has hardly another result in the table.
bool is_as_good_as_constant(const DecisionList& program, const Evidence& evidence) {
  if (columns_of(program).empty()) return true;
  const auto as_first = [&](std::string_view output) { return output == evidence.outputs[0]; };
  return std::ranges::all_of(evidence.outputs, as_first) && has_few_results(program, evidence);
}

/// That some column or other keeps to one result for each key by chance. Each example that repeats
/// a key is one test of it.
Odds of_chance_key(const Table& table, const Evidence& evidence) {
  std::set<std::string_view> results;
  for (const auto& [key, result] : table) results.insert(result);
  const float repeats = std::max(static_cast<float>(evidence.examples.size()) - table.size(), 0.0F);
  // Only a column whose values repeat could have served as well.
  std::vector<Row> rows = evidence.examples;
  rows.insert(rows.end(), evidence.rows.begin(), evidence.rows.end());
  float such_columns = 0;
  for (size_t column = 0; column < evidence.columns; ++column) {
    std::set<std::string_view> values;
    for (const Row& row : rows) values.insert(row[column]);
    if (values.size() > 1 && 4 * values.size() <= rows.size()) ++such_columns;
  }
  const float others = std::min(evidence.columns - 1.0F, std::max(such_columns - 1, 0.5F));
  return others * std::pow(std::max<float>(results.size(), 2), -repeats);
}

}  // namespace

bool copies_a_column(const DecisionList& program) {
  return program.size() == 1 && program[0].pieces.size() == 1 && program[0].pieces[0].steps.empty();
}

Odds least_odds(const DecisionList& program, size_t branch, const Evidence& evidence,
                size_t examples) {
  const auto all = static_cast<float>(evidence.examples.size());

  // Where one row in a few needs a rule of its own, so may the next.
  const auto slips = std::ranges::count(evidence.exceptions, true, &Evidence::Exception::slip);
  const size_t irregular = evidence.exceptions.size() - slips + lone_words(program, evidence);
  Odds least = 0.75F * irregular / (all + 1);

  // Nobody asks for a rule that writes one thing, or a column as it is, unless some rows are to
  // differ. So only the number of examples speaks for these, by the rule of succession.
  const Odds succession = 1 / (static_cast<Odds>(examples) + 1);
  if (is_as_good_as_constant(program, evidence)) least = std::max(least, 2 * succession);
  if (repeats_a_flag(program, evidence)) {
    least = std::max(least, copies_a_column(program) ? 2 * succession : succession);
  } else if (copies_a_column(program) && evidence.columns > 1) {
    least = std::max(least, succession / (gives_labels(evidence) ? 2 : 4));
  }

  // Some test or other parts a few examples by their labels; each more halves that chance.
  const auto is_label = [](const Branch& one) {
    return one.pieces.size() == 1 && one.pieces[0].is_constant();
  };
  if (program.size() > 1 && std::ranges::all_of(program, is_label)) {
    least = std::max(least, std::exp2(1 - all));
  }

  each_step({program[branch]}, [&](const Piece&, const Step& step) {
    if (const auto* table = step.find<Table>())
      least = std::max(least, of_chance_key(*table, evidence));
  });
  return least;
}

}  // namespace ostend::text
