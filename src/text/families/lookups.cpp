// Lookups: from a cell, or a simple part of it, to what the examples or a reference table give.
#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <set>

#include "text/export/patterns.hpp"
#include "text/families/family.hpp"
#include "text/language/limits.hpp"
#include "text/values/indexed_table.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string_view;

/// Signs that only part words, unless they stand between digits or are a minus.
bool parts_words(string_view text, size_t at) {
  const char byte = text[at];
  if (string_view(" \t.,;:_-/'\"!()").find(byte) == npos) return false;
  const bool after_digit = kind_before(text, at) == kind::digit;
  const bool before_digit = kind_at(text, at + 1) == kind::digit;
  const bool sign = (at == 0 && before_digit && (byte == '-' || byte == '.')) ||
                    (byte == '-' && at + 1 == text.size());
  return !sign && !(after_digit && before_digit);
}

void simplify(string_view text, std::string& out) {
  const std::string plain = folded(trimmed(text));
  for (size_t at = 0; at < plain.size(); ++at) {
    if (!parts_words(plain, at)) out += plain[at];
  }
  if (out.empty()) out = plain;
}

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

// For export

void lower_lookup(const Step& step, Lowered& value, Lowering&) {
  value.needs(has_key(value.value, step.get<Table>()));
  value.value = look_up(value.value, step.get<Table>());
}

void lower_simplify(const Step&, Lowered& value, Lowering& lowering) {
  using namespace core;
  const Regex sign = one_of(" \t.,;:_-/'\"!()");
  const Chars plain = lowering.alphabet(value) & Chars(' ', '~');
  const Chars others = lowering.avoid(value, all_chars() - plain);
  // Left to ostend are the signs that are kept, and text that is nothing but signs.
  const Regex kept = (digit() + sign + digit()) |
                     (text_begin + repeat(literal(" ")) + one_of("-.") + digit()) |
                     (literal("-") + repeat(literal(" ")) + text_end) | whole(some(sign));
  const auto fold = [](string_view in, std::string& out) { out += folded(in); };
  value.assumes(negation(search(
      value.value, kept | one_of(others - (Chars(0xc0, 0x17f) & chars_of_kind(kind::letter))))));
  value.value = replace(value.value, sign, "");
  value.value = in_case(Op::lower, value, lowering);
  value.value = by_character(fold, value, lowering);
}

constexpr auto table = std::to_array<Operator>({
    {"lookup", R::rewrite, 6, takes<Table>, lookup, lower_lookup},
    {"fetch", R::rewrite, 1, takes<Join>, fetch},
    {"simplify", R::rewrite, 1, takes<>, rewrite_plainly<simplify>, lower_simplify},
});

