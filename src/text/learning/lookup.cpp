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
std::optional<Step> lesson_table(const Lesson& lesson, const Inventor& inventor,
                                 std::span<const Id> keys) {
  Step step{op("lookup")};
  for (size_t example = 0; example < keys.size(); ++example) {
    const string_view output = lesson.goals[example].output;
    if (keys[example] == failed) return {};
    if (step.table.emplace(inventor.store()[keys[example]].text, output).first->second != output)
      return {};
  }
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
                                     Effort& effort, Bits limit) {
  constexpr size_t most_tables = 4;
  Graph& graph = inventor.graph();
  std::multimap<Bits, NodeId> ranked;
  for (const NodeId node : simple_nodes(graph)) {
    const std::optional<Step> step = lesson_table(lesson, inventor, graph.values(node));
    if (step && step->table.size() > 1) ranked.emplace(graph[node].bits + bits(*step), node);
  }

  size_t tables = 0;
  for (const auto& [bits, node] : ranked) {
    if (bits > limit || ++tables > most_tables) break;
    Piece piece = graph.shortest_piece(node);
    std::optional<Step> step = whole_table(task, piece, effort);
    if (!step) continue;
    const bool repeats =
        3 * step->table.size() <= 2 * task.examples.size() && task.examples.size() > 3;
    const bool whole_cell = piece.steps.empty();
    piece.steps.push_back(share(std::move(*step)));
    const size_t known = rows_with_result(lesson, piece);
    if (repeats || (known > 0 && (whole_cell ? 4 : 2) * known >= lesson.rows.size())) {
      return Candidate{.program = {{{}, {std::move(piece)}}}, .bits = bits, .looks_up = true};
    }
  }
  return {};
}

}  // namespace ostend::text
