// Lookups: from a cell, or a simple part of it, to what the examples or a reference table give.
#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>

#include "text/families/family.hpp"
#include "text/language/limits.hpp"
#include "text/values/indexed_table.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string_view;

bool miss(Notes why, string_view key, Interpreter& interpreter) {
  interpreter.notes |= why;
  interpreter.missed_key = key_hash(key);
  return false;
}

bool lookup(const Step& step, Value& value, Interpreter& interpreter) {
  const auto& entries = step.get<Table>();
  const auto entry = entries.find(value.text);
  if (entry == entries.end()) return miss(note::unseen_key, value.text, interpreter);
  value.text = entry->second;
  return true;
}

bool fetch(const Step& step, Value& value, Interpreter& interpreter) {
  const auto& join = step.get<Join>();
  if (join.table == nullptr) return false;
  const auto found = join.table->find(join.key_column, value.text, join.value_column);
  if (!found) return miss(note::unseen_key, value.text, interpreter);
  if (found->ambiguous) return miss(note::ambiguous_key, value.text, interpreter);
  value.text = found->value;
  return true;
}

constexpr auto table = std::to_array<Operator>({
    {"lookup", R::rewrite, 6, takes<Table>, lookup},
    {"fetch", R::rewrite, 1, takes<Join>, fetch},
});

/// The lookup of the lesson's examples alone, unless two of them with one key disagree.
std::optional<Table> lesson_table(const Lesson& lesson, const Piece& key) {
  Table entries;
  Interpreter interpreter;
  for (const Goal& goal : lesson.goals) {
    interpreter.load(goal.inputs);
    Value value;
    if (!interpreter.evaluate(key, value) ||
        entries.emplace(value.text, goal.output).first->second != goal.output) {
      return {};
    }
  }
  lesson.effort.spend(lesson.goals.size());
  return entries;
}

/// Each key gets the output that most of its examples have, by the vote of Boyer and Moore.
std::optional<Table> whole_table(const TextTask& task, const Piece& key, Effort& effort) {
  absl::flat_hash_map<std::string, std::pair<string_view, size_t>> leaders;
  Interpreter interpreter;
  Row cells;
  size_t bytes = 0;
  for (const TextExample& example : task.examples) {
    effort.tick();
    cells.assign(example.inputs.begin(), example.inputs.end());
    interpreter.load(cells);
    Value value;
    if (!interpreter.evaluate(key, value)) continue;
    auto& [leader, lead] = leaders[std::string(value.text)];
    if (leader.data() == nullptr) bytes += value.text.size() + example.output.size();
    if (leaders.size() > limits::lookup_keys || bytes > limits::notation / 8) return {};
    if (lead == 0 || example.trusted) leader = example.output;
    lead = example.trusted            ? 2 * task.examples.size()
           : leader == example.output ? lead + 1
                                      : lead - 1;
  }
  Table entries;
  for (const auto& [text, leader] : leaders) entries.emplace(text, leader.first);
  return entries;
}

size_t rows_with_result(const Lesson& lesson, const Piece& piece) {
  Interpreter interpreter;
  return std::ranges::count_if(lesson.rows, [&](const Row& row) {
    interpreter.load(row);
    Value value;
    return interpreter.evaluate(piece, value);
  });
}

class Proposals final : public Proposer {
 public:
  using Proposer::Proposer;

  /// The table is filled from all the task's examples, and its bits count the lesson's keys alone.
  /// Any examples fit some table, so there is one only if keys repeat, among them or in the rows.
  std::optional<Candidate> propose_rule(const TextTask& task, Bits limit) override {
    constexpr size_t most_tables = 4;
    std::multimap<Bits, Piece> ranked;
    const StepPtr lower = on_text("lower");
    for (const NodeId node : enumerator_.simple_nodes()) {
      Piece key = graph_.shortest_piece(node);
      for (const Bits key_bits : {graph_[node].bits, graph_[node].bits + bits(*lower)}) {
        const std::optional<Table> entries = lesson_table(lesson_, key);
        if (entries && entries->size() > 1) {
          ranked.emplace(key_bits + bits(*on_text("lookup", *entries)), key);
        }
        key.steps.push_back(lower);
      }
    }

    size_t tables = 0;
    for (auto& [bits, piece] : ranked) {
      if (bits > limit || ++tables > most_tables) break;
      std::optional<Table> entries = whole_table(task, piece, lesson_.effort);
      if (!entries) continue;
      const size_t keys = entries->size();
      const bool repeats = 3 * keys <= 2 * task.examples.size() && task.examples.size() > 3;
      const bool whole_cell = piece.steps.empty() || piece.steps[0] == lower;
      piece.steps.push_back(on_text("lookup", std::move(*entries)));
      // The row of an answer is among the rows to fill, and bears nothing out.
      const size_t answers = std::ranges::count(lesson_.goals, true, &Goal::trusted);
      const size_t known = std::max(rows_with_result(lesson_, piece), answers) - answers;
      // Beside other columns, only a key that repeats shows that the output goes by this one.
      const bool is_key = whole_cell && (lesson_.columns() == 1 || keys < task.examples.size());
      if (repeats || (is_key && known > 0 && 4 * known >= lesson_.rows.size())) {
        const bool borne_out =
            (whole_cell && lesson_.columns() == 1) || task.examples.size() >= 3 * keys;
        return Candidate{
            .program = {{{}, {std::move(piece)}}}, .bits = bits, .borne_out = borne_out};
      }
    }
    return {};
  }
};

}  // namespace

const Family lookups{table, make<Proposals>};

}  // namespace ostend::text::families
