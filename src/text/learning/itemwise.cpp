#include "text/learning/itemwise.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "text/language/notation.hpp"
#include "text/language/operators.hpp"
#include "text/learning/round.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

constexpr size_t most_items = 10;

/// Of the separators that part a list alike, the first is taken.
constexpr auto separators = std::to_array<string_view>(
    {"\n", "; ", ";", " | ", "|", ", ", ",", " -> ", " - ", " / ", " & ", " and ", "/", " "});

/// A column, and how its items and those of the outputs are parted.
struct Alignment {
  size_t column;
  Pattern from;
  Pattern to;
};

std::vector<string_view> items_of(string_view text, const Pattern& separator) {
  std::vector<string_view> items;
  separator.each_field(text, [&](Span field) { items.push_back(field.of(text)); });
  return items;
}

/// Lists that always have the same length are left to concatenation.
bool aligns(const Specification& spec, const Alignment& alignment) {
  std::set<size_t> lengths;
  for (const Goal& goal : spec.goals) {
    const size_t length = alignment.to.count(goal.output);
    spec.effort.tick(1 + goal.output.size() / 32);
    if (length != alignment.from.count(goal.inputs[alignment.column])) return false;
    lengths.insert(length);
  }
  return lengths.size() > 1 || (*lengths.begin() > 1 && alignment.from != Pattern::literal(" "));
}

std::optional<Alignment> find_alignment(const Specification& spec) {
  for (size_t column = 0; column < spec.columns(); ++column) {
    for (const string_view from : separators) {
      const auto lacks = [&](const Goal& goal) { return goal.inputs[column].find(from) == npos; };
      if (std::ranges::all_of(spec.goals, lacks)) continue;
      for (const string_view to : separators) {
        Alignment alignment{column, Pattern::literal(from), Pattern::literal(to)};
        if (aligns(spec, alignment)) return alignment;
      }
    }
  }
  return {};
}

/// Takes the first items of all examples before the second of any, for the most variety.
TextTask task_of_items(const Specification& spec, const Alignment& alignment) {
  TextTask task{{std::string(item_name)}};
  for (size_t index = 0; index < most_items; ++index) {
    for (const Goal& goal : spec.goals) {
      const std::vector<string_view> inputs =
          items_of(goal.inputs[alignment.column], alignment.from);
      if (index >= inputs.size() || task.examples.size() == most_items) continue;
      task.examples.push_back(
          {{std::string(inputs[index])}, std::string(items_of(goal.output, alignment.to)[index])});
    }
  }
  return task;
}

}  // namespace

std::vector<Candidate> learn_itemwise(const Specification& spec) {
  const std::optional<Alignment> alignment = find_alignment(spec);
  if (!alignment) return {};
  const TextTask task = task_of_items(spec, *alignment);
  Statistics statistics(1);
  std::uint64_t number = 0;
  for (const Row& row : spec.rows) {
    for (const string_view item : items_of(row[alignment->column], alignment->from)) {
      statistics.add(++number, {&item, 1});
    }
  }
  std::vector<size_t> all(task.examples.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Candidate> found;
  learn_round(task, all, statistics, spec.effort, Depth::items, found);

  std::erase_if(found,
                [](const Candidate& inner) { return (inner.mistakes | inner.memorised) != 0; });
  for (Candidate& candidate : found) {
    const Body body{std::make_shared<const DecisionList>(std::move(candidate.program))};
    const Steps steps{on_text("split", alignment->from), on_text("each", body),
                      on_text("join", Text{alignment->to.atoms[0].literal})};
    candidate = {.program = {{{}, {{{alignment->column}, steps}}}},
                 .bits = candidate.score + bits(steps)};
  }
  return found;
}

}  // namespace ostend::text
