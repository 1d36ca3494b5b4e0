// Comparisons for conditions: of a number with a threshold, and of one column with another.
#include <functional>
#include <set>

#include "text/families/scales.hpp"

namespace ostend::text::families {
namespace {

template <class Compare>
bool to_amount(const Step& step, Value& value, Interpreter&) {
  return Compare()(value.number, step.get<Amount>().value);
}

template <class Compare>
bool to_operand(const Step& step, Value& value, Interpreter& interpreter) {
  Value other;
  return interpreter.evaluate(*step.get<Operand>().piece, other) &&
         Compare()(value.number, other.number);
}

// For export

void lower_comparison(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr other = other_side(step, value, lowering);
  const std::string_view sign = step.op->infix.sign;
  const Op op = sign == "=" ? Op::equal : sign.ends_with('=') ? Op::at_most : Op::less;
  value.needs(sign[0] == '>' ? compare(op, other, value.value) : compare(op, value.value, other));
}

void lower_same_as(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr other = other_side(step, value, lowering);
  value.needs(compare(Op::equal, value.value, other));
}

// The table

template <class Compare>
constexpr Operator threshold(std::string_view name, std::string_view sign, Bits bits) {
  return {name, R::test, bits, takes<Amount>, to_amount<Compare>, lower_comparison, P::fitted, N,
          N,    {},      {},   {sign}};
}

template <class Compare>
constexpr Operator contest(std::string_view name, std::string_view sign, Bits bits) {
  return {name, R::test, bits, takes<Operand>, to_operand<Compare>, lower_comparison, 0, N,
          N,    {},      {},   {sign}};
}

bool same_as(const Step& step, Value& value, Interpreter& interpreter) {
  Value other;
  return interpreter.evaluate(*step.get<Operand>().piece, other) && value.text == other.text;
}

constexpr auto table = std::to_array<Operator>({
    threshold<std::greater_equal<>>("at_least", ">=", 2),
    threshold<std::greater<>>("above", ">", 2),
    threshold<std::less<>>("below", "<", 2),
    threshold<std::less_equal<>>("at_most", "<=", 3),
    threshold<std::equal_to<>>("exactly", "=", 3),
    contest<std::greater_equal<>>("reaches", ">=", 3),
    contest<std::greater<>>("exceeds", ">", 2),
    contest<std::less<>>("trails", "<", 2),
    contest<std::less_equal<>>("stays_within", "<=", 3),
    contest<std::equal_to<>>("equals", "=", 3),
    {"same_as", R::test, 4, takes<Operand>, same_as, lower_same_as},
});

class Proposals final : public Proposer {
 public:
  using Proposer::Proposer;

  void meet(const Arrival& arrival) override {
    if (arrival.sort == Sort::text && arrival.last == nullptr) cells_.push_back(arrival.node);
  }

  void propose_tests(const Subject& subject) override {
    propose_thresholds(subject, {number_});
    if (!subject.whole_cell) return;
    const std::optional<Extremes> own = extremes(subject.texts);
    for (const NodeId cell : cells_) {
      std::vector<std::optional<std::string_view>> texts;
      for (const Id id : graph_.values(cell)) texts.emplace_back(store_[id].text);
      if (std::ranges::equal(texts, subject.texts)) continue;
      Piece other = graph_.shortest_piece(cell);
      const auto attempt = [&](Steps steps, std::string_view name, Type type) {
        const Operand operand{std::make_shared<const Piece>(other)};
        steps.push_back(type == T ? on_text(name, operand) : on_number(name, operand));
        subject.attempt(steps, -graph_[cell].bits);
      };
      const std::optional<Extremes> theirs = extremes(texts);
      if (own && theirs) {
        // Columns that are compared hold numbers of like size.
        if (own->second < theirs->first || theirs->second < own->first) continue;
        other.steps.push_back(number_);
        for (const char* name : {"exceeds", "reaches", "equals"}) attempt({number_}, name, N);
      } else if (std::mismatch(texts.begin(), texts.end(), subject.texts.begin(),
                               std::not_equal_to())
                     .first != texts.end()) {
        attempt({}, "same_as", T);
      }
    }
  }

 private:
  using Extremes = std::pair<Decimal, Decimal>;

  /// Nothing unless most of the texts are plain numbers.
  static std::optional<Extremes> extremes(std::span<const std::optional<std::string_view>> texts) {
    std::vector<Decimal> numbers;
    for (const auto& text : texts) {
      Notes notes = 0;
      const std::optional<Decimal> number = read_number(text.value_or(""), '.', notes);
      if (number && (notes & note::lettered) == 0) numbers.push_back(*number);
    }
    if (2 * numbers.size() <= texts.size()) return {};
    return Extremes(std::ranges::min(numbers), std::ranges::max(numbers));
  }

  StepPtr number_ = on_text("number");
  std::vector<NodeId> cells_;
};

}  // namespace

std::set<Decimal> thresholds(Decimal low, Decimal high) {
  std::set<Decimal> found;
  for (int power = 12; power >= -6 && found.size() < 2; --power) {
    const Decimal ten = Decimal::power_of_ten(power);
    for (const Decimal step : {ten, *product(ten, {5, 1})}) {
      const auto last = rounded(high, Rounding::down, step);
      const auto below = rounded(low, Rounding::down, step);
      if (!last || !below || *last <= low || found.size() > 1) continue;
      found.insert({last->reduced(), sum(*below, step)->reduced()});
    }
  }
  return found;
}

void propose_thresholds(const Subject& subject, Steps reading, Bits discount) {
  std::set<Decimal> read;
  Interpreter interpreter;
  for (const auto& text : subject.texts) {
    Value value{text.value_or("")};
    interpreter.load({});
    if (interpreter.apply(reading, value) && (interpreter.notes & note::lettered) == 0) {
      read.insert(value.number);
    }
  }
  const auto attempt = [&](std::string_view name, Decimal amount) {
    reading.push_back(on_number(name, Amount{amount}));
    subject.attempt(reading, discount);
    reading.pop_back();
  };
  // Zero is a case of its own as often as it belongs to either side.
  if (!read.empty() && *read.begin() <= Decimal{} && *read.rbegin() >= Decimal{}) {
    for (const char* name : {"above", "below", "exactly"}) attempt(name, {});
  }
  for (auto high = read.begin(); high != read.end(); ++high) {
    if (high == read.begin()) continue;
    for (const Decimal threshold : thresholds(*std::prev(high), *high)) {
      attempt("at_least", threshold);
    }
  }
}

const Family comparisons{table, make<Proposals>};

}  // namespace ostend::text::families
