#include "text/learning/conditions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "text/learning/landmarks.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

constexpr size_t most_for_a_mask = 8;
constexpr Bits negation = 0.25;

/// Among few examples some test or other parts them by chance, the more so on a part of a cell.
constexpr Bits on_a_part = 1;

enum class Test : std::uint8_t { presence, value, word, shape, threshold, comparison };

constexpr auto test_names =
    std::to_array<string_view>({"presence", "value", "word", "shape", "threshold", "comparison"});

Test kind_of(const Piece& piece) {
  const auto has_operand = [](const StepPtr& step) { return step->find<Operand>() != nullptr; };
  if (std::ranges::any_of(piece.steps, has_operand)) return Test::comparison;
  if (piece.steps.empty()) return Test::presence;
  const Step& last = *piece.steps.back();
  if (last.op->role == Role::test && last.op->from != Type::text) return Test::threshold;
  if (last.op->is(property::tests_whole)) {
    return last.pattern() == nullptr || names_words(last) ? Test::value : Test::shape;
  }
  return names_words(last) ? Test::word : last.pattern() != nullptr ? Test::shape : Test::presence;
}

class Collector {
 public:
  Collector(const Specification& spec, Enumerator& enumerator)
      : spec_(spec), enumerator_(enumerator), effort_(spec.effort) {}

  void examine(NodeId node) {
    subject_ = enumerator_.graph().shortest_piece(node);
    const bool whole = enumerator_.graph().is_source(node);
    subject_bits_ = enumerator_.graph()[node].bits + (whole ? 0 : on_a_part);
    texts_.clear();
    for (const Id id : enumerator_.graph().values(node)) {
      texts_.push_back(id == failed ? std::nullopt : std::optional(enumerator_.store()[id].text));
    }

    attempt({});
    const size_t column = subject_.columns[0];
    const bool own_cell = subject_.steps.empty();
    Row rows;
    for (const Row& row : own_cell ? std::span(spec_.rows) : std::span<const Row>()) {
      rows.push_back(row[column]);
    }
    const Subject subject{texts_, whole, rows, own_cell ? &spec_.profiles[column] : nullptr,
                          [&](const Steps& steps, Bits discount) { attempt(steps, discount); }};
    for (const auto& proposer : enumerator_.proposers()) proposer->propose_tests(subject);
  }

  /// Joins two conditions where together they pick out just the examples with one output.
  void join_pairs() {
    std::map<string_view, Mask> by_output;
    for (size_t example = 0; example < spec_.goals.size(); ++example) {
      by_output[spec_.goals[example].output] |= only(example);
    }
    if (2 * by_output.size() > spec_.goals.size()) return;
    std::vector<Split> joined;
    for (const auto& [output, wanted] : by_output) {
      for (const bool any : {false, true}) join_pairs(wanted, any, joined);
    }
    for (Split& split : joined) by_mask_[split.holds].push_back(std::move(split));
  }

  std::vector<Split> splits() {
    std::vector<Split> all;
    for (auto& [mask, splits] : by_mask_) std::ranges::move(splits, std::back_inserter(all));
    std::ranges::stable_sort(all, {}, &Split::bits);
    return all;
  }

 private:
  void join_pairs(Mask wanted, bool any, std::vector<Split>& joined) const {
    constexpr size_t most_halves = 40;
    std::vector<const Split*> halves;
    for (const auto& [mask, splits] : by_mask_) {
      if (mask == wanted || (any ? mask & ~wanted : wanted & ~mask) != 0) continue;
      for (const Split& split : splits) halves.push_back(&split);
    }
    std::ranges::stable_sort(halves, {}, &Split::bits);
    halves.resize(std::min(halves.size(), most_halves));
    std::vector<Split> found;
    const Bits joining = weight({"rule", "two clauses"}, 2);
    for (auto first = halves.begin(); first != halves.end(); ++first) {
      for (const Split* second : std::span(first + 1, halves.end())) {
        const Split& one = **first;
        if ((any ? one.holds | second->holds : one.holds & second->holds) != wanted) continue;
        found.push_back({{{one.condition.clauses[0], second->condition.clauses[0]}, any},
                         one.bits + second->bits + joining,
                         wanted});
      }
    }
    effort_.spend(halves.size() * halves.size() / 8);
    std::ranges::stable_sort(found, {}, &Split::bits);
    found.resize(std::min(found.size(), most_for_a_mask));
    std::ranges::move(found, std::back_inserter(joined));
  }

