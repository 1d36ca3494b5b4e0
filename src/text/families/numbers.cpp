// Numbers: reading one, scaling and rounding it, and writing it.

#include <algorithm>
#include <cmath>

#include "text/export/formats.hpp"
#include "text/export/measures.hpp"
#include "text/export/numbers.hpp"
#include "text/export/patterns.hpp"
#include "text/families/family.hpp"
#include "text/families/scales.hpp"
#include "text/learning/written_numbers.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

char mark_of(const Step& step) { return step.get<DecimalComma>().value ? ',' : '.'; }

template <std::optional<Decimal> (*Read)(string_view, char, Notes&)>
bool number(const Step& step, Value& value, Interpreter& interpreter) {
  return set(value.number, Read(value.text, mark_of(step), interpreter.notes));
}

bool duration(const Step&, Value& value, Interpreter&) {
  return set(value.number, read_duration(value.text));
}

bool length(const Step&, Value& value, Interpreter&) {
  value.number = {count_characters(value.text)};
  return true;
}

bool absolute(const Step&, Value& value, Interpreter&) {
  value.number = value.number.magnitude();
  return true;
}

bool ordinal(const Step&, Value& value, Interpreter& interpreter) {
  const Decimal number = value.number.reduced();
  if (number.scale > 0 || number.units < 0) return false;
  string& out = interpreter.buffer();
  NumberFormat().write(number, out);
  out += ordinal_ending(static_cast<int>(number.units % 100));
  return interpreter.made(out, value);
}

bool format(const Step& step, Value& value, Interpreter& interpreter) {
  return write_with_range(value, interpreter, [&](Decimal number, string& out) {
    step.get<NumberFormat>().write(number, out);
    return true;
  });
}

// For export

void lower_number(const Step& step, Lowered& value, Lowering& lowering) {
  lower_reading(mark_of(step), value, lowering);
}

void lower_quantity(const Step& step, Lowered& value, Lowering& lowering) {
  lower_reading(mark_of(step), read_quantity, {"k", "K", "M", "B"}, value, lowering);
}

void lower_bytes(const Step& step, Lowered& value, Lowering& lowering) {
  lower_reading(mark_of(step), read_bytes, {"B", "KB", "MB", "GB"}, value, lowering);
}

void lower_length(const Step&, Lowered& value, Lowering& lowering) {
  value.value = core::apply(Op::as_number, {count_characters(value, lowering)});
}

void lower_absolute(const Step&, Lowered& value, Lowering&) {
  value.value = core::absolute(value.value);
}

void lower_ordinal(const Step&, Lowered& value, Lowering&) {
  value.needs(compare(Op::at_most, core::number({}), value.value));
  value.needs(compare(Op::equal, value.value, core::rounded(value.value, Rounding::down, {1})));
  const Expr digits = write_number(value.value, 0);
  Expr ending = core::text(ordinal_ending(0));
  const core::Regex no_teen = core::text_begin | core::one_of("023456789");
  for (const int last : {3, 2, 1}) {
    const Expr ends_so =
        core::search(digits, no_teen + core::literal(std::to_string(last)) + core::text_end);
    ending = choose(ends_so, core::text(ordinal_ending(last)), ending);
  }
  value.value = core::concat({digits, ending});
}

void lower_format(const Step& step, Lowered& value, Lowering&) {
  lower_with_range(value,
                   [&](const Expr& point) { return formatted(point, step.get<NumberFormat>()); });
}

// The table

/// Decimals are mostly rounded by the format, and to the nearest.
void one_sided(const Step& step, Bill& bill) {
  if (step.get<Amount>().value.scale > 0) bill.add({"rounding", "decimals one way"}, 2);
}

template <Rounding Way>
constexpr Operator rounder(string_view name, Bits bits) {
  const auto more = Way == Rounding::nearest ? nullptr : one_sided;
  return {name, R::compute, bits, takes<Amount, Origin>, round<Way>, lower_round<Way>, 0,
          N,    N,          more};
}

