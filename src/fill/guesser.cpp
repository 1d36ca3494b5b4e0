#include "fill/guesser.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ostend::filling {

Guesser::Guesser(const Job& job)
    : job_(job),
      maker_(job.method.make()),
      rule_inputs_(job.method.inputs),
      read_(job.method.reads),
      all_inputs_(job.columns.inputs),
      repeats_(!job.method.quick) {}

Guess Guesser::excuse(table::Cells cells, const Guess& made) {
  const Answer* example = job_.typed.find(inputs(cells), key_);
  if (example != nullptr && made.value.value_or(example->output) == example->output) {
    return {example->output};
  }
  const bool by_read = job_.method.passes_blanks && !job_.method.reads.empty();
  return table::all_blank(by_read ? read_(cells)
                                  : cells.first(std::min(cells.size(), job_.columns.width)))
             ? Guess{""}
             : made;
}

Guess Guesser::guess_marked(const table::Batch& batch, const table::Record& record) {
  const table::Cells cells = batch.with_derived(record);
  if (!job_.columns.is_open(record.row, cells)) return guess(cells);
  marks_.require_values(batch, record);
  const Guess made = guess(cells);
  if (!made.sure() || !made.value) return made;
  const std::uint32_t cause = !job_.goes_by_what_shows && marks_.is_off(batch, record, *made.value)
                                  ? hidden_decimals
                              : marks_.mistakes_century(batch, record, *made.value) ? hidden_century
                                                                                    : 0;
  if (cause == 0 || answer(cells) != nullptr) return made;
  return {made.value, Doubt::unfamiliar, cause, 0.5};
}

Explanation Guesser::explain(table::Cells cells, std::uint32_t cause) {
  if (cause != hidden_decimals && cause != hidden_century) {
    return maker_->explain(rule_inputs_(cells));
  }
  return {std::string(cause == hidden_decimals ? hidden_decimals_reason : hidden_century_reason),
          {std::string(guess(cells).value.value_or(""))}};
}

std::size_t Guesser::spot_check(const table::Batch& first) {
  constexpr double answers_at_full_doubt = 5;
  // A saved rule does not learn from answers, but one that bears it out checks all rows like it.
  absl::flat_hash_set<std::uint32_t> confirmed;
  for (const table::Record& record : first.records) {
    const table::Cells cells = first.with_derived(record);
    if (job_.answers.all().empty() || job_.training) break;
    if (const Answer* given = answer(cells)) {
      const Guess made = make(rule_inputs_(cells));
      if (made.value == given->output) confirmed.insert(made.signature);
    }
  }
  // Each ground for doubt is one chance of a wrong cell, however many rows have it.
  absl::flat_hash_map<std::uint64_t, float> grounds;
  absl::flat_hash_set<float> weighed;
  std::pair<float, std::size_t> least{1, 0};
  for (const table::Record& record : first.records) {
    const table::Cells cells = first.with_derived(record);
    if (!job_.columns.awaits_result(first, record)) continue;
    const Guess made = guess(first, record);
    if (!made.sure()) return 0;
    if (made.confidence == 1 || confirmed.contains(made.signature) ||
        job_.typed.find(inputs(cells), key_) != nullptr ||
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
  const auto answers = static_cast<double>(job_.answers.all().size());
  const double discount = std::exp2(-std::max(0.0, answers - answers_at_full_doubt));
  const double all_right = 1 / (1 + discount * std::accumulate(odds.begin(), odds.end(), 0.0));
  return all_right < job_.method.check_below ? least.second : 0;
}

}  // namespace ostend::filling
