// The core's constructors for numbers. They keep count of digits, so that no target overflows and
// none goes on where ostend's decimals would have run out.

#include <algorithm>

#include "text/export/core.hpp"
#include "text/values/rational.hpp"

namespace ostend::text::core {
namespace {

constexpr int most_digits = Decimal::most_digits;
constexpr int quotient_decimals = 18;

Expr bounded(Op op, Exprs args, Digits digits) {
  if (digits.whole + std::max(digits.held, digits.scale) > most_digits) {
    throw Unfaithful{"its numbers may have more than 36 digits"};
  }
  return Expr({.op = op, .sort = Sort::number, .args = std::move(args), .digits = digits});
}

const Digits& exact(const Expr& value) {
  if (value->digits.cut) throw Unfaithful{"a quotient has too many digits"};
  return value->digits;
}

/// Enough for either.
Digits widest(const Expr& a, const Expr& b) {
  const Digits& x = exact(a);
  const Digits& y = exact(b);
  return {std::max(x.whole, y.whole), std::max(x.scale, y.scale), std::max(x.held, y.held),
          x.negative || y.negative};
}

/// The k of a constant that is 10 to the k.
std::optional<int> power_of_ten(const Expr& value) {
  const auto* known = value.as<Decimal>();
  if (known == nullptr || *known != Decimal::power_of_ten(known->exponent())) return {};
  return known->exponent();
}

/// The decimals of a quotient that ostend has room for, whatever the numbers.
int sure_decimals(const Expr& a, const Expr& b) {
  return std::min(quotient_decimals, most_digits - exact(a).whole - widest(a, b).held);
}

Expr quotient(const Expr& a, const Expr& b, int decimals) {
  const auto* divisor = b.as<Decimal>();
  const int whole = a->digits.whole + (divisor ? -divisor->exponent() : b->digits.scale);
  if (decimals < 0 || decimals > sure_decimals(a, b))
    throw Unfaithful{"a quotient has too many digits"};
  return bounded(
      Op::quotient, {a, b, count(decimals)},
      {std::max(whole, 0), decimals, decimals, a->digits.negative || b->digits.negative});
}

/// A number that has the same first decimals, and is exact. A quotient needs no more than those.
Expr to_decimals(const Expr& value, int decimals) {
  if (value->op == Op::quotient && decimals <= value->digits.scale) {
    return quotient(value[0], value[1], std::max(decimals, 0));
  }
  if (const auto shift = value->op == Op::multiply ? power_of_ten(value[1]) : std::nullopt) {
    return multiply(to_decimals(value[0], decimals + *shift), value[1]);
  }
  exact(value);
  return value;
}

/// The reciprocal, if it is a short decimal.
std::optional<Decimal> reciprocal(Decimal value) {
  const std::optional<Decimal> inverse = Rational(value).inverse().decimal();
  const bool ends = inverse && product(*inverse, value) == Decimal{1};
  return ends && (inverse->scale <= 4 || inverse->units == 1) ? inverse : std::nullopt;
}

Expr to_whole(const Expr& value, Rounding way) {
  Digits digits = exact(value);
  if (digits.scale == 0) return value;
  digits = {digits.whole + 1, 0, 0, digits.negative};
  if (way == Rounding::nearest) return bounded(Op::round, {value, count(0)}, digits);
  const Op op = way == Rounding::down ? Op::floor
                : way == Rounding::up ? Op::ceiling
                                      : Op::truncate;
  return bounded(op, {value}, digits);
}

Expr sum_or_difference(Op op, const Expr& a, const Expr& b) {
  if (b.as<Decimal>() && b.as<Decimal>()->units == 0) return a;
  if (a->sort == Sort::count) {
    if (a->op == Op::add && op == Op::add && a[1].as<Decimal>() && b.as<Decimal>())
      return add(a[0], add(a[1], b));
    if (!a.as<Decimal>() || !b.as<Decimal>()) return apply(op, {a, b});
    const auto other = static_cast<int>(b.as<Decimal>()->units);
    return count(static_cast<int>(a.as<Decimal>()->units) + (op == Op::add ? other : -other));
  }
  Digits digits = widest(a, b);
  ++digits.whole;
  digits.negative |= op == Op::subtract;
  return bounded(op, {a, b}, digits);
}

}  // namespace

Expr number(Decimal value) {
  const Decimal shortest = value.reduced();
  const Digits digits{std::max(value.exponent() + 1, 0), shortest.scale, value.scale,
                      value.units < 0};
  return Expr({.op = Op::constant, .sort = Sort::number, .constant = shortest, .digits = digits});
}

Expr read_number(const Expr& text, Digits digits) {
  digits.held = digits.scale;
  return bounded(Op::read_number, {text}, digits);
}

Expr add(const Expr& a, const Expr& b) {
  if (a.as<Decimal>() && a.as<Decimal>()->units == 0) return b;
  const auto* term = b.as<Decimal>();
  if (term != nullptr && term->units < 0 && b->sort == Sort::number) {
    return subtract(a, with_digits(number(-*term), b->digits));
  }
  return sum_or_difference(Op::add, a, b);
}

Expr subtract(const Expr& a, const Expr& b) { return sum_or_difference(Op::subtract, a, b); }

Expr multiply(const Expr& a, const Expr& b) {
  const std::optional<int> shift = power_of_ten(b);
  const Digits& x = shift ? a->digits : exact(a);
  const Digits& y = exact(b);
  if (shift == 0 && y.held == 0) return a;
  return bounded(Op::multiply, {a, b},
                 {std::max(x.whole + shift.value_or(y.whole), 0), x.scale + y.scale,
                  x.held + y.held, x.negative || y.negative, x.cut});
}

Expr divide(const Expr& a, const Expr& b) {
  const int decimals = sure_decimals(a, b);
  const auto inverse = b.as<Decimal>() ? reciprocal(*b.as<Decimal>()) : std::nullopt;
  const bool ends = inverse && a->digits.scale + inverse->scale <= decimals;
  const Expr result = ends ? multiply(a, number(*inverse)) : quotient(a, b, decimals);
  Digits digits = result->digits;
  digits.held = std::max(decimals, std::min(quotient_decimals, most_digits - digits.whole));
  digits.cut = !ends && decimals < quotient_decimals;
  return with_digits(result, digits);
}

Expr extreme(Op op, const Expr& a, const Expr& b) { return bounded(op, {a, b}, widest(a, b)); }

Expr absolute(const Expr& value) {
  Digits digits = exact(value);
  return std::exchange(digits.negative, false) ? bounded(Op::absolute, {value}, digits) : value;
}

Expr rounded(const Expr& value, Rounding way, Decimal step, Decimal origin) {
  if (step.units <= 0) throw Unfaithful{"it rounds to a step that is not positive"};
  Expr offset = add(value, number(-origin));
  if (way == Rounding::nearest || way == Rounding::toward_zero) {
    offset = to_decimals(offset, step.reduced().scale + 1);
  }
  // Enough decimals of the quotient to tell a whole number and a half from all that are near them.
  const int telling = way == Rounding::nearest ? 1
                      : way == Rounding::toward_zero
                          ? 0
                          : step.exponent() + 1 + widest(offset, number(step)).scale;
  const auto inverse = reciprocal(step);
  const Expr steps =
      inverse ? multiply(offset, number(*inverse)) : quotient(offset, number(step), telling);
  return add(multiply(to_whole(steps, way), number(step)), number(origin));
}

Expr with_digits(const Expr& value, Digits digits) {
  Node changed = *value.operator->();
  changed.digits = digits;
  return Expr(std::move(changed));
}

Expr write_number(const Expr& value, int decimals, bool grouped) {
  const Expr written = to_decimals(value, decimals + 1);
  if (written->digits.whole + 1 + decimals > most_digits) {
    throw Unfaithful{"its numbers may have more than 36 digits"};
  }
  Node made{grouped ? Op::write_grouped : Op::write_number, Sort::text, {written, count(decimals)}};
  made.form = maybe(one_of(written->digits.negative ? "-" : "")) +
              some(one_of(grouped ? "0123456789," : "0123456789")) +
              (decimals > 0 ? literal(".") + repeat(digit(), decimals, decimals) : Regex());
  made.alphabet = chars_in(made.form);
  return Expr(std::move(made));
}

Expr grouped_by_hand(Expr written, int whole_digits, bool lakhs) {
  const Regex front = text_begin + group(maybe(literal("-")) + some(digit()));
  for (int done = 0, size = 3; done + size < whole_digits; done += size, size = lakhs ? 2 : 3) {
    written = rearrange(written,
                        front + group(repeat(digit(), size, size) + literal(done > 0 ? "," : "")),
                        "\\1,\\2");
  }
  return written;
}

Expr seconds(const Expr& moment) {
  if (moment->op == Op::moment_at) return moment[0];
  return bounded(Op::seconds, {moment}, {12, 3, 3});
}

Expr moment_at(const Expr& seconds) {
  if (exact(seconds).scale > 3) throw Unfaithful{"its times are finer than a millisecond"};
  return seconds->op == Op::seconds ? seconds[0] : apply(Op::moment_at, {seconds});
}

}  // namespace ostend::text::core
