// Formulas: arithmetic over several numbers of a row. It prints as people write it.
#include <cmath>
#include <functional>

#include "text/families/scales.hpp"
#include "text/learning/formula_search.hpp"
#include "text/learning/written_numbers.hpp"
#include "text/values/expressions.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string_view;

template <int Sign>
std::optional<Decimal> by_percent(Decimal a, Decimal percent) {
  const auto factor = sum({100}, {Sign * percent.units, percent.scale});
  const auto scaled = factor ? product(a, *factor) : factor;
  return scaled ? product(*scaled, {1, 2}) : scaled;
}

std::optional<Decimal> least(Decimal a, Decimal b) { return std::min(a, b); }
std::optional<Decimal> greatest(Decimal a, Decimal b) { return std::max(a, b); }

template <std::optional<Decimal> (*Combine)(Decimal, Decimal)>
std::optional<Decimal> reversed(Decimal a, Decimal b) {
  return Combine(b, a);
}

/// Whole exponents are exact. Others are right to twelve digits.
std::optional<Decimal> power(Decimal base, Decimal exponent) {
  exponent = exponent.reduced();
  if (exponent.scale == 0 && exponent.magnitude() <= Decimal{Decimal::most_digits}) {
    std::optional<Decimal> result = Decimal{1};
    for (auto left = exponent.magnitude().units; left > 0 && result; --left) {
      result = product(*result, base.with_decimals(12));
    }
    return result && exponent.units < 0 ? quotient({1}, *result) : result;
  }
  const double result = std::pow(base.approximate(), exponent.approximate());
  if (result == 0) return Decimal{};
  if (!(result > 1e-12 && result < 1e12)) return {};
  const int scale = 11 - static_cast<int>(std::floor(std::log10(result)));
  return Decimal{std::llround(result * std::pow(10, scale)), scale}.reduced();
}

bool evaluate(const Step&, Value& value, Interpreter&) {
  return set(value.number, evaluate_expression(value.text));
}

// For export

Expr raised(const Expr& base, Decimal exponent) {
  constexpr int most_factors = 6;
  exponent = exponent.reduced();
  if (exponent.scale > 0 || exponent.units < 1 || exponent.units > most_factors ||
      base->digits.scale > 12) {
    throw core::Unfaithful{"only small whole powers are exact"};
  }
  return exponent.units == 1 ? base : multiply(raised(base, {exponent.units - 1}), base);
}

void lower_infix(const Step& step, Lowered& value, Lowering& lowering) {
  Expr a = value.value;
  Expr b = other_side(step, value, lowering);
  if (step.op->infix.reversed) std::swap(a, b);
  switch (step.op->infix.sign[0]) {
    case '+': value.value = add(a, b); break;
    case '-': value.value = subtract(a, b); break;
    case '*': value.value = multiply(a, b); break;
    case '^': value.value = raised(a, step.get<Amount>().value); break;
    default:
      value.needs(negation(compare(Op::equal, b, core::number({}))));
      if (b != core::number({})) value.value = divide(a, b);
  }
}

template <Expr (*Combine)(const Expr&, const Expr&)>
void lower_percent(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr factor = Combine(core::number({100}), other_side(step, value, lowering));
  value.value = multiply(multiply(value.value, factor), core::number({1, 2}));
}

template <Op Which>
void lower_extreme(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr other = other_side(step, value, lowering);
  value.value = extreme(Which, value.value, other);
}

// The table

template <class Side, bool (*Apply)(const Step&, Value&, Interpreter&)>
constexpr Operator infix(string_view name, Bits bits, Infix notation, Properties properties = 0) {
  return {.name = name,
          .role = R::compute,
          .bits = bits,
          .signature = takes<Side>,
          .apply = Apply,
          .lower = lower_infix,
          .properties = properties,
          .from = N,
          .to = N,
          .infix = notation};
}

