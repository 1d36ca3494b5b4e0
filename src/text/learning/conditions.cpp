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
    subject_bits_ = enumerator_.graph()[node].bits + (subject_.steps.empty() ? 0 : on_a_part);
    texts_.clear();
    for (const Id id : enumerator_.graph().values(node)) {
      texts_.push_back(id == failed ? std::nullopt : std::optional(enumerator_.store()[id].text));
    }

    attempt({});
    const Subject subject{texts_, subject_.steps.empty(),
                          [&](const Steps& steps, Bits discount) { attempt(steps, discount); }};
    for (const auto& proposer : enumerator_.proposers()) proposer->propose_tests(subject);
  }

  std::vector<Split> splits() {
    std::vector<Split> all;
    for (auto& [mask, splits] : by_mask_) std::ranges::move(splits, std::back_inserter(all));
    std::ranges::stable_sort(all, {}, &Split::bits);
    return all;
  }

 private:
  void attempt(const Steps& steps, Bits discount = 0) {
    Mask holds = 0;
    for (size_t example = 0; example < texts_.size(); ++example) {
      Value value{texts_[example].value_or("")};
      interpreter_.load({});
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
    Split split{{subject_, negated}, bits, holds};
    split.condition.test.steps.insert(split.condition.test.steps.end(), steps.begin(), steps.end());
    splits.insert(std::ranges::upper_bound(splits, bits, {}, &Split::bits), std::move(split));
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
  return collector.splits();
}

}  // namespace ostend::text
