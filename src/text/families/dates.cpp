// Dates and times: reading one, moving and rounding it, the time between two, and writing it.

#include <algorithm>
#include <chrono>
#include <cmath>

#include "text/export/formats.hpp"
#include "text/export/moments.hpp"
#include "text/families/family.hpp"
#include "text/families/scales.hpp"
#include "text/learning/centuries.hpp"
#include "text/learning/written_dates.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

bool set_moment(Value& value, const std::optional<Moment>& moment) {
  if (moment) value = {value.text, moment->seconds, moment->known};
  return moment.has_value();
}

int century_of(const Step& step) {
  const int first_year = step.get<Century>().value;
  return first_year == 0 ? usual_century : first_year;
}

bool date(const Step& step, Value& value, Interpreter& interpreter) {
  const DateReading reading{step.get<DateOrder>(), step.get<InLanguage>().language,
                            step.get<ToUtc>().value, century_of(step)};
  return set_moment(value, read_moment(value.text, reading, interpreter.notes));
}

bool date_as(const Step& step, Value& value, Interpreter& interpreter) {
  return set_moment(value,
                    step.get<Layout>().read(value.text, interpreter.notes, century_of(step)));
}

/// Takes a number for so many `Units` of seconds since a day that is `Days` before 1970.
template <int Unit, int Days>
bool since_epoch(const Step&, Value& value, Interpreter&) {
  const auto seconds = product(value.number, {Unit});
  if (!seconds) return false;
  value.known = known::all;
  return set(value.number,
             sum(seconds->with_decimals(Unit == 1 ? 3 : 0), {-std::int64_t{Days} * seconds_a_day}));
}

bool seconds_since_1970(const Step&, Value& value, Interpreter&) {
  return (value.known & known::date) == known::date;
}

/// Spreadsheets count days from this many before 1970.
constexpr int serial_epoch = 25569;

bool serial_number(const Step& step, Value& value, Interpreter& interpreter) {
  const auto days = quotient(value.number, {seconds_a_day});
  return seconds_since_1970(step, value, interpreter) && days &&
         set(value.number, sum(*days, {serial_epoch}));
}

std::optional<int> year_of(const Value& moment) {
  const auto calendar = Calendar::of({moment.number});
  return calendar && (moment.known & known::year) != 0 ? std::optional(calendar->year)
                                                       : std::nullopt;
}

bool in_leap_year(const Step&, Value& value, Interpreter&) {
  const std::optional<int> year = year_of(value);
  return year && std::chrono::year(*year).is_leap();
}

