// What numbers and moments share, as both are points on a scale: shifts, roundings and ranges.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "text/families/family.hpp"

namespace ostend::text::families {

template <std::optional<Decimal> (*Combine)(Decimal, Decimal)>
bool with_amount(const Step& step, Value& value, Interpreter&) {
  return set(value.number, Combine(value.number, step.get<Amount>().value));
}

/// Two moments must have the same parts.
template <std::optional<Decimal> (*Combine)(Decimal, Decimal)>
bool with_operand(const Step& step, Value& value, Interpreter& interpreter) {
  Value other;
  return interpreter.evaluate(*step.get<Operand>().piece, other) &&
         (step.op->from == Type::number || other.known == value.known) &&
         set(value.number, Combine(value.number, other.number));
}

template <Rounding Way>
bool round(const Step& step, Value& value, Interpreter&) {
  return set(value.number,
             rounded(value.number, Way, step.get<Amount>().value, step.get<Origin>().value));
}

inline bool range(const Step& step, Value& value, Interpreter&) {
  value.range = &step;
  return true;
}

/// Turns the value into text by `write(number, out)`; and the end of its range too, if it has one.
bool write_with_range(Value& value, Interpreter& interpreter, const auto& write) {
  std::string& out = interpreter.buffer();
  if (!write(value.number, out)) return false;
  if (value.range != nullptr) {
    out += value.range->get<Text>().value;
    const std::optional<Decimal> end = sum(value.number, value.range->get<Extent>().value);
    if (!end || !write(*end, out)) return false;
  }
  value = {};
  return interpreter.made(out, value);
}

// For export

/// The step's amount or operand.
inline Expr other_side(const Step& step, Lowered& value, Lowering& lowering) {
  const auto* amount = step.find<Amount>();
  return amount != nullptr ? core::number(amount->value) : lowering.operand(step, value).value;
}

/// No target has all years, so a moment moves by 60 of them at most.
inline int whole_seconds(Decimal amount) {
  if (amount.reduced().scale > 0 || amount.magnitude() > Decimal{1'900'000'000}) {
    throw core::Unfaithful{"it moves a date by a part of a second, or by more than 60 years"};
  }
  return static_cast<int>(amount.reduced().units);
}

inline Expr shifted(const Expr& point, Decimal amount) {
  if (point->sort == core::Sort::number) return add(point, core::number(amount));
  return amount.units == 0
             ? point
             : core::apply(Op::add_seconds, {point, core::count(whole_seconds(amount))});
}

template <Rounding Way>
void lower_round(const Step& step, Lowered& value, Lowering&) {
  const Decimal multiple = step.get<Amount>().value;
  const Decimal origin = step.get<Origin>().value;
  if (value.value->sort == core::Sort::number) {
    value.value = core::rounded(value.value, Way, multiple, origin);
    return;
  }
  const int size = whole_seconds(multiple);
  // A half goes away from 1970, so it is sure to go up only in a time without a year.
  const bool halves_up =
      Way == Rounding::nearest && size % 2 == 0 && is_never(value.knows(known::year));
  if (size <= 0 || (Way != Rounding::down && !halves_up)) {
    value.value = moment_at(core::rounded(seconds(value.value), Way, multiple, origin));
    return;
  }
  const auto first_bin =
      static_cast<int>((core::seconds_before_1970 + whole_seconds(origin)) % size);
  value.value = core::apply(Op::start_of_bin, {shifted(value.value, {halves_up ? size / 2 : 0}),
                                               core::count(size), core::count(first_bin)});
}

inline void lower_range(const Step& step, Lowered& value, Lowering&) { value.range = &step; }

void lower_with_range(Lowered& value, const auto& write) {
  core::Exprs parts{write(value.value)};
  if (const Step* range = std::exchange(value.range, nullptr)) {
    parts.push_back(core::text(range->get<Text>().value));
    parts.push_back(write(shifted(value.value, range->get<Extent>().value)));
  }
  value.value = concat(parts);
}

// For learning

/// Steps that round `from` to `to`, each to one of the multiples.
template <Type Of>
std::vector<Steps> roundings(Decimal from, Decimal to, std::span<const Decimal> multiples) {
  std::vector<Steps> found;
  const double distance = std::abs(from.approximate() - to.approximate());
  for (const Decimal multiple : multiples) {
    if (distance > multiple.approximate()) continue;
    for (const auto& [way, name] : {std::pair{Rounding::nearest, "round"},
                                    {Rounding::down, "round_down"},
                                    {Rounding::up, "round_up"},
                                    {Rounding::toward_zero, "truncate"}}) {
      if (rounded(from, way, multiple) != to || find_operator(name, Of) == nullptr) continue;
      found.push_back({step_on<Of>(name, Amount{multiple})});
    }
  }
  return found;
}

/// Steps that put `from` in the range from `low` to `high`. If the end is meant inclusively, the
/// next range begins one `unit` later.
template <Type Of>
std::vector<Steps> ranges(Decimal from, Decimal low, Decimal high, Decimal unit,
                          std::string_view separator) {
  constexpr std::size_t longest_separator = 6;
  std::vector<Steps> found;
  const std::optional<Decimal> extent = sum(high, -low);
  if (!extent || extent->units <= 0 || from < low || separator.empty() ||
      separator.size() > longest_separator) {
    return found;
  }
  const StepPtr span = step_on<Of>("range", Text{std::string(separator)}, Extent{*extent});
  for (const std::optional<Decimal>& width : {extent, sum(*extent, unit)}) {
    const auto start = width ? rounded(low, Rounding::down, *width) : width;
    if (!start) continue;
    const Origin origin{*sum(low, -*start)};
    if (rounded(from, Rounding::down, *width, origin.value) == low) {
      found.push_back({step_on<Of>("round_down", Amount{*width}, origin), span});
    } else if (from == high) {
      found.push_back({step_on<Of>("round_up", Amount{*width}, origin),
                       step_on<Of>("plus", Amount{-*width}), span});
    }
  }
  return found;
}

/// The roundest numbers above `low` and up to `high`: the first and the last.
std::set<Decimal> thresholds(Decimal low, Decimal high);

/// Steps that read the day of the week, the month, the year or the hour of a date as a number.
std::vector<Steps> parts_of_dates(DateOrder order);

/// Writing a part of a date out and reading it back is one thought, not three.
inline constexpr Bits part_of_date_discount = 11;

/// Tries thresholds between the numbers that the steps read in the subject's texts.
void propose_thresholds(const Subject& subject, Steps reading, Bits discount = 0);

}  // namespace ostend::text::families
