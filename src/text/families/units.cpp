// Units of measure: reading an amount with its units, converting it, and writing it in several.

#include "text/values/units.hpp"

#include <algorithm>
#include <cmath>

#include "text/export/measures.hpp"
#include "text/families/family.hpp"
#include "text/learning/support.hpp"
#include "text/learning/written_numbers.hpp"
#include "text/learning/written_units.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string_view;

bool measure(const Step& step, Value& value, Interpreter& interpreter) {
  const char mark = step.get<DecimalComma>().value ? ',' : '.';
  return set(value.number,
             read_measure(value.text, *step.get<ToUnit>().value, mark, interpreter.notes));
}

bool convert(const Step& step, Value& value, Interpreter&) {
  const Rational amount(value.number);
  return set(value.number,
             converted(amount, *step.get<FromUnit>().value, *step.get<ToUnit>().value).decimal());
}

bool format_units(const Step& step, Value& value, Interpreter& interpreter) {
  std::string& out = interpreter.buffer();
  return step.get<MixedFormat>().write(value.number, *step.get<FromUnit>().value,
                                       step.get<SkipZeros>().value, out) &&
         interpreter.made(out, value);
}

// For export

void lower_convert(const Step& step, Lowered& value, Lowering&) {
  const Unit& from = *step.get<FromUnit>().value;
  const Unit& to = *step.get<ToUnit>().value;
  const Rational of_one = converted(1, from, to);
  if (!of_one.is_valid()) throw core::Unfaithful{"its units do not convert"};
  if (from.dimension == to.dimension) {
    value.value = linear(value.value, of_one - converted(0, from, to), converted(0, from, to));
    return;
  }
  value.needs(negation(compare(Op::equal, value.value, core::number({}))));
  value.value = reciprocal_of(value.value, of_one);
}

constexpr auto table = std::to_array<Operator>({
    {"measure", R::compute, 3.5, takes<ToUnit, DecimalComma>, measure, lower_sum_of_units,
     P::reads_unit, T, N},
    {"convert", R::compute, 7, takes<FromUnit, ToUnit>, convert, lower_convert, P::converts, N, N},
    {"format_units", R::compute, 3, takes<FromUnit, MixedFormat, SkipZeros>, format_units, nullptr,
     P::converts, N, T},
});

/// A unit in floating point, which is enough to rule out most of the thousands of pairs.
struct Scale {
  const Unit* unit;
  double factor;
  double offset;

  double to(const Scale& other, double amount) const {
    const double base = amount * factor + offset;
    return ((unit->dimension == other.unit->dimension ? base : 1 / base) - other.offset) /
           other.factor;
  }
};

/// A number of an output, in the same way.
struct Shown {
  double value;
  double slack;  ///< How far rounding may have moved it.
  int digits;

  explicit Shown(Decimal number)
      : value(number.approximate()),
        slack(0.501 * Decimal{1, number.scale}.approximate() + 1e-12 * std::abs(value)),
        digits(number.units == 0 ? 0 : Decimal{number.units}.exponent() + 1) {}
};

struct Point {
  double amount;
  Shown result;
};

bool are_collinear(std::array<Point, 3> points) {
  std::ranges::sort(points, {}, &Point::amount);
  const auto& [low, middle, high] = points;
  if (low.amount == high.amount) return false;
  const double share = (middle.amount - low.amount) / (high.amount - low.amount);
  return std::abs(std::lerp(low.result.value, high.result.value, share) - middle.result.value) <
         middle.result.slack + std::max(low.result.slack, high.result.slack);
}