bool days_in_year(const Step& step, Value& value, Interpreter& interpreter) {
  if (!year_of(value)) return false;
  value = {.number = {in_leap_year(step, value, interpreter) ? 366 : 365}};
  return true;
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

bool seconds_since(const Step& step, Value& value, Interpreter& interpreter) {
  return value.known == known::time ? with_operand<clockwise>(step, value, interpreter)
                                    : with_operand<difference>(step, value, interpreter);
}

bool plus_months(const Step& step, Value& value, Interpreter&) {
  return set_moment(value, months_later({value.number, value.known}, step.get<Months>().value));
}

bool to_end_of_month(const Step&, Value& value, Interpreter&) {
  return set_moment(value, end_of_month({value.number, value.known}));
}

bool format(const Step& step, Value& value, Interpreter& interpreter) {
  return write_with_range(value, interpreter, [&](Decimal seconds, string& out) {
    return step.get<Layout>().write({seconds, value.known}, *step.get<InLanguage>().language, out);
  });
}

// For export

void lower_date(const Step& step, Lowered& value, Lowering& lowering) {
  if (step.get<ToUtc>().value) throw core::Unfaithful{"it applies an offset from UTC"};
  const core::Texts usual{
      "2024-03-04", "2024-03-04 17:08", "2024-03-04 17:08:09", "2024-03-04T17:08:09",
      "03/04/2024", "4 Mar 2024",       "March 4, 2024",       "17:08",
      "17:08:09"};
  lower_moment(step, century_of(step), *step.get<InLanguage>().language, usual, value, lowering);
}

void lower_date_as(const Step& step, Lowered& value, Lowering& lowering) {
  core::Texts usual(1);
  step.get<Layout>().write(*Civil{2024, 3, 4, 17, 18, 19, 0, known::all}.moment(), english(),
                           usual[0]);
  lower_moment(step, century_of(step), english(), usual, value, lowering);
}

template <int Unit, int Days>
void lower_since_epoch(const Step&, Lowered& value, Lowering&) {
  const Expr scaled = multiply(value.value, core::number({Unit}));
  const Expr count = add(core::rounded(scaled, Rounding::nearest, {1, Unit == 1 ? 3 : 0}),
                         core::number({-std::int64_t{Days} * seconds_a_day}));
  // From about the year 1300 to 2900.
  value.assumes(compare(Op::less, core::number({-20'000'000'000}), count));
  value.assumes(compare(Op::less, count, core::number({30'000'000'000})));
  value.value = moment_at(count);
  value.parts = {{core::truth(true), known::all}};
}

void lower_unix_time(const Step&, Lowered& value, Lowering&) {
  value.needs(value.knows(known::date));
  value.value = seconds(value.value);
}

void lower_serial_number(const Step& step, Lowered& value, Lowering& lowering) {
  lower_unix_time(step, value, lowering);
  value.value =
      add(divide(value.value, core::number({seconds_a_day})), core::number({serial_epoch}));
}

Expr is_leap(const Expr& moment) {
  const Expr last_day =
      core::concat({write_moment(moment, *Layout::parse("yyyy")), core::text("-12-31")});
  return compare(Op::equal, field_of(read_moment(last_day, *Layout::parse("yyyy-MM-dd")), "DDD"),
                 core::number({366}));
}

void lower_in_leap_year(const Step&, Lowered& value, Lowering&) {
  value.needs(core::all({value.knows(known::year), is_leap(value.value)}));
}

void lower_days_in_year(const Step&, Lowered& value, Lowering&) {
  value.needs(value.knows(known::year));
  value.value = choose(is_leap(value.value), core::number({366}), core::number({365}));
}

/// The step's operand, which must have the same parts.
Expr other_moment(const Step& step, Lowered& value, Lowering& lowering) {
  const Lowered other = lowering.operand(step, value);
  for (const Known part : {known::year, known::month, known::day, known::time}) {
    value.needs(choose(value.knows(part), other.knows(part), negation(other.knows(part))));
  }
  return other.value;
}

void lower_seconds_since(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr between = subtract(seconds(value.value), seconds(other_moment(step, value, lowering)));
  const Expr dated = core::any({value.knows(known::year), value.knows(known::month)});
  const Expr wraps = core::all({negation(dated), compare(Op::less, between, core::number({}))});
  value.value = choose(wraps, add(between, core::number({seconds_a_day})), between);
}

void lower_days_since(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr between = subtract(seconds(value.value), seconds(other_moment(step, value, lowering)));
  value.value = divide(between, core::number({seconds_a_day}));
}

void lower_years_since(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr from = other_moment(step, value, lowering);
  const Expr early = compare(Op::less, field_of(value.value, "MMdd"), field_of(from, "MMdd"));
  value.value = subtract(subtract(field_of(value.value, "yyyy"), field_of(from, "yyyy")),
                         choose(early, core::number({1}), core::number({})));
}

void lower_plus(const Step& step, Lowered& value, Lowering&) {
  value.value = shifted(value.value, step.get<Amount>().value);
}

void lower_plus_months(const Step& step, Lowered& value, Lowering&) {
  const Decimal months = step.get<Months>().value;
  if (months.magnitude() > Decimal{3600}) throw core::Unfaithful{"it moves a date too far"};
  value.value =
      core::apply(Op::add_months, {value.value, core::count(static_cast<int>(months.floor()))});
}

void lower_end_of_month(const Step&, Lowered& value, Lowering&) {
  value.needs(value.knows(known::month));
  const Layout same_time = *Layout::parse("yyyy-MM-01 HH:mm:ss.SSS");
  const Expr first =
      read_moment(write_moment(value.value, same_time), *Layout::parse("yyyy-MM-dd HH:mm:ss.SSS"));
  value.value = shifted(core::apply(Op::add_months, {first, core::count(1)}), {-seconds_a_day});
  for (auto& [test, parts] : value.parts) parts |= known::day;
}

void lower_format(const Step& step, Lowered& value, Lowering&) {
  const auto& layout = step.get<Layout>();
  Known needed = 0;
  for (const Layout::Item& item : layout.items) needed |= item.field ? item.field->needs : 0;
  value.needs(value.knows(needed));
  lower_with_range(value, [&](const Expr& moment) {
    return formatted(moment, layout, *step.get<InLanguage>().language);
  });
}

constexpr auto table = std::to_array<Operator>({
    {"date", R::compute, 3, takes<DateOrder, InLanguage, ToUtc, Century>, date, lower_date, 0, T,
     M},
    {"date_as", R::compute, 7, takes<Layout, Century>, date_as, lower_date_as, 0, T, M},
    {"seconds_to_time", R::compute, 4, takes<>, since_epoch<1, 0>, lower_since_epoch<1, 0>, 0, N,
     M},
    {"serial_to_date", R::compute, 4, takes<>, since_epoch<seconds_a_day, serial_epoch>,
     lower_since_epoch<seconds_a_day, serial_epoch>, 0, N, M},
    {"unix_time", R::compute, 6, takes<>, seconds_since_1970, lower_unix_time, 0, M, N},
    {"serial_number", R::compute, 5, takes<>, serial_number, lower_serial_number, 0, M, N},
    {"days_in_year", R::compute, 8, takes<>, days_in_year, lower_days_in_year, 0, M, N},
    {"in_leap_year", R::test, 4, takes<>, in_leap_year, lower_in_leap_year, 0, M, M},
    {"days_since", R::compute, 4, takes<Operand>, with_operand<days_between>, lower_days_since, 0,
     M, N},
    {"years_since", R::compute, 5, takes<Operand>, with_operand<whole_years>, lower_years_since, 0,
     M, N},
    {"seconds_since", R::compute, 4, takes<Operand>, seconds_since, lower_seconds_since, 0, M, N},
    {"plus", R::compute, 6, takes<Amount>, with_amount<sum>, lower_plus, P::converts, M, M},
    {"plus_months", R::compute, 6, takes<Months>, plus_months, lower_plus_months, 0, M, M},
    {"end_of_month", R::compute, 6, takes<>, to_end_of_month, lower_end_of_month, 0, M, M},
    {"round", R::compute, 3, takes<Amount, Origin>, round<Rounding::nearest>,
     lower_round<Rounding::nearest>, 0, M, M},
    {"round_down", R::compute, 2, takes<Amount, Origin>, round<Rounding::down>,
     lower_round<Rounding::down>, 0, M, M},
    {"round_up", R::compute, 3.5, takes<Amount, Origin>, round<Rounding::up>,
     lower_round<Rounding::up>, 0, M, M},
    {"range", R::compute, 1, takes<Text, Extent>, range, lower_range, 0, M, M},
    {"format", R::compute, 1, takes<Layout, InLanguage>, format, lower_format, 0, M, T},
});

/// Layouts of bare numbers, which are dates only if one is told so.
std::vector<Move> ways_to_read_numbers() {
  std::vector<Move> moves;
  for (const char* layout :
       {"M",         "H",         "Hmm",    "Hmmss",   "H.mm",     "m:ss",    "yyMMdd",
        "ddMMyy",    "MMddyy",    "yyyyMM", "yyyyDDD", "yyyy-d-M", "M/yy",    "'Q'Q yyyy",
        "yyyy-'Q'Q", "yyyy 'Q'Q", "d.M.",   "MMM-yy",  "MMM yy",   "MMM ''yy"}) {
    moves.emplace_back(on_text("date_as", *Layout::parse(layout)));
  }
  const StepPtr number = on_text("number");
  const StepPtr seconds = on_number("seconds_to_time");
  moves.emplace_back(Steps{number, seconds});
  moves.emplace_back(Steps{number, on_number("serial_to_date")});
  moves.emplace_back(Steps{on_text("duration"), seconds});
  for (const auto& [name, unit] : {std::pair{"times", 60}, {"times", 3600}, {"divided_by", 1000}}) {
    moves.emplace_back(Steps{number, on_number(name, Amount{{unit}}), seconds});
  }
  return moves;
}

constexpr auto time_multiples = std::to_array<Decimal>({{60},
                                                        {300},
                                                        {600},
                                                        {900},
                                                        {1200},
                                                        {1800},
                                                        {3600},
                                                        {7200},
                                                        {10800},
                                                        {14400},
                                                        {21600},
                                                        {43200}});

bool has_field(const Layout& layout, auto test) {
  return std::ranges::any_of(layout.items,
                             [&](const Layout::Item& item) { return test(*item.field); });
}

/// The moment nearest to `from` at which a clock shows that many seconds.
Decimal nearest_showing(Decimal from, int seconds, int period) {
  return rounded(from, Rounding::nearest, {period}, {seconds}).value_or(from);
}

/// Ways from the moment to the times of day in the output.
std::vector<Steps> clock_changes(Decimal from, string_view output) {
  std::vector<Steps> found;
  std::optional<Clock> previous;
  for (size_t at = 0;
       (at = skip_to(output, at, kind::digit)) < std::min(output.size(), longest_dated_output);) {
    const std::optional<Clock> clock = scan_clock(output, at);
    if (!clock) {
      at = token_end(output, at);
      continue;
    }
    for (const int period : {seconds_a_day, seconds_a_day / 2}) {
      const Decimal to = nearest_showing(from, clock->seconds, period);
      const Decimal shown = *rounded(from, Rounding::down, {clock->unit});
      if (to != shown) {
        add_distinct(found, roundings<M>(from, to, time_multiples));
        const Decimal shift = *sum(to, -shown);
        if (clock->marked && shift.floor() % 900 == 0) {
          add_distinct(found, {{on_moment("plus", Amount{shift})}});
        }
      }
      if (!previous) continue;
      const Decimal low = nearest_showing(from, previous->seconds, period);
      const int extent = ((clock->seconds - previous->seconds) % period + period) % period;
      add_distinct(found, ranges<M>(from, low, *sum(low, {extent}), {clock->unit},
                                    Span{previous->end, at}.of(output)));
    }
    previous = clock;
    at = clock->end;
  }
  return found;
}

/// Ways from the moment to another day in the output: a fixed term, or the start of the week.
std::vector<Steps> day_changes(const Value& from, string_view output) {
  std::vector<Steps> found;
  if ((from.known & known::month) == 0) return found;
  found.push_back({on_moment("end_of_month")});
  for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
    Notes notes = 0;
    const std::optional<Moment> to = read_moment(output, {order}, notes);
    if (!to || (to->known & from.known & known::date) != known::date) continue;
    const Decimal day = *rounded(to->seconds, Rounding::down, {seconds_a_day});
    const Decimal shift = *sum(day, -*rounded(from.number, Rounding::down, {seconds_a_day}));
    if (shift.magnitude() > Decimal{400 * seconds_a_day}) continue;
    if (shift.units != 0) found.push_back({on_moment("plus", Amount{shift})});
    if (const Decimal exact = *sum(to->seconds, -from.number);
        (to->known & from.known & known::time) != 0 && exact != shift && exact.floor() % 900 == 0) {
      found.push_back({on_moment("plus", Amount{exact})});
    }
    if (const Decimal months{std::lround(shift.approximate() / seconds_a_day / 30.4)};
        months.units != 0) {
      found.push_back({on_moment("plus_months", Months{months})});
    }
    const Decimal week{7 * seconds_a_day};
    if (shift.units == 0 || shift.magnitude() >= week) continue;
    found.push_back({on_moment(shift.units < 0 ? "round_down" : "round_up", Amount{week},
                               Origin{*sum(day, -*rounded(day, Rounding::down, week))})});
  }
  return found;
}

/// Shifts that make a fiscal year of the calendar's, named by its start or by its end. The outputs
/// must all have the year or the quarter that results.
std::vector<Steps> fiscal_shifts(const Specification& spec, Values moments) {
  static const Layout year = *Layout::parse("yy");
  static const Layout quarter = *Layout::parse("'Q'Q");
  const auto shows = [&](const Layout& layout, int months) {
    for (size_t example = 0; example < moments.size(); ++example) {
      const std::optional<Value>& value = moments[example];
      if (!value) continue;
      const std::optional<Moment> later = months_later({value->number, value->known}, {months});
      string text;
      if (!later || (value->known & known::month) == 0 || !layout.write(*later, english(), text) ||
          spec.goals[example].output.find(text) == npos) {
        return false;
      }
    }
    return true;
  };
  const string_view output = spec.goals[0].output;
  const bool marked = output.find('Q') != npos || output.find("FY") != npos;
  // "2023/24" has the calendar's year too, in either place.
  const bool two_years =
      output.find_first_of("/-") != npos && Pattern::named("digits").count(output) == 2;
  std::vector<Steps> found;
  if (!marked && !two_years && shows(year, 0)) return found;
  for (int months = -11; months <= 11; ++months) {
    if (months != 0 && (shows(year, months) || shows(quarter, months))) {
      found.push_back({on_moment("plus_months", Months{{months}})});
    }
  }
  return found;
}

class Proposals final : public Proposer {
 public:
  using Proposer::Proposer;

  void meet(const Arrival& arrival) override {
    const auto schedule = [&](Enumerator::Job job, Bits delay) {
      enumerator_.schedule(arrival.node, job, delay);
    };
    if (arrival.read_delay) {
      schedule(read_, *arrival.read_delay);
      if (arrival.bits <= a_cell && spec_.computes) schedule(abroad_, 17);
    }
    if (arrival.sort != Sort::moment) return;
    schedule(write_, arrival.delay);
    if (!spec_.computes) return;
    schedule(adjust_, arrival.delay + 3);
    schedule(subtract_, arrival.delay + 4);
    schedule(abroad_, arrival.delay + 14);
  }

  /// Tests the day of the week, the month, the year and the hour as numbers.
  void propose_tests(const Subject& subject) override {
    if (!subject.whole_cell) return;
    for (const StepPtr& reader : {on_text("date"), on_text("date_as", *Layout::parse("yyyy"))}) {
      subject.attempt({reader, on_moment("in_leap_year")}, 0);
    }
    for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
      for (Steps& steps : parts_of_dates(order)) {
        propose_thresholds(subject, std::move(steps), part_of_date_discount);
      }
    }
  }

 private:
  /// Every column's own date is subtracted from every other, and so many other moments.
  static constexpr size_t most_other_operands = 8;
  static constexpr size_t most_changes = 40;

  void read(NodeId node, const Language& language) {
    const Bits bits = graph_[node].bits;
    const bool whole_cell = bits <= a_cell;
    if (!whole_cell && (!spec_.computes || bits > 2 * simple_piece)) return;
    using enum DateOrder;
    for (const DateOrder order : {month_first, day_first, year_first}) {
      const StepPtr reader = in_its_century(node, on_text("date", order, InLanguage{&language}));
      enumerator_.derive(node, Steps{reader});
      if (whole_cell) enumerator_.derive(node, Steps{reader.with(ToUtc{true})});
    }
    if (&language != &english() || bits > simple_piece + 1) return;
    for (const Move& move : number_readers_) {
      const StepPtr reader = in_its_century(node, move.steps[0]);
      reader == move.steps[0] ? enumerator_.derive(node, move)
                              : enumerator_.derive(node, Steps{reader});
    }
    // Two digits alone are a year only where no constant can stand for the century.
    if (has_two_centuries(years_)) {
      enumerator_.derive(node,
                         Steps{in_its_century(node, on_text("date_as", *Layout::parse("yy")))});
    }
  }

  StepPtr in_its_century(NodeId node, const StepPtr& reader) const {
    if (years_.empty() || reader->find<Century>() == nullptr ||
        graph_[node].bits > simple_piece + 1) {
      return reader;
    }
    Piece piece = graph_.shortest_piece(node);
    piece.steps.push_back(reader);
    const int first_year = century_for(spec_, years_, piece);
    return first_year == usual_century ? reader : reader.with(Century{first_year});
  }

  void write(NodeId node, const Language& language) {
    const std::vector<std::optional<Value>> moments = enumerator_.values_of(node);
    // A small number of seconds is a length of time, and no day in 1970.
    const auto is_short = [](const std::optional<Value>& moment) {
      return !moment || moment->number.magnitude() < Decimal{100 * seconds_a_day};
    };
    const bool length = graph_.shortest_piece(node).steps.back()->op->from == Type::number &&
                        std::ranges::all_of(moments, is_short);
    std::vector<Steps> found;
    for (const Layout& layout : written_layouts(spec_, moments, language)) {
      if (length && has_field(layout, [](const Field& one) { return one.needs != known::time; })) {
        continue;
      }
      const bool named = has_field(layout, [](const Field& one) { return one.name != nullptr; });
      if (!named && &language != &english()) continue;
      found.push_back({on_moment("format", layout, InLanguage{&language})});
    }
    enumerator_.derive_all(node, std::move(found));
  }

  void try_other_languages(NodeId node) {
    if (!languages_) languages_ = languages_of(spec_);
    for (const Language* language : *languages_) {
      graph_[node].sort == Sort::moment ? write(node, *language) : read(node, *language);
    }
  }

  /// Whether each output has a number of that many digits.
  bool outputs_have(size_t digits) const {
    return std::ranges::all_of(spec_.goals, [&](const Goal& goal) {
      return std::ranges::any_of(tokens_of(goal.output), [&](string_view token) {
        return is_digit(token[0]) && token.size() == digits;
      });
    });
  }

  /// Rounds or shifts the moments before they are written, or writes them as ranges.
  void adjust(NodeId node) {
    // A moment that was made from a number would only turn back into it.
    if (graph_.shortest_piece(node).steps.back()->op->from != Type::number) {
      enumerator_.derive(node, Steps{on_moment("unix_time")});
      if (outputs_have(5)) enumerator_.derive(node, Steps{on_moment("serial_number")});
      if (spec_.goals[0].output.find("36") != npos)
        enumerator_.derive(node, Steps{on_moment("days_in_year")});
    }
    const std::vector<std::optional<Value>> moments = enumerator_.values_of(node);
    std::vector<Steps> changes = fiscal_shifts(spec_, moments);
    for (size_t seed = 0; seed < std::min(moments.size(), most_seeds); ++seed) {
      if (!moments[seed] || !Calendar::of({moments[seed]->number})) continue;
      const string_view output = spec_.goals[seed].output;
      if (moments[seed]->known & known::time) {
        add_distinct(changes, clock_changes(moments[seed]->number, output));
      }
      add_distinct(changes, day_changes(*moments[seed], output));
    }
    std::ranges::stable_sort(changes, {}, [](const Steps& steps) { return bits(steps); });
    changes.resize(std::min(changes.size(), most_changes));

    std::vector<Steps> found;
    for (const Steps& steps : changes) {
      const auto* amount = steps[0]->find<Amount>();
      const bool of_days = amount == nullptr || amount->value.magnitude() >= Decimal{seconds_a_day};
      const auto tells = [&](const Field& field) {
        return (field.needs == known::time) != of_days;
      };
      for (const Layout& layout : written_layouts(spec_, after(steps, moments), english())) {
        if (has_field(layout, tells))
          found.emplace_back(steps).push_back(on_moment("format", layout));
      }
    }
    enumerator_.derive_all(node, std::move(found));
  }

  /// Takes the time between this moment and each of those before it.
  void subtract(NodeId node) {
    const Steps steps = graph_.shortest_piece(node).steps;
    // Numbers are subtracted as numbers.
    if (steps.back()->op->from == Type::number) return;
    const bool own = steps.size() == 1 && steps[0]->find<DateOrder>() != nullptr;
    if (!own && ++others_ > most_other_operands) return;
    for (const NodeId other : met_) {
      for (const auto& [left, right] : {std::pair{node, other}, {other, node}}) {
        const Operand earlier = enumerator_.operand(right);
        for (const char* name : {"days_since", "years_since", "seconds_since"}) {
          enumerator_.derive(left, Steps{on_moment(name, earlier)});
        }
        enumerator_.derive(
            left, Steps{on_moment("seconds_since", earlier), on_number("seconds_to_time")});
      }
    }
    met_.push_back(node);
  }

  WrittenYears years_ = written_years(spec_);
  std::vector<Move> number_readers_ = ways_to_read_numbers();
  std::optional<std::vector<const Language*>> languages_;
  std::vector<NodeId> met_;
  size_t others_ = 0;

  using Job = Enumerator::Job;
  Job read_ = enumerator_.define([this](NodeId node) { read(node, english()); });
  Job abroad_ = enumerator_.define([this](NodeId node) { try_other_languages(node); });
  Job write_ = enumerator_.define([this](NodeId node) { write(node, english()); });
  Job adjust_ = enumerator_.define([this](NodeId node) { adjust(node); });
  Job subtract_ = enumerator_.define([this](NodeId node) { subtract(node); });
};

}  // namespace

std::vector<Steps> parts_of_dates(DateOrder order) {
  std::vector<Steps> parts;
  for (const char* field : {"e", "M", "yyyy", "H"}) {
    parts.push_back(
        {on_text("date", order), on_moment("format", *Layout::parse(field)), on_text("number")});
  }
  return parts;
}

const Family dates{table, make<Proposals>};

}  // namespace ostend::text::families
