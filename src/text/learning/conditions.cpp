#include "text/learning/conditions.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

constexpr size_t most_subjects = 24;
constexpr size_t most_for_a_mask = 8;
constexpr Bits negation = 0.25;

/// Among few examples some test or other parts them by chance, the more so on a part of a cell.
constexpr Bits on_a_part = 1;

/// Writing a part of a date out and reading it back is one thought, not three.
constexpr Bits dated_discount = 11;

class Collector {
 public:
  Collector(const Lesson& lesson, Inventor& inventor)
      : lesson_(lesson), inventor_(inventor), effort_(lesson.effort) {}

  void examine(NodeId node) {
    subject_ = inventor_.graph().shortest_piece(node);
    subject_bits_ = inventor_.graph()[node].bits + (subject_.steps.empty() ? 0 : on_a_part);
    texts_.clear();
    for (const Id id : inventor_.graph().values(node)) {
      texts_.push_back(id == failed ? std::nullopt : std::optional(inventor_.store()[id].text));
    }

    attempt({});
    attempt({share({op("filled")})});
    for (const Pattern& pattern : inventor_.menu().patterns) {
      if (!subject_.steps.empty() && bits(pattern) > 4.5) break;
      test_pattern(pattern);
    }
    test_values();
    if (subject_.steps.empty()) test_dates();
  }

  std::vector<Split> splits() {
    std::vector<Split> all;
    for (auto& [mask, splits] : by_mask_) std::ranges::move(splits, std::back_inserter(all));
    std::ranges::stable_sort(all, {}, &Split::bits);
    return all;
  }

 private:
  void test_pattern(const Pattern& pattern) {
    std::set<size_t> counts;
    for (const auto& text : texts_) counts.insert(text ? pattern.count(*text) : 0);
    if (*counts.rbegin() == 0) return;
    for (const char* name : {"contains", "starts_with", "ends_with", "is"}) {
      attempt({share({.op = op(name), .pattern = pattern})});
    }
    if (counts.size() == 1) return;
    for (const size_t count : counts) {
      if (count > 0) attempt({share({op("has_exactly"), static_cast<int>(count), pattern})});
      if (count > 1) attempt({share({op("has_at_least"), static_cast<int>(count), pattern})});
    }
  }

  void test_values() {
    for (const auto& text : texts_) {
      if (text && !text->empty()) {
        attempt({share({.op = op("is"), .pattern = Pattern::literal(*text)})});
      }
    }
    test_sizes({share({op("number")})});
  }

  /// Tests the day of the week, the month, the year and the hour as numbers.
  void test_dates() {
    for (const char* field : {"e", "M", "yyyy", "H"}) {
      Step format{op("format", Type::moment)};
      format.layout = *Layout::parse(field);
      for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
        test_sizes(
            {share({.op = op("date"), .reading = {order}}), share(format), share({op("number")})},
            dated_discount);
      }
    }
  }

  /// Tries thresholds between the numbers that the steps give.
  void test_sizes(Steps steps, Bits discount = 0) {
    std::set<Decimal> numbers;
    for (const auto& text : texts_) {
      Value value{text.value_or("")};
      machine_.load({});
      if (machine_.apply(steps, value) && (machine_.notes & note::lettered) == 0) {
        numbers.insert(value.number);
      }
    }
    steps.emplace_back();
    for (auto high = numbers.begin(); high != numbers.end(); ++high) {
      if (high == numbers.begin()) continue;
      for (const Decimal threshold : thresholds(*std::prev(high), *high)) {
        steps.back() = share({.op = op("at_least", Type::number), .amount = threshold});
        attempt(steps, discount);
      }
    }
  }

  /// The roundest numbers above `low` and up to `high`: the first and the last, so that rows
  /// between the two are in doubt.
  static std::set<Decimal> thresholds(Decimal low, Decimal high) {
    std::set<Decimal> found;
    for (int power = 12; power >= -6 && found.size() < 2; --power) {
      const Decimal step = Decimal::power_of_ten(power);
      const auto last = rounded(high, Rounding::down, step);
      const auto below = rounded(low, Rounding::down, step);
      if (!last || !below || *last <= low) continue;
      found.insert({*last, *sum(*below, step)});
    }
    return found;
  }

  void attempt(const Steps& steps, Bits discount = 0) {
    Mask holds = 0;
    for (size_t example = 0; example < texts_.size(); ++example) {
      Value value{texts_[example].value_or("")};
      machine_.load({});
      if (texts_[example] && machine_.apply(steps, value)) holds |= only(example);
      effort_.tick(value.text.size() / 32);
    }
    effort_.spend(texts_.size());
    if (holds == 0 || holds == lesson_.all_goals()) return;
    const Bits total = subject_bits_ + bits(steps) - discount +
                       (steps.empty() ? 0 : rarity(steps[0]->pattern, lesson_) / 2);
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
  Inventor& inventor_;
  Effort& effort_;
  Machine machine_;
  Piece subject_;
  Bits subject_bits_ = 0;
  std::vector<std::optional<string_view>> texts_;
  std::map<Mask, std::vector<Split>> by_mask_;
};

}  // namespace

std::vector<NodeId> simple_nodes(const Graph& graph) {
  std::vector<std::pair<Bits, NodeId>> ranked;
  size_t cells = 0;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (graph[node].sort != Sort::text || graph[node].bits > 7) continue;
    const bool cell = graph.shortest_piece(node).steps.empty();
    cells += cell ? 1 : 0;
    ranked.emplace_back(cell ? 0 : graph[node].bits, node);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), cells + most_subjects));
  std::vector<NodeId> nodes;
  nodes.reserve(ranked.size());
  for (const auto& [bits, node] : ranked) nodes.push_back(node);
  return nodes;
}

std::vector<Split> find_splits(const Lesson& lesson, Inventor& inventor) {
  Collector collector(lesson, inventor);
  for (const NodeId node : simple_nodes(inventor.graph())) collector.examine(node);
  return collector.splits();
}

}  // namespace ostend::text
