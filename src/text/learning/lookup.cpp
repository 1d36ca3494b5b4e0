#include "text/learning/lookup.hpp"

#include <algorithm>
#include <map>

#include "text/language/limits.hpp"
#include "text/learning/conditions.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// The lookup of the lesson's examples alone, unless two of them with one key disagree.
std::optional<Step> lesson_table(const Lesson& lesson, const Piece& key) {
  Step step{op("lookup")};
  Machine machine;
  for (const Goal& goal : lesson.goals) {
    machine.load(goal.inputs);
    Value value;
    if (!machine.evaluate(key, value) ||
        step.table.emplace(value.text, goal.output).first->second != goal.output) {
      return {};
    }
  }
  lesson.effort.spend(lesson.goals.size());
  return step;
}

/// Each key gets the output that most of its examples have, by the vote of Boyer and Moore.
std::optional<Step> whole_table(const TextTask& task, const Piece& key, Effort& effort) {
  absl::flat_hash_map<std::string, std::pair<string_view, size_t>> leaders;
  Machine machine;
  Row cells;
  size_t bytes = 0;
  for (const TextExample& example : task.examples) {
    effort.tick();
    cells.assign(example.inputs.begin(), example.inputs.end());
    machine.load(cells);
    Value value;
    if (!machine.evaluate(key, value)) continue;
    auto& [leader, lead] = leaders[std::string(value.text)];
    if (leader.data() == nullptr) bytes += value.text.size() + example.output.size();
    if (leaders.size() > limits::lookup_keys || bytes > limits::notation / 8) return {};
    if (lead == 0 || example.trusted) leader = example.output;
    lead = example.trusted            ? 2 * task.examples.size()
           : leader == example.output ? lead + 1
                                      : lead - 1;
  }
  Step step{op("lookup")};
  for (const auto& [text, leader] : leaders) step.table.emplace(text, leader.first);
  return step;
}

size_t rows_with_result(const Lesson& lesson, const Piece& piece) {
  Machine machine;
  return std::ranges::count_if(lesson.rows, [&](const Row& row) {
    machine.load(row);
    Value value;
    return machine.evaluate(piece, value);
  });
}

}  // namespace

std::optional<Candidate> find_lookup(const TextTask& task, const Lesson& lesson, Inventor& inventor,
                                     Bits limit) {
  constexpr size_t most_tables = 4;
  Graph& graph = inventor.graph();
  std::multimap<Bits, Piece> ranked;
  const StepPtr lower = share({op("lower")});
  for (const NodeId node : simple_nodes(graph)) {
    Piece key = graph.shortest_piece(node);
    for (const Bits key_bits : {graph[node].bits, graph[node].bits + bits(*lower)}) {
      const std::optional<Step> step = lesson_table(lesson, key);
      if (step && step->table.size() > 1) ranked.emplace(key_bits + bits(*step), key);
      key.steps.push_back(lower);
    }
  }

  size_t tables = 0;
  for (auto& [bits, piece] : ranked) {
    if (bits > limit || ++tables > most_tables) break;
    std::optional<Step> step = whole_table(task, piece, lesson.effort);
    if (!step) continue;
    const size_t keys = step->table.size();
    const bool repeats = 3 * keys <= 2 * task.examples.size() && task.examples.size() > 3;
    const bool whole_cell = piece.steps.empty() || piece.steps[0] == lower;
    piece.steps.push_back(share(std::move(*step)));
    const size_t known = rows_with_result(lesson, piece);
    if (repeats || (whole_cell && known > 0 && 4 * known >= lesson.rows.size())) {
      const bool borne_out =
          (whole_cell && lesson.columns() == 1) || task.examples.size() >= 3 * keys;
      return Candidate{.program = {{{}, {std::move(piece)}}}, .bits = bits, .borne_out = borne_out};
    }
  }
  return {};
}

}  // namespace ostend::text
