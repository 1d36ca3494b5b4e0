#include "text/learning/conditions.hpp"

#include <algorithm>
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

class Collector {
 public:
  Collector(const Lesson& lesson, Enumerator& enumerator)
      : lesson_(lesson), enumerator_(enumerator), effort_(lesson.effort) {}

  void examine(NodeId node) {
    subject_ = enumerator_.graph().shortest_piece(node);
    const bool whole = enumerator_.graph().is_source(node);
    subject_bits_ = enumerator_.graph()[node].bits + (whole ? 0 : on_a_part);
    texts_.clear();
    for (const Id id : enumerator_.graph().values(node)) {
      texts_.push_back(id == failed ? std::nullopt : std::optional(enumerator_.store()[id].text));
    }

    attempt({});
    const Subject subject{texts_, whole,
                          [&](const Steps& steps, Bits discount) { attempt(steps, discount); }};
    for (const auto& proposer : enumerator_.proposers()) proposer->propose_tests(subject);
  }

  /// Joins two conditions where together they pick out just the examples with one output.
  void join_pairs() {
    std::map<string_view, Mask> by_output;
    for (size_t example = 0; example < lesson_.goals.size(); ++example) {
      by_output[lesson_.goals[example].output] |= only(example);
    }
    if (2 * by_output.size() > lesson_.goals.size()) return;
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
      interpreter_.load(lesson_.goals[example].inputs);
      if (texts_[example] && interpreter_.apply(steps, value)) holds |= only(example);
      effort_.tick(value.text.size() / 32);
    }
    effort_.spend(texts_.size());
    if (holds == 0 || holds == lesson_.all_goals()) return;
    const Pattern* pattern = steps.empty() ? nullptr : steps[0]->pattern();
    const Bits total = subject_bits_ + bits(steps) - discount +
                       (pattern == nullptr ? 0 : rarity(*pattern, lesson_) / 2);
    keep(steps, false, total, holds);
    keep(steps, true, total + negation, lesson_.all_goals() & ~holds);
  }

  void keep(const Steps& steps, bool negated, Bits bits, Mask holds) {
    std::vector<Split>& splits = by_mask_[holds];
    if (splits.size() == most_for_a_mask) {
      if (bits >= splits.back().bits) return;
      splits.pop_back();
    }
    Clause clause{subject_, negated};
    clause.test.steps.insert(clause.test.steps.end(), steps.begin(), steps.end());
    splits.insert(std::ranges::upper_bound(splits, bits, {}, &Split::bits),
                  {{{std::move(clause)}}, bits, holds});
  }

  const Lesson& lesson_;
  Enumerator& enumerator_;
  Effort& effort_;
  Interpreter interpreter_;
  Piece subject_;
  Bits subject_bits_ = 0;
  std::vector<std::optional<string_view>> texts_;
  std::map<Mask, std::vector<Split>> by_mask_;
};

}  // namespace

std::vector<Split> find_splits(const Lesson& lesson, Enumerator& enumerator) {
  Collector collector(lesson, enumerator);
  for (const NodeId node : enumerator.simple_nodes()) collector.examine(node);
  collector.join_pairs();
  return collector.splits();
}

}  // namespace ostend::text
