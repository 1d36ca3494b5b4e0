// Statistics of a list of numbers: where its middle is, and how far it spreads.

#include <algorithm>

#include "text/export/numbers.hpp"
#include "text/families/family.hpp"
#include "text/learning/written_numbers.hpp"

namespace ostend::text::families {
namespace {

using Numbers = std::vector<Decimal>;
using Result = std::optional<Decimal>;

Result total(const Numbers& numbers) {
  Result so_far = Decimal{};
  for (const Decimal number : numbers) so_far = so_far ? sum(*so_far, number) : so_far;
  return so_far;
}

Result mean(const Numbers& sorted) {
  const Result all = total(sorted);
  return all ? quotient(*all, {std::ssize(sorted)}) : all;
}

Result median(const Numbers& sorted) {
  return mean({sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]});
}

Result spread(const Numbers& sorted) { return difference(sorted.back(), sorted.front()); }

/// A sample has one degree of freedom less than it has numbers. The sums are exact, so the usual
/// objection to this formula, that it cancels digits, does not apply.
template <int Lost>
Result variance(const Numbers& sorted) {
  Numbers squares;
  for (const Decimal number : sorted) {
    if (!set(squares.emplace_back(), product(number, number))) return {};
  }
  const Decimal::Units count = std::ssize(sorted);
  const Result all = total(sorted);
  const Result all_squares = total(squares);
  const Result scaled = all_squares ? product(*all_squares, {count}) : all_squares;
  const Result squared = all ? product(*all, *all) : all;
  const Result excess = scaled && squared ? difference(*scaled, *squared) : std::nullopt;
  return excess ? quotient(*excess, {count * (count - Lost)}) : excess;
}

template <int Lost>
Result deviation(const Numbers& sorted) {
  const Result square = variance<Lost>(sorted);
  return square ? square_root(*square) : square;
}

template <Result (*Of)(const Numbers&)>
bool statistic(const Step&, Value& value, Interpreter& interpreter) {
  Numbers numbers;
  for (const Item& item : interpreter.items()) numbers.push_back(item.value.number);
  std::ranges::sort(numbers);
  value = {};
  return !numbers.empty() && set(value.number, Of(numbers));
}

// For export

void lower_mean(const Step&, Lowered& value, Lowering& lowering) {
  std::vector<Partial> terms = lowering.terms(value);
  const Partial all = fold_terms(Op::add, terms);
  for (Partial& term : terms) term.value = core::number({1});
  value.needs(all.present);
  value.value = core::divide(all.value, fold_terms(Op::add, terms).value);
}

void lower_spread(const Step&, Lowered& value, Lowering& lowering) {
  const std::vector<Partial> terms = lowering.terms(value);
  const Partial greatest = fold_terms(Op::greatest, terms);
  value.needs(greatest.present);
  value.value = subtract(greatest.value, fold_terms(Op::least, terms).value);
}

constexpr auto table = std::to_array<Operator>({
    {"mean", R::gather, 4.5, takes<>, statistic<mean>, lower_mean, 0, N, N},
    {"median", R::gather, 7, takes<>, statistic<median>, nullptr, 0, N, N},
    {"spread", R::gather, 8, takes<>, statistic<spread>, lower_spread, 0, N, N},
    {"standard_deviation", R::gather, 7, takes<>, statistic<deviation<1>>, nullptr, 0, N, N},
    {"population_deviation", R::gather, 8, takes<>, statistic<deviation<0>>, nullptr, 0, N, N},
    {"variance", R::gather, 8, takes<>, statistic<variance<1>>, nullptr, 0, N, N},
    {"population_variance", R::gather, 9, takes<>, statistic<variance<0>>, nullptr, 0, N, N},
});

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator), written_(spec_) {}

  void meet(const Arrival& arrival) override {
    if (arrival.sort == Sort::list && arrival.bits <= simple_piece + 2 && written_.any()) {
      enumerator_.schedule(arrival.node, summarize_, spec_.computes ? 3 : 10);
    }
  }

 private:
  void summarize(NodeId node) {
    const StepPtr number = on_text("number");
    Interpreter interpreter;
    for (const Operator& op : table) {
      const Steps steps{number, on_number(op.name)};
      std::vector<std::optional<Value>> results;
      for (const Id list : graph_.values(node)) {
        interpreter.load({});
        for (const Id item : store_.items(list)) interpreter.add_item(store_[item].text);
        Value value;
        const bool several = interpreter.apply_to_items(steps, value) &&
                             (interpreter.notes & note::lone_number) == 0;
        results.push_back(several ? std::optional(value) : std::nullopt);
      }
      spec_.effort.tick(results.size());
      if (written_.mostly_shown(results)) enumerator_.derive(node, steps);
    }
  }

  WrittenNumbers written_;
  Enumerator::Job summarize_ = enumerator_.define([this](NodeId node) { summarize(node); });
};

}  // namespace

const Family statistics{table, make<Proposals>};

}  // namespace ostend::text::families
