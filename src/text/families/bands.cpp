// Bands: rules that give a label by where one number lies, or by how two columns compare. All their
// conditions are about one thing, so they are far shorter than that many conditions apart.
#include <algorithm>
#include <map>
#include <set>

#include "text/families/scales.hpp"
#include "text/learning/conditions.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string_view;

constexpr size_t most_bands = 7;
constexpr size_t most_compared = 40;
constexpr size_t most_candidates = 12;

/// The examples whose numbers are next to each other, and which have one label.
struct Band {
  string_view label;
  Decimal low;
  Decimal high;
  Mask examples = 0;
};

/// A number that a piece gives on each example, with the bands that those fall into.
struct Scale {
  std::vector<Band> bands;     ///< From the top down.
  std::optional<Band> unread;  ///< The examples on which it has none.
};

Piece extended(Piece piece, const Steps& steps) {
  piece.steps.insert(piece.steps.end(), steps.begin(), steps.end());
  return piece;
}

Operand operand(const Piece& piece) { return {std::make_shared<const Piece>(piece)}; }

class Proposals final : public Proposer {
 public:
  using Proposer::Proposer;

  std::vector<Candidate> propose_rules(const TextTask&, Bits limit) override {
    if (!std::exchange(searched_, true) && spec_.labels) search();
    std::vector<Candidate> shortest;
    for (const auto& [bits, candidate] : found_) {
      if (bits <= limit && shortest.size() < most_candidates) shortest.push_back(candidate);
    }
    return shortest;
  }

 private:
  /// A cell with the steps that read it.
  struct Reading {
    Piece piece;
    Bits bits;
    std::vector<std::optional<Decimal>> numbers;
  };

