#include "fill/guesser.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ostend::filling {

Guesser::Guesser(const Knowledge& knowledge)
    : knowledge_(knowledge),
      maker_(knowledge.method.make()),
      rule_inputs_(knowledge.method.inputs),
      read_(knowledge.method.reads),
      all_inputs_(knowledge.columns.inputs) {}

Guess Guesser::guess(table::Cells cells) {
  const auto& [columns, method, answers, typed] = knowledge_;
  if (!answers.all().empty()) {
    if (const Answer* answer = answers.find(inputs(cells), key_)) return {answer->output};
  }
  const Guess made = make(rule_inputs_(cells));
  if (made.sure()) return made;
  const Answer* example = typed.find(inputs(cells), key_);
  if (example != nullptr && made.value.value_or(example->output) == example->output) {
    return {example->output};
  }
  const bool by_read = method.passes_blanks && !method.reads.empty();
  return table::all_blank(by_read ? read_(cells) : cells) ? Guess{""} : made;
}

std::size_t Guesser::spot_check(const table::Batch& first, const FillSettings& settings) {
  constexpr double answers_at_full_doubt = 5;
  // A saved rule does not learn from answers, but one that bears it out checks all rows like it.
  absl::flat_hash_set<std::uint32_t> confirmed;
  for (const table::Record& record : first.records) {
    const table::Cells cells = first.cells(record);
    if (knowledge_.answers.all().empty() || knowledge_.method.learns) break;
    if (const Answer* answer = knowledge_.answers.find(inputs(cells), key_)) {
      const Guess made = make(rule_inputs_(cells));
      if (made.value == answer->output) confirmed.insert(made.signature);
    }
  }
  // Each ground for doubt is one chance of a wrong cell, however many rows have it.
  absl::flat_hash_map<std::uint64_t, float> grounds;
  absl::flat_hash_set<float> weighed;
  std::pair<float, std::size_t> least{1, 0};
  for (const table::Record& record : first.records) {
    const table::Cells cells = first.cells(record);
    if (!is_open(record, cells, knowledge_.columns, settings)) continue;
    const Guess made = guess(cells);
    if (!made.sure()) return 0;
    if (made.confidence == 1 || confirmed.contains(made.signature) ||
        knowledge_.typed.find(inputs(cells), key_) != nullptr ||
        !weighed.insert(made.confidence).second) {
      continue;
    }
    least = std::min(least, {made.confidence, record.row});
    for (const auto& [id, odds] : appraise(cells).grounds)
      grounds[id] = std::max(grounds[id], odds);
  }
  std::vector<float> odds;
  for (const auto& ground : grounds) odds.push_back(ground.second);
  std::ranges::sort(odds);  // So that the sum does not depend on the order of the map.
  // A varied table never runs out of faint grounds, so later answers each halve what is left.
  const auto answers = static_cast<double>(knowledge_.answers.all().size());
  const double discount = std::exp2(-std::max(0.0, answers - answers_at_full_doubt));
  const double all_right = 1 / (1 + discount * std::accumulate(odds.begin(), odds.end(), 0.0));
  return all_right < knowledge_.method.check_below ? least.second : 0;
}

Guess Guesser::make(Cells inputs) {
  const Known* known = repeats_.recall(inputs, [&] {
    const Guess made = maker_->apply(inputs);
    return Known{std::optional<std::string>(made.value), made};
  });
  if (known == nullptr) return maker_->apply(inputs);
  Guess made = known->guess;
  made.value = known->value;
  return made;
}

bool is_open(const table::Record& record, table::Cells cells, const Columns& columns,
             const FillSettings& settings) {
  return record.row > settings.examples.value_or(0) && columns.fits(cells) &&
         table::is_blank(columns.target_cell(cells));
}

}  // namespace ostend::filling
