#include "text/learning/joins.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "ostend/reference.hpp"
#include "text/language/cost.hpp"
#include "text/language/interpreter.hpp"
#include "text/learning/support.hpp"
#include "text/values/indexed_table.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

constexpr size_t longest_key = 500;
constexpr size_t most_signs = 6;
constexpr int longest_code = 10;
constexpr size_t most_matches = 6;
constexpr size_t most_spellings = 4;
constexpr size_t most_values = 48;

/// Ways to take a key from the column's cells.
std::vector<Steps> simple_parts(const Specification& spec, size_t column) {
  std::vector<Steps> parts;
  const auto take = [&](const Pattern& pattern) {
    for (const int n : {1, 2, 3, -1}) parts.push_back({on_text("take", Occurrence{n, pattern})});
  };
  const auto atom = [](string_view name) { return Pattern::named(name).atoms[0]; };
  for (const char* name : {"word", "digits", "letters", "alphanumerics", "capitals", "acronym",
                           "email", "in_brackets"}) {
    take(Pattern::named(name));
  }
  take({{atom("letters"), atom("digits")}});
  std::set<string_view> signs;
  for (const Goal& goal : spec.goals) {
    for (const string_view token : tokens_of(goal.inputs[column].substr(0, longest_key))) {
      if (kind_at(token, 0) == kind::symbol && signs.size() < most_signs) signs.insert(token);
    }
  }
  for (const string_view text : signs) {
    const Pattern sign = Pattern::literal(text);
    for (const int n : {1, 2, 3, -1}) parts.push_back({on_text("field", Position{n}, sign)});
    parts.push_back({on_text("after", Occurrence{1, sign})});
    parts.push_back({on_text("before", Occurrence{-1, sign})});
    take({{atom("letters"), sign.atoms[0], atom("digits")}});
  }
  for (int count = 1; count <= longest_code; ++count) {
    for (const char* name : {"left", "right"}) parts.push_back({on_text(name, Count{count})});
    parts.push_back({on_text("pad_left", Count{count}, Text{"0"})});
  }
  parts.push_back({on_text("drop_leading", Pattern::literal("0"))});
  for (const char* name : {"digits", "alphanumerics"}) {
    parts.push_back({on_text("keep", Pattern::named(name))});
  }
  return parts;
}

/// A column of a reference table that holds the keys which some pieces give.
struct Match {
  std::shared_ptr<const IndexedTable> table;
  size_t column;
  std::vector<std::optional<size_t>> rows;  ///< By example.
  std::multimap<Bits, Piece> keys;

  /// For each column of the table, in how many outputs its value shows.
  std::vector<size_t> shown;

  size_t support() const { return std::ranges::max(shown); }
  Bits bits() const { return keys.begin()->first; }
};

class Joiner {
 public:
  Joiner(const TextTask& task, const Specification& spec) : task_(task), spec_(spec) {}

  std::vector<Fetched> find() {
    for (size_t column = 0; column < spec_.columns(); ++column) try_key({{column}}, 0);
    if (task_.references.size() > 1 && !explained()) try_chains();
    // Parts hit a table by chance far more often, and would have more of its columns indexed.
    if (!explained() || task_.references.size() > 1) try_parts();

    std::ranges::stable_sort(matches_, {}, [](const Match& match) {
      return std::pair(-static_cast<int>(match.support()), match.bits());
    });
    matches_.resize(std::min(matches_.size(), most_matches));
    std::vector<Fetched> fetched;
    size_t values = 0;
    for (const Match& match : matches_) {
      // Values that are only computed with are borne out by nothing, so their key has to be plain.
      if (match.bits() > 0 && 2 * match.support() <= spec_.goals.size() &&
          (matches_[0].support() > match.support() || matches_[0].bits() == 0)) {
        continue;
      }
      for (const size_t value : by_support(match)) {
        if (++values <= most_values) add_fetched(match, value, fetched);
      }
    }
    return fetched;
  }

 private:
  bool explained() const {
    return std::ranges::any_of(
        matches_, [&](const Match& match) { return match.support() == spec_.goals.size(); });
  }

  /// What one table gives may be the key of another.
  void try_chains() {
    for (const Match& match : std::vector(matches_)) {
      for (const size_t value : by_support(match)) {
        const Piece key = fetching(match.keys.begin()->second, match, value);
        if (value != match.column) try_key(key, 0, match.table.get());
      }
    }
  }