constexpr auto table = std::to_array<Operator>({
    infix<Operand, with_operand<sum>>("add", 4, {"+"}),
    infix<Operand, with_operand<difference>>("subtract", 4, {"-"}),
    infix<Operand, with_operand<product>>("multiply", 4, {"*"}),
    infix<Operand, with_operand<quotient>>("divide", 5, {"/"}),
    infix<Amount, with_amount<sum>>("plus", 5, {"+"}, P::fitted | P::converts),
    infix<Amount, with_amount<product>>("times", 3, {"*"}, P::fitted | P::converts),
    infix<Amount, with_amount<quotient>>("divided_by", 3, {"/"}, P::fitted | P::converts),
    infix<Amount, with_amount<power>>("power", 5, {"^"}),
    infix<Amount, with_amount<reversed<difference>>>("subtracted_from", 5, {"-", true}),
    infix<Amount, with_amount<reversed<quotient>>>("dividing", 6, {"/", true}, P::fitted),
    {"add_percent", R::compute, 6, takes<Operand>, with_operand<by_percent<1>>,
     lower_percent<core::add>, 0, N, N},
    {"subtract_percent", R::compute, 6, takes<Operand>, with_operand<by_percent<-1>>,
     lower_percent<core::subtract>, 0, N, N},
    {"min", R::compute, 6, takes<Operand>, with_operand<least>, lower_extreme<Op::least>, 0, N, N},
    {"max", R::compute, 6, takes<Operand>, with_operand<greatest>, lower_extreme<Op::greatest>, 0,
     N, N},
    {"evaluate", R::compute, 7, takes<>, evaluate, nullptr, 0, T, N},
});