constexpr auto table = std::to_array<Operator>({
    {"number", R::compute, 3, takes<DecimalComma>, number<read_number>, lower_number, P::by_shape,
     T, N},
    {"quantity", R::compute, 6, takes<DecimalComma>, number<read_quantity>, lower_quantity,
     P::reads_unit, T, N},
    {"bytes", R::compute, 7, takes<DecimalComma>, number<read_bytes>, lower_bytes, P::reads_unit, T,
     N},
    {"duration", R::compute, 6, takes<>, duration, lower_sum_of_units, P::reads_unit, T, N},
    {"length", R::compute, 10, takes<>, length, lower_length, 0, T, N},
    {"absolute", R::compute, 6, takes<>, absolute, lower_absolute, 0, N, N},
    rounder<Rounding::nearest>("round", 2),
    rounder<Rounding::down>("round_down", 3),
    rounder<Rounding::up>("round_up", 3.5),
    rounder<Rounding::toward_zero>("truncate", 3.25),
    {"range", R::compute, 1, takes<Text, Extent>, range, lower_range, 0, N, N},
    {"format", R::compute, 2, takes<NumberFormat>, format, lower_format, P::by_shape, N, T},
    {"ordinal", R::compute, 4, takes<>, ordinal, lower_ordinal, 0, N, T},
});

/// Arithmetic that takes more bits than this has to be borne out by a second example.
constexpr Bits likely_by_itself = 8;