/// The lookup of the specification's examples alone, unless two of them with one key disagree.
std::optional<Table> spec_table(const Specification& spec, const Piece& key) {
  Table entries;
  Interpreter interpreter;
  for (const Goal& goal : spec.goals) {
    interpreter.load(goal.inputs);
    Value value;
    if (!interpreter.evaluate(key, value) ||
        entries.emplace(value.text, goal.output).first->second != goal.output) {
      return {};
    }
  }
  spec.effort.spend(spec.goals.size());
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

size_t rows_with_result(const Specification& spec, const Piece& piece) {
  Interpreter interpreter;
  return std::ranges::count_if(spec.rows, [&](const Row& row) {
    interpreter.load(row);
    Value value;
    return interpreter.evaluate(piece, value);
  });
}

/// Whether the column has cells that differ only in what `simplify` drops.
bool has_variants(const Specification& spec, const Piece& key, const StepPtr& simplifier) {
  std::set<std::string> spellings;
  std::set<std::string> simplified;
  Interpreter interpreter;
  const auto note = [&](Cells cells) {
    interpreter.load(cells);
    Value value;
    if (!interpreter.evaluate(key, value) || !spellings.emplace(value.text).second) return;
    if (interpreter.apply({&simplifier, 1}, value)) simplified.emplace(value.text);
  };
  for (const Goal& goal : spec.goals) note(goal.inputs);
  for (const Statistics::Row* row : spec.statistics.sample()) {
    note(Row(row->cells.begin(), row->cells.end()));
    spec.effort.tick();
  }
  return simplified.size() < spellings.size();
}

/// Whether the key is cut out of a word or a number in some example.
bool tears(const Specification& spec, const Piece& key) {
  Interpreter interpreter;
  return std::ranges::any_of(spec.goals, [&](const Goal& goal) {
    interpreter.load(goal.inputs);
    const Trace trace = interpreter.locate(key);
    const Span span = trace.span();
    return span && (inside_token(trace.cell, span.begin) || inside_token(trace.cell, span.end));
  });
}

class Proposals final : public Proposer {
 public:
  using Proposer::Proposer;

  /// The table is filled from all the task's examples, and its bits count the specification's keys
  /// alone. Any examples fit some table, so there is one only if keys repeat, among them or in the
  /// rows.
  std::vector<Candidate> propose_rules(const TextTask& task, Bits limit) override {
    constexpr size_t most_tables = 4;
    std::vector<Candidate> found;
    size_t tables = 0;
    for (const auto& [bits, key] : ranked_keys(limit)) {
      if (++tables > most_tables) break;
      if (std::optional<Candidate> rule = rule_by(task, key, bits)) found.push_back(*rule);
    }
    return found;
  }

 private:
  struct Key {
    Piece piece;
    bool whole_cell;
    bool torn;
  };

  std::multimap<Bits, Key> ranked_keys(Bits limit) const {
    // Few codes mean something by their first characters, and any few examples can be told by them.
    constexpr Bits torn_key = 8;
    std::multimap<Bits, Key> ranked;
    for (const NodeId node : enumerator_.simple_nodes()) {
      Key key{graph_.shortest_piece(node), graph_.is_source(node), false};
      const std::optional<Table> entries = spec_table(spec_, key.piece);
      if (!entries) continue;
      const auto differs = [&](const auto& entry) {
        return entry.second != entries->begin()->second;
      };
      if (std::ranges::none_of(*entries, differs)) continue;
      key.torn = tears(spec_, key.piece);
      Bits total = graph_[node].bits + (key.torn ? torn_key : 0);
      if (!key.whole_cell && total + bits(*on_text("lookup", *entries)) > limit) continue;

      // Spellings are one key unless the examples tell them apart.
      Piece simplified = key.piece;
      simplified.steps.push_back(simplifier_);
      const std::optional<Table> merged = spec_table(spec_, simplified);
      if (total + bits(*on_text("lookup", merged ? *merged : *entries)) > limit) continue;
      const bool merges = merged && has_variants(spec_, key.piece, simplifier_);
      if (merges) key.piece = std::move(simplified);
      total += bits(*on_text("lookup", merges ? *merged : *entries));
      if (total <= limit) ranked.emplace(total, std::move(key));
    }
    return ranked;
  }

  std::optional<Candidate> rule_by(const TextTask& task, Key key, Bits bits) const {
    std::optional<Table> entries = whole_table(task, key.piece, spec_.effort);
    if (!entries) return {};
    const size_t keys = entries->size();
    const size_t examples = task.examples.size();
    const bool repeats = 3 * keys <= 2 * examples && examples > 3;
    key.piece.steps.push_back(on_text("lookup", std::move(*entries)));
    // The row of an answer is among the rows to fill, and bears nothing out.
    const size_t answers = std::ranges::count(spec_.goals, true, &Goal::trusted);
    const size_t known = std::max(rows_with_result(spec_, key.piece), answers) - answers;
    // Beside other such columns, only a key that repeats shows that the output goes by this one.
    const bool alone = spec_.columns() == 1 || is_only_category(key.piece.columns[0]);
    const bool is_key = key.whole_cell && (alone || keys < examples);
    if (!repeats && !(is_key && known > 0 && 4 * known >= spec_.rows.size())) return {};
    const bool borne_out =
        (key.whole_cell && spec_.columns() == 1) || examples >= (key.torn ? 6 : 3) * keys;
    return Candidate{
        .program = {{{}, {std::move(key.piece)}}}, .bits = bits, .borne_out = borne_out};
  }

  /// Numbers are seldom the labels of a category unless some example repeats one.
  bool is_only_category(size_t column) const {
    const auto varies = [](const Profile& profile) { return profile.categories > 1; };
    const auto is_word = [](const Goal& goal) { return has_kind(goal.output, kind::letter); };
    return varies(spec_.profiles[column]) && std::ranges::count_if(spec_.profiles, varies) == 1 &&
           std::ranges::all_of(spec_.goals, is_word);
  }

  StepPtr simplifier_ = on_text("simplify");
};

}  // namespace

const Family lookups{table, make<Proposals>};

}  // namespace ostend::text::families