/// A constant that floating point gave, of at most nine decimals.
Amount amount_of(double value) { return {Decimal{std::llround(value * 1e9), 9}.reduced()}; }

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator), written_(spec_) {}

  void meet(const Arrival& arrival) override {
    if (!spec_.computes || !written_.any()) return;
    if (arrival.sort == Sort::number) enumerator_.schedule(arrival.node, pair_, arrival.delay + 4);
    if (arrival.sort != Sort::text || arrival.last != nullptr) return;
    const bool first = sources_.empty();
    add_sources(arrival.node);
    if (first && !sources_.empty()) enumerator_.schedule(arrival.node, search_, 6);
    if (std::ranges::any_of(graph_.values(arrival.node), [&](Id id) {
          const string_view text = store_[id].text;
          return text.find_first_of("+*", 1) != npos && evaluate_expression(text);
        })) {
      enumerator_.schedule(arrival.node, evaluate_, 2);
    }
  }

 private:
  /// Every column's own number is paired with every other, and so many numbers besides.
  static constexpr size_t most_other_operands = 32;
  static constexpr int few_numbers = 3;
  static constexpr int most_numbers = 5;
  static constexpr size_t most_weighted_columns = 16;

  /// A number of the row, and how it is read from its cell's node.
  struct Source {
    NodeId cell;
    size_t steps_to_cell;  ///< Those of the piece that fetch the cell from a reference table.
    Piece piece;
  };

  struct Numbers {
    NodeId node;
    Column values;
  };

  // Formulas of any size, over the plain numbers of the cells.

  void add_sources(NodeId cell) {
    const std::vector<std::optional<Value>> texts = enumerator_.values_of(cell);
    const auto add = [&](const Steps& steps) {
      Column values = approximate(after(steps, texts));
      const auto unknown =
          std::ranges::count_if(values, [](double one) { return std::isnan(one); });
      if (2 * unknown >= std::ssize(values)) return false;
      Piece piece = graph_.shortest_piece(cell);
      const size_t to_cell = piece.steps.size();
      piece.steps.insert(piece.steps.end(), steps.begin(), steps.end());
      sources_.push_back({cell, to_cell, std::move(piece)});
      numbers_.push_back(std::move(values));
      return true;
    };
    const Pattern number = Pattern::named("number");
    const string_view text = texts[0].value_or(Value{}).text;
    const int count = static_cast<int>(number.count(text));
    if (add({on_text("number")}) || count > most_numbers || content_of(text) != "numbers") return;
    for (int n = 1; n <= count; ++n)
      add({on_text("take", Occurrence{n, number}), on_text("number")});
  }

  static Column approximate(Values numbers) {
    Column values;
    for (const auto& number : numbers)
      values.push_back(number ? number->number.approximate() : NAN);
    return values;
  }

  /// The last number of each output, read with its sign if it has one.
  Target target() const {
    Target found;
    for (size_t example = 0; example < spec_.goals.size(); ++example) {
      const Written* last = nullptr;
      for (const Written& one : written_[example]) {
        const bool signed_twin = last != nullptr && one.value == -last->value;
        if (last == nullptr || one.span.begin >= last->span.end || signed_twin) last = &one;
      }
      found.values.push_back(last != nullptr ? last->value.approximate() : NAN);
      found.slack.push_back(last != nullptr ? Decimal{5, last->value.scale + 1}.approximate() : 0);
    }
    return found;
  }

  /// Whether there is a formula with that many numbers.
  bool search(int fewest, int most) {
    FormulaSearch formulas(numbers_, target(), spec_.effort);
    bool found = false;
    for (int size = fewest; size <= most && !found; ++size) {
      for (const Formula& formula : formulas.find(size)) {
        Source whole = source_of(formula.root, formulas);
        Steps& steps = whole.piece.steps;
        if (formula.square_root) steps.push_back(on_number("power", amount_of(0.5)));
        if (formula.factor > 1) steps.push_back(on_number("times", amount_of(formula.factor)));
        if (formula.factor < 1)
          steps.push_back(on_number("divided_by", amount_of(std::round(1 / formula.factor))));
        found |= write(whole, size);
      }
    }
    return found;
  }

  void search_further() {
    if (search(few_numbers + 1, most_numbers)) return;
    const Target shown = target();
    std::vector<size_t> chosen;
    try_weighted_sums(chosen, shown);
    try_constant_first(shown);
  }

  Source source_of(const Expression& expression, const FormulaSearch& formulas) const {
    if (expression.kind == Expression::Kind::number) return sources_[expression.left];
    constexpr std::array names{"", "add", "subtract", "multiply", "divide", "min", "max"};
    Source left = source_of(formulas[expression.left], formulas);
    const bool square =
        expression.left == expression.right && expression.kind == Expression::Kind::multiply;
    const Piece right = source_of(formulas[expression.right], formulas).piece;
    left.piece.steps.push_back(
        square ? on_number("power", amount_of(2))
               : on_number(names[static_cast<int>(expression.kind)], operand(right)));
    return left;
  }

  static Operand operand(const Piece& piece) { return {std::make_shared<const Piece>(piece)}; }

  void try_weighted_sums(std::vector<size_t>& chosen, const Target& shown) {
    std::vector<const Column*> columns;
    columns.reserve(chosen.size());
    for (const size_t index : chosen) columns.push_back(&numbers_[index]);
    if (chosen.size() > 1) {
      spec_.effort.spend(10);
      const std::vector<double> weights = weights_of_sum(columns, shown);
      if (!weights.empty()) return write_sum(chosen, weights);
    }
    const bool wide = numbers_.size() > most_weighted_columns;
    if (chosen.size() == (wide ? 2 : most_numbers) || chosen.size() + 2 > shown.values.size())
      return;
    for (size_t next = chosen.empty() ? 0 : chosen.back() + 1; next < numbers_.size(); ++next) {
      chosen.push_back(next);
      try_weighted_sums(chosen, shown);
      chosen.pop_back();
    }
  }

  void write_sum(std::span<const size_t> chosen, std::span<const double> weights) {
    Source whole;
    for (size_t at = 0; at < chosen.size(); ++at) {
      Source term = sources_[chosen[at]];
      const double weight = at == 0 ? weights[at] : std::abs(weights[at]);
      if (weight != 1) term.piece.steps.push_back(on_number("times", amount_of(weight)));
      if (at == 0) whole = term;
      if (at > 0)
        whole.piece.steps.push_back(
            on_number(weights[at] < 0 ? "subtract" : "add", operand(term.piece)));
    }
    write(whole, static_cast<int>(chosen.size()));
  }

  /// What is left of a whole, how often a number goes into one, and its root.
  void try_constant_first(const Target& shown) {
    const auto lead = std::ranges::max_element(
        shown.values, {}, [](double one) { return std::isnan(one) ? -1 : std::abs(one); });
    const size_t example = lead - shown.values.begin();
    for (size_t index = 0; index < sources_.size(); ++index) {
      const double own = numbers_[index][example];
      const auto attempt = [&](string_view name, double constant) {
        if (!(std::abs(constant) < 1e9)) return;
        Source whole = sources_[index];
        whole.piece.steps.push_back(on_number(name, amount_of(constant)));
        write(whole, 1);
      };
      attempt("subtracted_from", std::round(*lead + own));
      attempt("dividing", std::round(*lead * own));
      for (const double exponent : {0.5, 3.0}) attempt("power", exponent);
    }
  }

  /// Adds the formula in each format that shows it in all the outputs that have a number.
  bool write(const Source& formula, int size) {
    std::vector<std::optional<Value>> values;
    Interpreter interpreter;
    Mask wanted = 0;
    for (const Goal& goal : spec_.goals) {
      if (!written_[values.size()].empty()) wanted |= only(values.size());
      interpreter.load(goal.inputs);
      if (!interpreter.evaluate(formula.piece, values.emplace_back(Value{}).value()))
        values.back().reset();
    }
    spec_.effort.spend(4 * values.size());
    if (written_.shown(values) != wanted) return false;
    for (const NumberFormat& format : written_.formats(values)) {
      const Steps& steps = formula.piece.steps;
      Move move(Steps(steps.begin() + formula.steps_to_cell, steps.end()));
      move.steps.push_back(on_number("format", format));
      move.bits = bits(move.steps) + choice_bits(sources_.size()) / 2 * static_cast<Bits>(size - 1);
      enumerator_.derive_priced(formula.cell, std::move(move));
    }
    return true;
  }

  // Pairs of any numbers that the enumerator meets, such as quantities and durations.

  void pair(NodeId node) {
    const bool own = graph_.shortest_piece(node).steps.size() == 1;
    if (!own && ++others_ > most_other_operands) return;
    Numbers fresh{node, approximate(enumerator_.values_of(node))};
    for (const Numbers& other : met_) {
      attempt(other, "add", fresh, std::plus());
      attempt(other, "multiply", fresh, std::multiplies());
      attempt_one_way(fresh, other);
      attempt_one_way(other, fresh);
    }
    met_.push_back(std::move(fresh));
  }

  void attempt_one_way(const Numbers& left, const Numbers& right) {
    attempt(left, "subtract", right, std::minus());
    attempt(left, "divide", right, std::divides());
    attempt(left, "add_percent", right, [](double a, double b) { return a + a * b / 100; });
    attempt(left, "subtract_percent", right, [](double a, double b) { return a - a * b / 100; });
  }

  /// Most pairs lead nowhere, which floating point is enough to see.
  void attempt(const Numbers& left, string_view name, const Numbers& right, const auto& combine) {
    const size_t examples = spec_.goals.size();
    size_t shown = 0;
    for (size_t at = 0; at < examples; ++at) {
      shown += written_.resembles(at, combine(left.values[at], right.values[at])) ? 1 : 0;
    }
    spec_.effort.spend(examples);
    if (2 * shown <= examples) return;
    enumerator_.derive(left.node, Steps{on_number(name, enumerator_.operand(right.node))});
  }

  WrittenNumbers written_;
  std::vector<Source> sources_;
  std::vector<Column> numbers_;  ///< Of the sources.
  std::vector<Numbers> met_;
  size_t others_ = 0;
  Enumerator::Job pair_ = enumerator_.define([this](NodeId node) { pair(node); });
  Enumerator::Job search_further_ = enumerator_.define([this](NodeId) { search_further(); });
  Enumerator::Job search_ = enumerator_.define([this](NodeId node) {
    if (!search(2, few_numbers)) enumerator_.schedule(node, search_further_, 12);
  });
  Enumerator::Job evaluate_ = enumerator_.define(
      [this](NodeId node) { enumerator_.derive(node, Steps{on_text("evaluate")}); });
};

}  // namespace

const Family formulas{table, make<Proposals>};

}  // namespace ostend::text::families
