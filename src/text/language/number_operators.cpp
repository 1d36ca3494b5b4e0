// Operators that read, change and write numbers, dates and times.
#include <utility>

#include "text/language/operator_tables.hpp"

namespace ostend::text::tables {
namespace {

using std::string;
using std::string_view;

bool at_least(const Step& step, Value& value, Machine&) { return value.number >= step.amount; }

template <std::optional<Decimal> (*Read)(string_view, char, Notes&)>
bool number(const Step& step, Value& value, Machine& machine) {
  return set(value.number, Read(value.text, step.mark, machine.notes));
}

bool duration(const Step&, Value& value, Machine&) {
  return set(value.number, read_duration(value.text));
}

bool length(const Step&, Value& value, Machine&) {
  value.number = {count_characters(value.text)};
  return true;
}

bool set_moment(Value& value, const std::optional<Moment>& moment) {
  if (moment) value = {value.text, moment->seconds, moment->known};
  return moment.has_value();
}

bool date(const Step& step, Value& value, Machine& machine) {
  return set_moment(value, read_moment(value.text, step.reading, machine.notes));
}

bool date_as(const Step& step, Value& value, Machine& machine) {
  return set_moment(value, step.layout.read(value.text, machine.notes));
}

/// Takes a number for so many `Units` of seconds since a day that is `Days` before 1970.
template <int Unit, int Days>
bool since_epoch(const Step&, Value& value, Machine&) {
  const auto seconds = product(value.number, {Unit});
  if (!seconds) return false;
  value.known = known::all;
  return set(value.number,
             sum(seconds->with_decimals(Unit == 1 ? 3 : 0), {-std::int64_t{Days} * seconds_a_day}));
}

bool seconds_since_1970(const Step&, Value& value, Machine&) {
  return (value.known & known::date) == known::date;
}

std::optional<Decimal> days_between(Decimal a, Decimal b) {
  const auto seconds = difference(a, b);
  return seconds ? quotient(*seconds, {seconds_a_day}) : seconds;
}

/// From one time of day to the next time that the clock shows the other.
std::optional<Decimal> clockwise(Decimal a, Decimal b) {
  const auto seconds = difference(a, b);
  return seconds && seconds->units < 0 ? sum(*seconds, {seconds_a_day}) : seconds;
}

/// As in an age: a year counts once its anniversary has come.
std::optional<Decimal> whole_years(Decimal a, Decimal b) {
  const auto to = Calendar::of({a});
  const auto from = Calendar::of({b});
  if (!to || !from) return {};
  const bool early = std::pair(to->month, to->day) < std::pair(from->month, from->day);
  return Decimal{to->year - from->year - (early ? 1 : 0)};
}

template <int Sign>
std::optional<Decimal> by_percent(Decimal a, Decimal percent) {
  const auto factor = sum({100}, {Sign * percent.units, percent.scale});
  const auto scaled = factor ? product(a, *factor) : factor;
  return scaled ? product(*scaled, {1, 2}) : scaled;
}

template <std::optional<Decimal> (*Combine)(Decimal, Decimal)>
bool arithmetic(const Step& step, Value& value, Machine& machine) {
  Value other{.number = step.amount, .known = value.known};
  if (step.operand && !machine.evaluate(*step.operand, other)) return false;
  return (step.op->from == Type::number || other.known == value.known) &&
         set(value.number, Combine(value.number, other.number));
}

bool seconds_since(const Step& step, Value& value, Machine& machine) {
  return value.known == known::time ? arithmetic<clockwise>(step, value, machine)
                                    : arithmetic<difference>(step, value, machine);
}

template <Rounding Way>
bool round(const Step& step, Value& value, Machine&) {
  return set(value.number, rounded(value.number, Way, step.amount, step.origin));
}

template <bool ToEnd>
bool by_months(const Step& step, Value& value, Machine&) {
  const Moment moment{value.number, value.known};
  return set_moment(value, ToEnd ? end_of_month(moment) : months_later(moment, step.amount));
}

bool absolute(const Step&, Value& value, Machine&) {
  value.number = value.number.magnitude();
  return true;
}

bool ordinal(const Step&, Value& value, Machine& machine) {
  const Decimal number = value.number.reduced();
  if (number.scale > 0 || number.units < 0) return false;
  string& out = machine.buffer();
  NumberFormat().write(number, out);
  out += ordinal_ending(static_cast<int>(number.units % 100));
  return machine.made(out, value);
}

bool range(const Step& step, Value& value, Machine&) {
  value.range = &step;
  return true;
}

bool format(const Step& step, Value& value, Machine& machine) {
  string& out = machine.buffer();
  const auto write = [&](Decimal number) {
    if (step.op->from == Type::moment) {
      return step.layout.write({number, value.known}, *step.reading.language, out);
    }
    step.number_format.write(number, out);
    return true;
  };
  if (!write(value.number)) return false;
  if (value.range != nullptr) {
    out += value.range->text;
    const std::optional<Decimal> end = sum(value.number, value.range->amount);
    if (!end || !write(*end)) return false;
  }
  value = {};
  return machine.made(out, value);
}

constexpr auto table = std::to_array<Operator>({
    {"at_least", R::test, 2, {S::amount}, at_least, N, N},

    {"number", R::compute, 3, {S::mark}, number<read_number>, T, N},
    {"quantity", R::compute, 6, {S::mark}, number<read_quantity>, T, N},
    {"bytes", R::compute, 7, {S::mark}, number<read_bytes>, T, N},
    {"duration", R::compute, 6, {}, duration, T, N},
    {"length", R::compute, 10, {}, length, T, N},
    {"plus", R::compute, 5, {S::amount}, arithmetic<sum>, N, N},
    {"times", R::compute, 3, {S::amount}, arithmetic<product>, N, N},
    {"divided_by", R::compute, 3, {S::amount}, arithmetic<quotient>, N, N},
    {"add", R::compute, 4, {S::operand}, arithmetic<sum>, N, N},
    {"subtract", R::compute, 4, {S::operand}, arithmetic<difference>, N, N},
    {"multiply", R::compute, 4, {S::operand}, arithmetic<product>, N, N},
    {"divide", R::compute, 5, {S::operand}, arithmetic<quotient>, N, N},
    {"add_percent", R::compute, 6, {S::operand}, arithmetic<by_percent<1>>, N, N},
    {"subtract_percent", R::compute, 6, {S::operand}, arithmetic<by_percent<-1>>, N, N},
    {"absolute", R::compute, 6, {}, absolute, N, N},
    {"round", R::compute, 2, {S::amount, S::origin}, round<Rounding::nearest>, N, N},
    {"round_down", R::compute, 3, {S::amount, S::origin}, round<Rounding::down>, N, N},
    {"round_up", R::compute, 3.5, {S::amount, S::origin}, round<Rounding::up>, N, N},
    {"truncate", R::compute, 3.25, {S::amount, S::origin}, round<Rounding::toward_zero>, N, N},
    {"range", R::compute, 1, {S::text, S::amount}, range, N, N},
    {"format", R::compute, 2, {S::number_format}, format, N, T},

    {"ordinal", R::compute, 4, {}, ordinal, N, T},

    {"date", R::compute, 3, {S::order, S::language, S::zone}, date, T, M},
    {"date_as", R::compute, 7, {S::layout}, date_as, T, M},
    {"seconds_to_time", R::compute, 4, {}, since_epoch<1, 0>, N, M},
    {"serial_to_date", R::compute, 4, {}, since_epoch<seconds_a_day, 25569>, N, M},
    {"unix_time", R::compute, 6, {}, seconds_since_1970, M, N},
    {"days_since", R::compute, 4, {S::operand}, arithmetic<days_between>, M, N},
    {"years_since", R::compute, 5, {S::operand}, arithmetic<whole_years>, M, N},
    {"seconds_since", R::compute, 4, {S::operand}, seconds_since, M, N},
    {"plus", R::compute, 6, {S::amount}, arithmetic<sum>, M, M},
    {"plus_months", R::compute, 6, {S::months}, by_months<false>, M, M},
    {"end_of_month", R::compute, 6, {}, by_months<true>, M, M},
    {"round", R::compute, 3, {S::amount, S::origin}, round<Rounding::nearest>, M, M},
    {"round_down", R::compute, 2, {S::amount, S::origin}, round<Rounding::down>, M, M},
    {"round_up", R::compute, 3.5, {S::amount, S::origin}, round<Rounding::up>, M, M},
    {"range", R::compute, 1, {S::text, S::amount}, range, M, M},
    {"format", R::compute, 1, {S::layout, S::language}, format, M, T},
});

}  // namespace

std::span<const Operator> on_numbers() { return table; }

}  // namespace ostend::text::tables
