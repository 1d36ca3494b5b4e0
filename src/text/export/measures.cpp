#include "text/export/measures.hpp"

#include <algorithm>
#include <set>

#include "text/language/interpreter.hpp"

namespace ostend::text {
namespace {

using namespace core;
using std::size_t;
using std::string;

constexpr int significant_digits = 24;
constexpr size_t most_layouts = 12;

bool is_short(Rational number) {
  const std::optional<Decimal> decimal = number.decimal();
  return decimal && decimal->scale <= 12 && Rational(*decimal) == number;
}

/// The least whole number whose products with them all are short decimals.
Rational denominator_of(std::span<const Rational> numbers) {
  Rational common = 1;
  for (const Rational number : numbers) {
    if (!is_short(number * common)) common = common * (number * common).denominator();
  }
  if (!is_short(common)) throw Unfaithful{"its factors have too many digits"};
  return common;
}

/// Each factor is short once it is multiplied by `scale`. The last is the term.
Expr scaled_sum(std::span<const Expr> amounts, std::span<const Rational> factors, Rational scale) {
  const auto scaled = [&](Rational factor) {
    if (!is_short(factor * scale)) throw Unfaithful{"its factors have too many digits"};
    return number(*(factor * scale).decimal());
  };
  Expr total = number({});
  for (size_t at = 0; at < amounts.size(); ++at)
    total = add(total, multiply(amounts[at], scaled(factors[at])));
  return add(total, scaled(factors.back()));
}

Expr cut_off(const Expr& quotient) {
  Digits digits = quotient->digits;
  digits.scale = std::min(digits.scale, significant_digits - digits.whole);
  digits.cut = true;
  return with_digits(quotient, digits);
}

Expr unscaled(const Expr& total, Rational scale) {
  Expr value = scale == 1 ? total : divide(total, number(*scale.decimal()));
  if (value->op == Op::quotient) return cut_off(value);
  if (value->digits.whole + value->digits.scale <= significant_digits) return value;
  throw Unfaithful{"its numbers may have more than 24 digits"};
}

/// The simplest fraction that has those first digits, by its continued fraction.
Rational fraction_near(Decimal value) {
  if (value.exponent() + value.scale + 1 < significant_digits) return Rational(value);
  std::array<Decimal::Units, 2> best{1, 0};
  std::array<Decimal::Units, 2> before{0, 1};
  constexpr Decimal::Units rest_is_noise = 1'000'000;
  for (Rational rest(value.magnitude()); rest.is_valid();) {
    const Decimal::Units whole = rest.numerator() / rest.denominator();
    if (whole > rest_is_noise && best[0] > 0 && best[1] > 0) break;
    before = std::exchange(best, {whole * best[0] + before[0], whole * best[1] + before[1]});
    rest = Rational(rest.denominator(), rest.numerator() % rest.denominator());
  }
  return {value.units < 0 ? -best[0] : best[0], best[1]};
}

/// Texts that differ only in their numbers.
struct Wording {
  Regex form;
  std::vector<Rational> factors;  ///< Of each number, and last what is added to them.

  Exprs amounts(const Expr& text) const {
    const Regex decimal = some(digit()) + maybe(literal(".") + some(digit()));
    Exprs found;
    for (int n = 1; n < std::ssize(factors); ++n)
      found.push_back(read_number(nth(find_all(text, decimal), n), {6, 4}));
    return found;
  }
};

/// The factors are read off what the step makes of ones and zeros, and then tried on other numbers.
std::optional<Wording> wording_of(const Step& step, const Texts& between) {
  const auto with_one_at = [&](size_t place) {
    string probe = between[0];
    for (size_t at = 1; at < between.size(); ++at)
      probe += (at == place ? "01" : "00") + between[at];
    Interpreter interpreter;
    Value value{probe};
    return step.op->apply(step, value, interpreter) ? fraction_near(value.number) : Rational(0, 0);
  };
  Wording wording;
  for (size_t place = 1; place < between.size(); ++place)
    wording.factors.push_back(with_one_at(place) - with_one_at(0));
  wording.factors.push_back(with_one_at(0));
  if (!std::ranges::all_of(wording.factors, &Rational::is_valid)) return {};

  // Minutes and seconds may have to stay below 60, and inches below 12.
  const Regex any_amount = repeat(digit(), 1, 6);
  const Regex tens = one_of(Chars('0', '5'));
  for (const Regex& later : {any_amount, maybe(tens) + digit(), tens + digit(),
                             (literal("1") + one_of("01")) | digit()}) {
    for (const Regex& decimals : {maybe(literal(".") + repeat(digit(), 1, 4)), Regex()}) {
      wording.form = literal(between[0]);
      for (size_t at = 1; at < between.size(); ++at) {
        wording.form = wording.form + (at == 1 ? any_amount : later) +
                       (at + 1 == between.size() ? decimals : Regex()) + literal(between[at]);
      }
      const Rational scale = denominator_of(wording.factors);
      const Expr total =
          unscaled(scaled_sum(wording.amounts(trial_text()), wording.factors, scale), scale);
      if (agrees(step, wording.form, {truth(true), total})) return wording;
    }
  }
  return {};
}

}  // namespace

void lower_sum_of_units(const Step& step, Lowered& value, Lowering& lowering) {
  std::vector<Wording> wordings;
  const auto total_by = [&] {
    std::vector<Rational> factors;
    for (const Wording& wording : wordings)
      std::ranges::copy(wording.factors, std::back_inserter(factors));
    const Rational scale = denominator_of(factors);
    std::vector<Partial> sums;
    sums.reserve(wordings.size());
    for (const Wording& wording : wordings) {
      sums.push_back({search(value.value, whole(wording.form)),
                      scaled_sum(wording.amounts(value.value), wording.factors, scale)});
    }
    const Partial total = first_of(sums);
    return Partial{total.present, unscaled(total.value, scale)};
  };
  std::optional<Partial> total;
  std::set<Texts> tried;
  for (const string& text : lowering.seen(value)) {
    Texts between;
    Pattern::named("decimal").each_field(text, [&](Span field) {
      // A minus belongs to the wording.
      between.emplace_back(
          Span{field.begin, field.end + (text[field.end] == '-' ? 1 : 0)}.of(text));
    });
    // Words before the first number are no units, and may be private.
    if (wordings.size() == most_layouts || between.size() < 2 || between[0].size() > 2 ||
        !tried.insert(between).second)
      continue;
    const size_t known = wordings.size();
    try {
      if (const std::optional<Wording> wording = wording_of(step, between)) {
        wordings.push_back(*wording);
        total = total_by();
      }
    } catch (const Unfaithful&) {
      wordings.resize(known);  // Its factor has too many digits to go with the others.
    }
  }
  if (!total) throw Unfaithful{"no plain wording of numbers with units was seen"};
  value.assumes(total->present);
  value.value = total->value;
}

Expr linear(const Expr& amount, Rational factor, Rational term) {
  const std::array factors{factor, term};
  const Rational scale = denominator_of(factors);
  return unscaled(scaled_sum({&amount, 1}, factors, scale), scale);
}

Expr reciprocal_of(const Expr& amount, Rational factor) {
  return cut_off(
      divide(number({factor.numerator()}), multiply(amount, number({factor.denominator()}))));
}

}  // namespace ostend::text