  void try_parts() {
    for (size_t column = 0; column < spec_.columns(); ++column) {
      for (Steps& steps : simple_parts(spec_, column)) {
        const Bits own = bits(steps);
        try_key({{column}, std::move(steps)}, own);
      }
    }
  }

  void try_key(const Piece& key, Bits bits, const IndexedTable* other_than = nullptr) {
    std::vector<std::string> texts;
    for (const Goal& goal : spec_.goals) {
      interpreter_.load(goal.inputs);
      Value value;
      const bool usable = interpreter_.evaluate(key, value) && value.text.size() <= longest_key;
      texts.emplace_back(usable ? value.text : "");
    }
    spec_.effort.tick(texts.size());
    for (const auto& reference : task_.references) {
      const std::shared_ptr<const IndexedTable> table = reference->table();
      for (size_t column = 0; table.get() != other_than && column < table->columns().size();
           ++column) {
        Match match{table, column};
        for (const std::string& text : texts) match.rows.push_back(table->row_of(column, text));
        enter(std::move(match), key, bits);
      }
    }
  }

  void enter(Match match, const Piece& key, Bits bits) {
    const size_t examples = match.rows.size();
    const size_t hits = examples - std::ranges::count(match.rows, std::optional<size_t>());
    if (hits == 0) return;
    const auto known = std::ranges::find_if(matches_, [&](const Match& other) {
      return other.table == match.table && other.column == match.column && other.rows == match.rows;
    });
    if (known != matches_.end()) {
      // A part that is all of its cell so far is no rival worth having.
      const Piece& first = known->keys.begin()->second;
      if (!first.steps.empty() || first.columns != key.columns) known->keys.emplace(bits, key);
      return;
    }
    count_shown(match);
    // Whether a table has a key at all may be what the outputs tell.
    if ((bits == 0 ? 4 : 2) * hits <= examples && match.support() < 2) return;
    match.keys.emplace(bits, key);
    matches_.push_back(std::move(match));
  }

  void count_shown(Match& match) const {
    match.shown.resize(match.table->columns().size());
    for (size_t example = 0; example < match.rows.size(); ++example) {
      const Goal& goal = spec_.goals[example];
      for (size_t column = 0; match.rows[example] && column < match.shown.size(); ++column) {
        const string_view value = match.table->cell(*match.rows[example], column);
        if (column == match.column || value.size() > longest_key) continue;
        const bool holds_output =
            goal.output.size() > 2 && folded(value).find(goal.folded_output) != npos;
        match.shown[column] += holds_output || output_has(goal, value) ? 1 : 0;
      }
      spec_.effort.tick(match.shown.size());
    }
  }

  static std::vector<size_t> by_support(const Match& match) {
    std::vector<size_t> columns;
    while (columns.size() < match.shown.size()) columns.push_back(columns.size());
    std::ranges::stable_sort(columns, std::greater(), [&](size_t at) { return match.shown[at]; });
    columns.resize(std::min(columns.size(), most_values));
    return columns;
  }

  static Piece fetching(Piece key, const Match& match, size_t value) {
    const std::span<const std::string> names = match.table->columns();
    key.steps.push_back(on_text("fetch", Join{match.table->name(), names[match.column],
                                              names[value], match.table, match.column, value}));
    return key;
  }

  void add_fetched(const Match& match, size_t value, std::vector<Fetched>& fetched) const {
    Row values;
    for (const std::optional<size_t> row : match.rows) {
      values.push_back(row ? match.table->cell(*row, value) : "");
    }
    size_t spellings = 0;
    for (const auto& [key_bits, key] : match.keys) {
      if (++spellings > most_spellings) break;
      // That the table holds the part is half the reason to pick it.
      fetched.push_back({fetching(key, match, value), key_bits / 2, values});
    }
  }

  const TextTask& task_;
  const Specification& spec_;
  Interpreter interpreter_;
  std::vector<Match> matches_;
};

}  // namespace

void join_references(const TextTask& task, Specification& spec) {
  if (task.references.empty()) return;
  spec.fetched = Joiner(task, spec).find();
  std::set<Row> known;
  for (const Fetched& one : spec.fetched) {
    if (!known.insert(one.values).second) continue;
    for (size_t example = 0; example < spec.goals.size(); ++example) {
      spec.goals[example].add_input(one.values[example]);
    }
  }
  for (Goal& goal : spec.goals) goal.find_copies();
}

}  // namespace ostend::text