  void search() {
    std::vector<Reading> numbers;
    std::vector<Reading> dates;
    for (const NodeId node : enumerator_.simple_nodes()) {
      if (!graph_.is_source(node)) continue;
      if (auto number = read(node, {on_text("number")})) {
        try_bands(*number);
        numbers.push_back(std::move(*number));
        continue;
      }
      for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
        std::optional<Reading> date = read(node, {on_text("date", order)});
        if (!date) continue;
        if (dates.empty() || dates.back().numbers != date->numbers) dates.push_back(*date);
        for (const Steps& steps : parts_of_dates(order)) {
          if (auto part = read(node, steps, part_of_date_discount)) try_bands(*part);
        }
      }
    }
    try_pairs(numbers, Type::number);
    try_pairs(dates, Type::moment);
  }

  /// Nothing unless the steps make sense of most examples.
  std::optional<Reading> read(NodeId node, const Steps& steps, Bits discount = 0) {
    Reading reading{extended(graph_.shortest_piece(node), steps),
                    graph_[node].bits + bits(steps) - discount};
    size_t count = 0;
    for (const Goal& goal : spec_.goals) {
      interpreter_.load(goal.inputs);
      Value value;
      const bool has_result = interpreter_.evaluate(reading.piece, value);
      if ((interpreter_.notes & (note::lettered | note::other_order)) != 0) return {};
      reading.numbers.push_back(has_result ? std::optional(value.number) : std::nullopt);
      count += has_result ? 1 : 0;
    }
    spec_.effort.spend(spec_.goals.size());
    return 2 * count > spec_.goals.size() ? std::optional(std::move(reading)) : std::nullopt;
  }

  /// Nothing if one number has two labels, or the labels change too often.
  std::optional<Scale> scale_of(std::span<const std::optional<Decimal>> numbers) const {
    Scale scale;
    std::multimap<Decimal, size_t, std::greater<>> sorted;
    for (size_t example = 0; example < numbers.size(); ++example) {
      const string_view label = spec_.goals[example].output;
      if (numbers[example]) {
        sorted.emplace(*numbers[example], example);
        continue;
      }
      if (!scale.unread) scale.unread = {label};
      if (scale.unread->label != label) return {};
      scale.unread->examples |= only(example);
    }
    std::vector<Band>& bands = scale.bands;
    for (const auto& [number, example] : sorted) {
      const string_view label = spec_.goals[example].output;
      if (bands.empty() || bands.back().label != label) {
        if (bands.size() == most_bands || (!bands.empty() && bands.back().low == number)) return {};
        bands.push_back({label, number, number});
      }
      bands.back().low = number;
      bands.back().examples |= only(example);
    }
    return bands.size() > 1 ? std::optional(std::move(scale)) : std::nullopt;
  }

  void try_bands(const Reading& reading) {
    const std::optional<Scale> scale = scale_of(reading.numbers);
    if (!scale) return;
    Steps tests;
    for (size_t index = 1; index < scale->bands.size(); ++index) {
      const Decimal low = scale->bands[index].high;
      Steps options;
      if (low == Decimal{}) options.push_back(on_number("above", Amount{}));
      for (const Decimal threshold : thresholds(low, scale->bands[index - 1].low)) {
        options.push_back(on_number("at_least", Amount{threshold}));
      }
      if (options.empty()) return;
      tests.push_back(std::ranges::min(options, {}, [](const StepPtr& one) { return bits(*one); }));
    }
    Bits amounts = 0;
    for (const StepPtr& test : tests) amounts += bits(*test) - test->op->bits;
    add(*scale, reading.piece, reading.piece, tests, reading.bits + amounts);
  }

  void try_pairs(std::span<const Reading> readings, Type type) {
    readings = readings.first(std::min(readings.size(), most_compared));
    for (const Reading& left : readings) {
      for (const Reading& right : readings.first(&left - readings.data())) {
        if (left.piece.columns != right.piece.columns || fetches(left.piece)) {
          try_pair(left, right, type);
        }
      }
    }
  }

  void try_pair(const Reading& left, const Reading& right, Type type) {
    std::vector<std::optional<Decimal>> signs(left.numbers.size());
    for (size_t at = 0; at < signs.size(); ++at) {
      const auto &a = left.numbers[at], &b = right.numbers[at];
      if (a && b) signs[at] = Decimal{*a > *b ? 1 : *a < *b ? -1 : 0};
    }
    spec_.effort.tick(signs.size());
    const std::optional<Scale> scale = scale_of(signs);
    if (!scale) return;

    const bool dates = type == Type::moment;
    const Operand other = operand(right.piece);
    const StepPtr apart = dates ? on_moment("days_since", other) : on_number("subtract", other);
    const Piece difference = extended(left.piece, {apart});
    const auto beyond = [&](bool or_equal) {
      return dates ? on_number(or_equal ? "at_least" : "above", Amount{})
                   : on_number(or_equal ? "reaches" : "exceeds", other);
    };
    const Piece& subject = dates ? difference : left.piece;
    // The second reading mirrors the first, and so costs only the choice of its column.
    const Bits both = left.bits + right.bits - bits(*right.piece.steps.back()) / 2;
    const std::vector<Band>& bands = scale->bands;
    if (bands.size() == 3) {
      return add(*scale, difference, subject, {beyond(false), beyond(true)}, both);
    }
    // A tie goes to either side, unless an example shows which.
    if (bands[0].low > Decimal{}) add(*scale, difference, subject, {beyond(false)}, both);
    if (bands[1].high < Decimal{}) add(*scale, difference, subject, {beyond(true)}, both + 0.5F);
  }

  /// Adds the rule that puts `subject` to each test in turn, where `whole` has a result.
  void add(const Scale& scale, const Piece& whole, const Piece& subject, const Steps& tests,
           Bits test_bits) {
    Candidate candidate;
    Bill bill;
    std::set<string_view> spelled;
    const auto add_branch = [&](const Band& band, std::optional<Condition> condition) {
      candidate.program.push_back({std::move(condition), {{.constant = std::string(band.label)}}});
      const bool fresh = spelled.insert(band.label).second;
      bill.add_fixed(fresh ? literal_bits(band.label) : 4);
      if (!std::has_single_bit(band.examples) || band.label.empty()) return;
      // A label that no other example has is spelled out, but in its place on the scale.
      if (scale.bands.size() + 1 >= spec_.goals.size()) candidate.memorised |= band.examples;
      bill.add_fixed(2);
    };
    if (scale.unread) add_branch(*scale.unread, Condition{{{whole, /*negated=*/true}}});
    for (size_t index = 0; index < tests.size(); ++index) {
      add_branch(scale.bands[index], Condition{{{extended(subject, {tests[index]})}}});
    }
    add_branch(scale.bands.back(), {});
    charge_fit(candidate.program[scale.unread ? 1 : 0].condition->clauses[0], spec_, bill);
    constexpr Bits first_test = 6;
    constexpr Bits another_test = 2;
    candidate.bits =
        bill.total() + test_bits + first_test + another_test * (candidate.program.size() - 2.0F);
    found_.emplace(candidate.bits, std::move(candidate));
  }

  Interpreter interpreter_;
  bool searched_ = false;
  std::multimap<Bits, Candidate> found_;
};

}  // namespace

const Family bands{{}, make<Proposals>};

}  // namespace ostend::text::families