  void attempt(const Steps& steps, Bits discount = 0) {
    Mask holds = 0;
    for (size_t example = 0; example < texts_.size(); ++example) {
      Value value{texts_[example].value_or("")};
      interpreter_.load(spec_.goals[example].inputs);
      if (texts_[example] && interpreter_.apply(steps, value)) holds |= only(example);
      effort_.tick(value.text.size() / 32);
    }
    effort_.spend(texts_.size());
    if (holds == 0 || holds == spec_.all_goals()) return;
    const Pattern* pattern = steps.empty() ? nullptr : steps[0]->pattern();
    Clause clause{subject_};
    clause.test.steps.insert(clause.test.steps.end(), steps.begin(), steps.end());
    Bill bill;
    charge(steps, bill);
    charge_fit(clause, spec_, bill);
    // A discount stands for what the test is known to be worth, and so for its rarity too.
    const Bits total = subject_bits_ + bill.total() - discount +
                       (pattern == nullptr || discount != 0 ? 0 : rarity(*pattern, spec_) / 2);
    keep(clause, total, holds);
    clause.negated = true;
    keep(clause, total + negation, spec_.all_goals() & ~holds);
  }

  void keep(const Clause& clause, Bits bits, Mask holds) {
    std::vector<Split>& splits = by_mask_[holds];
    if (splits.size() == most_for_a_mask) {
      if (bits >= splits.back().bits) return;
      splits.pop_back();
    }
    splits.insert(std::ranges::upper_bound(splits, bits, {}, &Split::bits),
                  {{{clause}}, bits, holds});
  }

  const Specification& spec_;
  Enumerator& enumerator_;
  Effort& effort_;
  Interpreter interpreter_;
  Piece subject_;
  Bits subject_bits_ = 0;
  std::vector<std::optional<string_view>> texts_;
  std::map<Mask, std::vector<Split>> by_mask_;
};

}  // namespace

void charge_fit(const Clause& clause, const Specification& spec, Bill& bill) {
  const Piece& test = clause.test;
  if (!test.steps.empty() && test.steps[0]->op->role == Role::pick &&
      test.steps[0]->find<Count>()) {
    bill.add({"test on", "some characters"}, 3);
  }
  // With one column, a test can only tell its layouts apart.
  if (spec.columns() == 1) return;
  const Profile& own = spec.profiles[test.columns[0]];
  const Test kind = kind_of(test);
  constexpr auto holdings = std::to_array<string_view>({"text", "categories", "numbers", "levels"});
  constexpr auto guesses = std::to_array<std::array<Bits, test_names.size()>>({
      {0, 2, 0.5, 1.5, 1.5, 1},
      {0, 0, 1, 4, 1.5, 1},
      {0, 3, 5, 4.5, 0, 0},
      {0, 0.5, 5, 4.5, 0, 0.5},
  });
  const size_t holding = fetches(test) ? 0 : (own.numeric ? 2 : 0) + (own.categories > 0 ? 1 : 0);
  const auto index = static_cast<size_t>(kind);
  bill.add({"test on", holdings[holding], test_names[index]}, guesses[holding][index]);
  if (has_role(test.steps, Role::pick)) bill.add({"test on", holdings[holding], "a part"}, 2);

  const auto* other = kind == Test::comparison ? test.steps.back()->find<Operand>() : nullptr;
  if (other == nullptr || !own.numeric || fetches(test) || fetches(*other->piece)) return;
  // Columns that are compared hold numbers of like size.
  const double theirs = spec.profiles[other->piece->columns[0]].magnitude;
  const double unlike = std::abs(std::log2((own.magnitude + 1) / (theirs + 1)));
  bill.add({"test on", "unlike numbers"}, 2.5, static_cast<float>(std::min(unlike, 4.0)));
}

std::vector<Split> find_splits(const Specification& spec, Enumerator& enumerator) {
  Collector collector(spec, enumerator);
  for (const NodeId node : enumerator.simple_nodes()) collector.examine(node);
  collector.join_pairs();
  return collector.splits();
}

}  // namespace ostend::text