constexpr auto multiples = std::to_array<Decimal>(
    {{1, 3}, {1, 2}, {5, 2}, {1, 1},   {25, 2},  {5, 1},    {1},        {2},   {5},
     {10},   {15},   {20},   {25},     {30},     {50},      {100},      {200}, {250},
     {500},  {1000}, {5000}, {10'000}, {50'000}, {100'000}, {1'000'000}});

StepPtr by(const char* name, Decimal amount) { return on_number(name, Amount{amount}); }

/// Arithmetic that takes `from` to what is written.
std::vector<Steps> conversions(Decimal from, const Written& to) {
  std::vector<Steps> found;
  const auto consider = [&](Steps steps, const std::optional<Decimal>& result) {
    if (result && to.shows(*result)) found.push_back(std::move(steps));
  };
  if (from != to.value && (to.value.units != 0 || from.magnitude() < Decimal{50})) {
    found = roundings<N>(from, to.value, multiples);
    // Writing a number rounds it to the decimals written.
    std::erase_if(found, [&](const Steps& steps) {
      return steps[0]->op->name == "round" &&
             steps[0]->get<Amount>().value == Decimal{1, to.value.scale};
    });
  }
  if (to.shows(from)) {
    found.emplace_back();
    return found;
  }
  if (from.units < 0) consider({on_number("absolute")}, -from);
  if (const auto difference = sum(to.value, -from)) {
    found.push_back({by("plus", difference->reduced())});
  }

  const double ratio = to.value.approximate() / from.approximate();
  if (!std::isnormal(ratio) || std::abs(std::log10(std::abs(ratio))) > 13) return found;
  const auto power = static_cast<int>(std::lround(std::log10(std::abs(ratio))));
  for (const Decimal unit : {Decimal::power_of_ten(std::abs(power)),
                             {60},
                             {3600},
                             {12},
                             {1 << 10},
                             {1 << 20},
                             {1 << 30}}) {
    if (unit == Decimal{1}) continue;
    const bool grows = std::abs(ratio) > 1;
    const StepPtr scale = by(grows ? "times" : "divided_by", unit);
    const std::optional<Decimal> scaled = grows ? product(from, unit) : quotient(from, unit);
    consider({scale}, scaled);
    const Decimal last_place{1, to.value.scale};
    if (!scaled || grows || *scaled == to.value) continue;
    for (Steps& steps : roundings<N>(*scaled, to.value, {&last_place, 1})) {
      if (steps[0]->op->name != "round") found.push_back({scale, steps[0]});
    }
  }
  // The shortest factor that does it, such as a rate of tax or of exchange.
  const std::optional<Decimal> exact = quotient(to.value, from);
  const size_t known = found.size();
  for (int decimals = 0; exact && decimals <= 5 && found.size() == known; ++decimals) {
    const Decimal factor = exact->with_decimals(decimals);
    consider({by("times", factor)}, product(from, factor));
  }
  // Or the shortest divisor, as the rate may be quoted the other way round.
  const std::optional<Decimal> inverse = quotient(from, to.value);
  const size_t with_factor = found.size();
  for (int decimals = 0; inverse && decimals <= 4 && found.size() == with_factor; ++decimals) {
    const Decimal divisor = inverse->with_decimals(decimals);
    if (divisor > Decimal{1}) consider({by("divided_by", divisor)}, quotient(from, divisor));
  }
  return found;
}

/// A factor and then a term, as between scales of temperature. Any two points are on a line, so
/// there has to be a third example to test it.
std::vector<Steps> lines_through(Values numbers, const WrittenNumbers& written) {
  std::vector<std::pair<Decimal, Decimal>> points;
  for (size_t example = 0; example < numbers.size(); ++example) {
    if (numbers[example] && !written[example].empty()) {
      points.emplace_back(numbers[example]->number, written[example].back().value);
    }
  }
  if (points.size() < 3) return {};
  const auto [low, high] = std::ranges::minmax(points);
  const auto run = sum(high.first, -low.first);
  const auto rise = sum(high.second, -low.second);
  const auto slope = run && rise ? quotient(*rise, *run) : std::nullopt;
  if (!slope) return {};
  const Decimal factor = slope->with_decimals(3).reduced();
  const auto scaled = product(low.first, factor);
  const auto term = scaled ? sum(low.second, -*scaled) : scaled;
  if (!term || term->units == 0 || factor.units == 0 || factor == Decimal{1}) return {};
  return {{by("times", factor), by("plus", term->with_decimals(low.second.scale).reduced())}};
}

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator), written_(spec_) {
    for (const char* name : {"number", "quantity", "bytes"}) {
      for (const bool comma : {false, true})
        readers_.emplace_back(on_text(name, DecimalComma{comma}));
    }
    readers_.emplace_back(on_text("duration"));
  }

  void meet(const Arrival& arrival) override {
    if (!written_.any()) return;
    if (arrival.read_delay) enumerator_.schedule(arrival.node, read_, *arrival.read_delay);
    if (arrival.sort == Sort::number) enumerator_.schedule(arrival.node, write_, arrival.delay);
  }

 private:
  void read(NodeId node) {
    for (const Move& move : readers_) enumerator_.derive(node, move);
    if (spec_.counts && graph_[node].bits <= simple_piece) {
      enumerator_.derive(node, Steps{on_text("length")});
    }
  }

  /// Steps that take the numbers to text that occurs in some of the outputs.
  std::vector<Steps> deduce(Values numbers) const {
    std::vector<Steps> arithmetic;
    size_t seeds = 0;
    for (size_t example = 0; example < numbers.size() && seeds < most_seeds; ++example) {
      if (!numbers[example] || written_[example].empty()) continue;
      ++seeds;
      const Decimal from = numbers[example]->number;
      for (const Written& low : written_[example]) {
        add_distinct(arithmetic, conversions(from, low));
        for (const Written& high : written_[example]) {
          if (high.span.begin <= low.span.end) continue;
          const string_view between =
              Span{low.span.end, high.span.begin}.of(spec_.goals[example].output);
          // The ends may have a fixed tail, as in "20:00-39:00".
          if (between.find_first_of("123456789") != npos) continue;
          add_distinct(arithmetic,
                       ranges<N>(from, low.value, high.value, {1, high.value.scale}, between));
        }
      }
    }

    add_distinct(arithmetic, lines_through(numbers, written_));

    std::vector<Steps> found;
    for (const Steps& steps : arithmetic) {
      const std::vector<std::optional<Value>> results = text::after(steps, numbers);
      spec_.effort.tick(4 * numbers.size());
      const bool line = steps.size() == 2 && steps[1]->op->name == "plus";
      const int needed = line ? 3 : seeds > 1 && bits(steps) > likely_by_itself ? 2 : 1;
      if (std::popcount(written_.shown(results)) < needed) continue;
      for (const NumberFormat& format : written_.formats(results)) {
        found.push_back(steps);
        found.back().push_back(on_number("format", format));
      }
    }
    found.push_back({on_number("ordinal")});
    return found;
  }

  WrittenNumbers written_;
  std::vector<Move> readers_;
  Enumerator::Job read_ = enumerator_.define([this](NodeId node) { read(node); });
  Enumerator::Job write_ = enumerator_.define(
      [this](NodeId node) { enumerator_.derive_all(node, deduce(enumerator_.values_of(node))); });
};

}  // namespace

const Family numbers{table, make<Proposals>};

}  // namespace ostend::text::families