/// Whether the factor or its inverse has at most two digits, as 12 and 1000 do.
bool is_plain(Rational factor) {
  return std::ranges::any_of(std::array{factor, factor.inverse()}, [](Rational either) {
    const std::optional<Decimal> value = either.decimal();
    return value && value->with_digits(2) == *value;
  });
}

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator), written_(spec_) {
    shown_.resize(spec_.goals.size());
    for (size_t example = 0; example < shown_.size(); ++example) {
      for (const Written& written : written_[example]) shown_[example].emplace_back(written.value);
    }
  }

  void meet(const Arrival& arrival) override {
    if (!spec_.computes || !written_.any() || arrival.bits > 2 * simple_piece) return;
    if (arrival.read_delay) enumerator_.schedule(arrival.node, read_, *arrival.read_delay + 1);
    if (arrival.sort != Sort::number || arrival.last->is(P::converts)) return;
    enumerator_.schedule(arrival.node, mix_, arrival.delay + 1);
    if (!arrival.last->is(P::reads_unit)) {
      enumerator_.schedule(arrival.node, convert_, arrival.delay + 2);
    }
  }

 private:
  /// Units that the text does not name must account for this many digits of the outputs.
  static constexpr int digits_beyond_chance = 5;
  static constexpr size_t most_conversions = 3;

  struct Conversion {
    const Unit* from;
    const Unit* to;
    int named;  ///< How many of the two the text names.

    auto rank() const {
      return std::tuple(-named, -int{from->common} - int{to->common},
                        from->name.size() + to->name.size());
    }
  };

  void load_units() {
    if (!scales_.empty()) return;
    for (const Unit& unit : all_units()) {
      scales_.push_back({&unit, unit.factor.approximate(), unit.offset.approximate()});
    }
    for (const Goal& goal : spec_.goals) {
      std::ranges::copy(units_named(goal.output), back_inserter(in_outputs_));
      for (const string_view cell : goal.inputs) {
        std::ranges::copy(units_named(cell), back_inserter(in_cells_));
      }
    }
  }

  /// How many digits of the outputs the conversion accounts for, if it does so in most of them.
  int digits_explained(Values amounts, const Scale& from, const Scale& to) const {
    int digits = 0;
    const bool most = most_examples(spec_, [&](size_t example) {
      if (!amounts[example]) return false;
      const double result = from.to(to, amounts[example]->number.approximate());
      const auto shown = std::ranges::find_if(shown_[example], [&](const Shown& number) {
        return std::abs(result - number.value) < number.slack;
      });
      if (shown == shown_[example].end()) return false;
      digits += shown->digits;
      return true;
    });
    return most ? digits : 0;
  }

  /// The likeliest names for each way from one of the `sources` to the outputs.
  std::vector<Conversion> conversions(Values amounts, std::span<const Scale> sources,
                                      const auto& is_credible) const {
    std::vector<Conversion> found;
    for (const Scale& from : sources) {
      spec_.effort.tick(4);
      for (const Scale& to : scales_) {
        const int digits =
            from.unit->converts_to(*to.unit) ? digits_explained(amounts, from, to) : 0;
        if (digits == 0) continue;
        const int named = int{std::ranges::count(in_cells_, from.unit) > 0} +
                          int{std::ranges::count(in_outputs_, to.unit) > 0};
        const Conversion conversion{from.unit, to.unit, named};
        if (is_credible(conversion, digits)) found.push_back(conversion);
      }
    }
    std::ranges::stable_sort(found, {}, &Conversion::rank);
    std::vector<Conversion> distinct;
    for (const Conversion& next : found) {
      const auto same = [&](const Conversion& known) {
        return converted(1, *known.from, *known.to) == converted(1, *next.from, *next.to);
      };
      if (distinct.size() < most_conversions && std::ranges::none_of(distinct, same)) {
        distinct.push_back(next);
      }
    }
    return distinct;
  }

  void read(NodeId node) {
    const std::vector<std::optional<Value>> texts = enumerator_.values_of(node);
    const auto is_measure = [&](size_t example) {
      if (!texts[example]) return false;
      const string_view text = texts[example]->text;
      return skip_to(text, 0, kind::digit) < skip_to(text, 0, kind::letter) &&
             !amounts_with_labels(text).empty();
    };
    if (!most_examples(spec_, is_measure)) return;
    load_units();
    size_t seed = 0;
    while (!is_measure(seed)) ++seed;
    for (const Unit* unit : units_named(texts[seed]->text)) {
      for (const bool comma : {false, true}) {
        const StepPtr reader = on_text("measure", ToUnit{unit}, DecimalComma{comma});
        const std::vector<std::optional<Value>> amounts = after({reader}, texts);
        if (!most_examples(spec_, [&](size_t at) { return amounts[at].has_value(); })) continue;
        const auto any = [](const Conversion&, int) { return true; };
        const auto own = std::ranges::find(scales_, unit, &Scale::unit);
        for (const Conversion& conversion : conversions(amounts, {own, 1}, any)) {
          enumerator_.derive(node, Steps{reader.with(ToUnit{conversion.to})});
        }
        if (!mixed_formats().empty()) enumerator_.derive(node, Steps{reader});
      }
    }
  }

  /// Whether the first or the last numbers of three outputs in a row may be conversions. This is
  /// tested before any unit is loaded.
  bool may_be_converted(Values amounts) const {
    for (const bool first : {true, false}) {
      std::vector<Point> points;
      for (size_t example = 0; example < std::min(amounts.size(), most_seeds); ++example) {
        const std::vector<Shown>& shown = shown_[example];
        if (!amounts[example] || shown.empty()) continue;
        // A number with a sign is listed twice, and with its sign last.
        const bool has_sign = shown.size() > 1 && shown[1].value == -shown[0].value;
        points.push_back({amounts[example]->number.approximate(),
                          first ? shown[has_sign ? 1 : 0] : shown.back()});
      }
      if (points.size() < 3) return !points.empty();
      for (size_t at = 0; at + 2 < points.size(); ++at) {
        std::array three{points[at], points[at + 1], points[at + 2]};
        if (are_collinear(three)) return true;
        for (Point& point : three) point.amount = 1 / point.amount;
        if (are_collinear(three)) return true;
      }
    }
    return false;
  }

  void deduce_conversions(NodeId node) {
    const std::vector<std::optional<Value>> amounts = enumerator_.values_of(node);
    if (written_.mostly_shown(amounts) || !may_be_converted(amounts)) return;
    load_units();
    const auto is_credible = [](const Conversion& conversion, int digits) {
      const auto& [from, to, named] = conversion;
      if (from == to || named == 2) return from != to;
      // Many pairs share a plain factor, and naming one would claim more than the examples show.
      const bool scales = from->offset == to->offset && from->dimension == to->dimension;
      if (scales && is_plain(from->factor / to->factor)) return false;
      const int rare = int{!from->common} + int{!to->common};
      return digits >= digits_beyond_chance + 2 * (rare - named);
    };
    for (const auto& [from, to, named] : conversions(amounts, scales_, is_credible)) {
      enumerator_.derive(node, Steps{on_number("convert", FromUnit{from}, ToUnit{to})});
    }
  }

  const std::vector<MixedFormat>& mixed_formats() {
    if (!mixed_formats_) mixed_formats_ = written_mixed_formats(spec_);
    return *mixed_formats_;
  }

  void deduce_mixed_units(NodeId node) {
    for (const MixedFormat& format : mixed_formats()) {
      const std::vector<std::optional<Value>> amounts = enumerator_.values_of(node);
      for (const Unit& unit : all_units()) {
        if (unit.dimension != format.parts[0].unit->dimension) continue;
        for (const bool skip : {false, true}) {
          Steps steps{on_number("format_units", FromUnit{&unit}, format, SkipZeros{skip})};
          if (is_supported(spec_, steps, amounts)) enumerator_.derive(node, std::move(steps));
        }
      }
    }
  }

  WrittenNumbers written_;
  std::vector<std::vector<Shown>> shown_;
  std::vector<Scale> scales_;
  std::vector<const Unit*> in_cells_;
  std::vector<const Unit*> in_outputs_;
  std::optional<std::vector<MixedFormat>> mixed_formats_;

  using Job = Enumerator::Job;
  Job read_ = enumerator_.define([this](NodeId node) { read(node); });
  Job convert_ = enumerator_.define([this](NodeId node) { deduce_conversions(node); });
  Job mix_ = enumerator_.define([this](NodeId node) { deduce_mixed_units(node); });
};

}  // namespace

const Family units{table, make<Proposals>};

}  // namespace ostend::text::families
