#include "text/language/operators.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "text/language/limits.hpp"
#include "text/language/machine.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

template <class T>
bool set(T& target, const std::optional<T>& result) {
  if (result) target = *result;
  return result.has_value();
}

// Picks

bool narrow(Value& value, Span span) {
  if (span) value.text = span.of(value.text);
  return static_cast<bool>(span);
}

Span itself(Span match, size_t) { return match; }
Span after(Span match, size_t size) { return {match.end, size}; }
Span before(Span match, size_t) { return {0, match.begin}; }
Span starting_at(Span match, size_t size) { return {match.begin, size}; }
Span ending_at(Span match, size_t) { return {0, match.end}; }

bool cut(const Step& step, Value& value, Machine&) {
  const Span match = step.pattern.nth(value.text, step.n);
  return match && narrow(value, step.op->cut(match, value.text.size()));
}

bool field(const Step& step, Value& value, Machine&) {
  return narrow(value, step.pattern.field(value.text, step.n));
}

/// The place `n` characters from the start or the end, or the other end if there are too few.
size_t from_start(string_view text, int n) {
  return std::min(after_characters(text, n), text.size());
}
size_t from_end(string_view text, int n) {
  return from_start(text, std::max(static_cast<int>(count_characters(text)) - n, 0));
}

template <auto Place, auto Side>
bool by_position(const Step& step, Value& value, Machine&) {
  const size_t at = Place(value.text, step.n);
  return narrow(value, Side({at, at}, value.text.size()));
}

template <Kinds Unwanted>
bool trim(const Step&, Value& value, Machine&) {
  value.text = trimmed(value.text, Unwanted);
  return true;
}

bool drop_leading(const Step& step, Value& value, Machine&) {
  size_t at = 0;
  for (Span match; (match = step.pattern.find(value.text, at)).begin == at;) at = match.end;
  return narrow(value, {at, value.text.size()});
}

bool drop_trailing(const Step& step, Value& value, Machine&) {
  Span run{0, 0};
  step.pattern.each_match(value.text, [&](Span match) {
    run = {match.begin == run.end ? run.begin : match.begin, match.end};
  });
  return run.end != value.text.size() || narrow(value, {0, run.begin});
}

// Rewrites

template <void (*Write)(const Step&, string_view, string&)>
bool rewrite(const Step& step, Value& value, Machine& machine) {
  string& out = machine.buffer();
  Write(step, value.text, out);
  return machine.made(out, value);
}

template <void (*Append)(string_view, string&)>
void plainly(const Step&, string_view text, string& out) {
  Append(text, out);
}

const char* case_rules(const Step& step) {
  return step.reading.language == &english() ? "" : step.reading.language->code.data();
}

void upper(const Step& step, string_view text, string& out) {
  append_upper(text, out, case_rules(step));
}
void lower(const Step& step, string_view text, string& out) {
  append_lower(text, out, case_rules(step));
}

/// A capital for the first letter after each character of `Breaks`, and small letters elsewhere.
template <Kinds Breaks>
void capitalize(const Step& step, string_view text, string& out) {
  for (size_t at = 0; at < text.size();) {
    const size_t first = skip_to(text, at, kind::alphanumeric);
    out += text.substr(at, first - at);
    if (first == text.size()) break;
    const size_t rest = character_end(text, first);
    at = skip_to(text, rest, Breaks);
    upper(step, text.substr(first, rest - first), out);
    lower(step, text.substr(rest, at - rest), out);
  }
}

/// As `title`, but for the small words that titles and names leave small after their first word.
void headline(const Step& step, string_view text, string& out) {
  constexpr string_view small_words =
      " a an and as at but by for in of on or the to with da de del den der di do du la le van von "
      "y ";
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = skip(text, skip_to(text, at, kind::space), kind::space);
    const string_view word = text.substr(at, end - at);
    const size_t start = out.size();
    lower(step, word, out);
    if (at > 0 && small_words.find(string_view(out).substr(start - 1)) != npos &&
        out.back() == ' ') {
      continue;
    }
    out.resize(start);
    capitalize<kind::space | kind::symbol>(step, word, out);
  }
}

template <void (*Change)(const Step&, string_view, string&)>
void first_only(const Step& step, string_view text, string& out) {
  const size_t rest = from_start(text, 1);
  Change(step, text.substr(0, rest), out);
  out += text.substr(rest);
}

void squeeze(const Step&, string_view text, string& out) {
  for (size_t at = 0; (at = skip(text, at, kind::space)) < text.size();) {
    if (!out.empty()) out += ' ';
    const size_t end = skip_to(text, at, kind::space);
    out += text.substr(at, end - at);
    at = end;
  }
}

void keep(const Step& step, string_view text, string& out) {
  step.pattern.each_match(text, [&](Span match) { out += match.of(text); });
}

void replace(const Step& step, string_view text, string& out) {
  step.pattern.each_field(text, [&](Span field) {
    if (out.size() > limits::made_text) return;
    if (field.begin > 0) out += step.text;
    out += field.of(text);
  });
}

template <bool Left>
void pad(const Step& step, string_view text, string& out) {
  if (!Left) out += text;
  for (size_t size = count_characters(text); size < size_t(step.n); ++size) out += step.text;
  if (Left) out += text;
}

void reverse(const Step&, string_view text, string& out) {
  out.resize(text.size());
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = character_end(text, at);
    text.copy(&out[text.size() - end], end - at, at);
  }
}

/// Puts the characters in the places of the "#" signs. There must be one for each.
bool arrange(const Step& step, Value& value, Machine& machine) {
  string& out = machine.buffer();
  string_view rest = value.text;
  for (const char c : step.text) {
    if (c != '#') {
      out += c;
      continue;
    }
    if (rest.empty()) return false;
    const size_t size = character_end(rest, 0);
    out += rest.substr(0, size);
    rest.remove_prefix(size);
  }
  return rest.empty() && machine.made(out, value);
}

bool lookup(const Step& step, Value& value, Machine& machine) {
  const auto entry = step.table.find(value.text);
  if (entry == step.table.end()) {
    machine.notes |= note::unseen_key;
    return false;
  }
  value.text = entry->second;
  return true;
}

bool or_empty(const Step&, Value&, Machine&) { return true; }

// Tests

bool contains(const Step& step, Value& value, Machine&) {
  return static_cast<bool>(step.pattern.find(value.text));
}
bool lacks(const Step& step, Value& value, Machine&) { return !step.pattern.find(value.text); }
bool starts_with(const Step& step, Value& value, Machine&) {
  return step.pattern.find(value.text).begin == 0;
}
bool ends_with(const Step& step, Value& value, Machine&) {
  return step.pattern.nth(value.text, -1).end == value.text.size() && step.pattern.find(value.text);
}
bool is(const Step& step, Value& value, Machine&) {
  const Span match = step.pattern.find(value.text);
  return match.begin == 0 && match.end == value.text.size();
}
bool has_exactly(const Step& step, Value& value, Machine&) {
  return step.pattern.count(value.text) == size_t(step.n);
}
bool has_at_least(const Step& step, Value& value, Machine&) {
  return step.pattern.count(value.text) >= size_t(step.n);
}
bool filled(const Step&, Value& value, Machine&) { return !is_blank(value.text); }
bool at_least(const Step& step, Value& value, Machine&) { return value.number >= step.amount; }

// Numbers and moments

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

std::optional<Decimal> difference(Decimal a, Decimal b) { return sum(a, -b); }

template <int Unit>
std::optional<Decimal> elapsed(Decimal a, Decimal b) {
  const auto seconds = difference(a, b);
  return seconds ? quotient(*seconds, {Unit}) : seconds;
}

template <std::optional<Decimal> (*Combine)(Decimal, Decimal)>
bool arithmetic(const Step& step, Value& value, Machine& machine) {
  Value other{.number = step.amount, .known = value.known};
  if (step.operand && !machine.evaluate(*step.operand, other)) return false;
  return other.known == value.known && set(value.number, Combine(value.number, other.number));
}

template <int Unit>
bool since(const Step& step, Value& value, Machine& machine) {
  const bool known = arithmetic<elapsed<Unit>>(step, value, machine);
  value.known = 0;
  return known;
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

// Lists

bool split(const Step& step, Value& value, Machine& machine) {
  step.pattern.each_field(value.text, [&](Span field) { machine.add_item(field.of(value.text)); });
  return true;
}

bool all(const Step& step, Value& value, Machine& machine) {
  step.pattern.each_match(value.text, [&](Span match) { machine.add_item(match.of(value.text)); });
  return true;
}

bool chunks(const Step& step, Value& value, Machine& machine) {
  for (string_view rest = value.text; !rest.empty() && step.n > 0;) {
    const size_t size = from_start(rest, step.n);
    machine.add_item(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  return true;
}

bool join(const Step& step, Value& value, Machine& machine) {
  string& out = machine.buffer();
  for (const Item& item : machine.items()) {
    if (&item != machine.items().data()) out += step.text;
    out += item.value.text;
    if (out.size() > limits::made_text) return false;
  }
  return machine.made(out, value);
}

bool join_reversed(const Step& step, Value& value, Machine& machine) {
  std::ranges::reverse(machine.items());
  return join(step, value, machine);
}

bool join_distinct(const Step& step, Value& value, Machine& machine) {
  absl::flat_hash_set<string_view> seen;
  const auto repeats = std::ranges::remove_if(
      machine.items(), [&](const Item& item) { return !seen.insert(item.value.text).second; });
  machine.drop_items(repeats.size());
  return join(step, value, machine);
}

bool join_sorted(const Step& step, Value& value, Machine& machine) {
  std::ranges::sort(machine.items(), {}, [](const Item& item) { return item.value.text; });
  return join(step, value, machine);
}

/// Writes each item in the place that it came from. Dropped items stay as they were.
bool put_back(const Step&, Value& value, Machine& machine) {
  string& out = machine.buffer();
  const char* done = value.text.data();
  for (const auto& [item, source] : machine.items()) {
    out.append(done, source.data());
    out += item.text;
    done = source.data() + source.size();
  }
  out.append(done, value.text.data() + value.text.size());
  return machine.made(out, value);
}

bool item(const Step& step, Value& value, Machine& machine) {
  const auto items = machine.items();
  const size_t index = step.n > 0 ? step.n - 1 : items.size() + step.n;
  if (index < items.size()) value = items[index].value;
  return index < items.size();
}

bool count(const Step&, Value& value, Machine& machine) {
  value = {.number = {machine.items().size()}};
  return true;
}

std::optional<Decimal> least(Decimal a, Decimal b) { return std::min(a, b); }
std::optional<Decimal> greatest(Decimal a, Decimal b) { return std::max(a, b); }

template <std::optional<Decimal> (*Combine)(Decimal, Decimal)>
bool fold(const Step&, Value& value, Machine& machine) {
  const auto items = machine.items();
  if (items.empty()) return false;
  value = items[0].value;
  return std::ranges::all_of(items.subspan(1), [&](const Item& next) {
    return set(value.number, Combine(value.number, next.value.number));
  });
}

constexpr Type T = Type::text;
constexpr Type N = Type::number;
constexpr Type M = Type::moment;
using S = Slot;
using R = Role;

// The bits are rough guesses at -log2 of how often people want each operator.
constexpr auto table = std::to_array<Operator>({
    {"take", R::pick, 2, {S::occurrence}, cut, T, T, itself},
    {"field", R::pick, 2, {S::position, S::pattern}, field},
    {"after", R::pick, 2.5, {S::occurrence}, cut, T, T, after},
    {"before", R::pick, 2.5, {S::occurrence}, cut, T, T, before},
    {"starting_at", R::pick, 3.5, {S::occurrence}, cut, T, T, starting_at},
    {"ending_at", R::pick, 3.5, {S::occurrence}, cut, T, T, ending_at},
    {"left", R::pick, 3, {S::count}, by_position<from_start, before>},
    {"right", R::pick, 4.5, {S::count}, by_position<from_end, after>},
    {"drop_left", R::pick, 5, {S::count}, by_position<from_start, after>},
    {"drop_right", R::pick, 5.5, {S::count}, by_position<from_end, before>},
    {"drop_leading", R::pick, 4.5, {S::pattern}, drop_leading},
    {"drop_trailing", R::pick, 4.5, {S::pattern}, drop_trailing},
    {"trim", R::pick, 2, {}, trim<kind::space>},
    {"trim_punctuation", R::pick, 5, {}, trim<kind::space | kind::symbol>},

    {"upper", R::rewrite, 3, {S::language}, rewrite<upper>},
    {"lower", R::rewrite, 3, {S::language}, rewrite<lower>},
    {"title", R::rewrite, 3.25, {S::language}, rewrite<capitalize<kind::space | kind::symbol>>},
    {"title_words", R::rewrite, 4.5, {S::language}, rewrite<capitalize<kind::space>>},
    {"sentence", R::rewrite, 5, {S::language}, rewrite<capitalize<0>>},
    {"headline", R::rewrite, 4.75, {S::language}, rewrite<headline>},
    {"upper_first", R::rewrite, 5.5, {S::language}, rewrite<first_only<upper>>},
    {"lower_first", R::rewrite, 5.5, {S::language}, rewrite<first_only<lower>>},
    {"squeeze", R::rewrite, 4, {}, rewrite<squeeze>},
    {"strip_accents", R::rewrite, 3, {}, rewrite<plainly<append_unaccented>>},
    {"compose_accents", R::rewrite, 3, {}, rewrite<plainly<append_composed>>},
    {"ascii_digits", R::rewrite, 3, {}, rewrite<plainly<append_ascii_digits>>},
    {"keep", R::rewrite, 4.5, {S::pattern}, rewrite<keep>},
    {"remove", R::rewrite, 4.5, {S::pattern}, rewrite<replace>},
    {"replace", R::rewrite, 4, {S::pattern, S::text}, rewrite<replace>},
    {"pad_left", R::rewrite, 3, {S::count, S::text}, rewrite<pad<true>>},
    {"pad_right", R::rewrite, 5, {S::count, S::text}, rewrite<pad<false>>},
    {"reverse", R::rewrite, 9, {}, rewrite<reverse>},
    {"arrange", R::rewrite, 7, {S::text}, arrange},
    {"lookup", R::rewrite, 6, {S::table}, lookup},
    {"or_empty", R::rescue, 6, {}, or_empty},

    {"contains", R::test, 2, {S::pattern}, contains},
    {"lacks", R::test, 2.5, {S::pattern}, lacks},
    {"starts_with", R::test, 3, {S::pattern}, starts_with},
    {"ends_with", R::test, 3, {S::pattern}, ends_with},
    {"is", R::test, 3, {S::pattern}, is},
    {"has_exactly", R::test, 4, {S::count, S::pattern}, has_exactly},
    {"has_at_least", R::test, 3.5, {S::count, S::pattern}, has_at_least},
    {"filled", R::test, 2, {}, filled},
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
    {"absolute", R::compute, 6, {}, absolute, N, N},
    {"round", R::compute, 2, {S::amount, S::origin}, round<Rounding::nearest>, N, N},
    {"round_down", R::compute, 3, {S::amount, S::origin}, round<Rounding::down>, N, N},
    {"round_up", R::compute, 3.5, {S::amount, S::origin}, round<Rounding::up>, N, N},
    {"range", R::compute, 1, {S::text, S::amount}, range, N, N},
    {"format", R::compute, 2, {S::number_format}, format, N, T},

    {"date", R::compute, 3, {S::order, S::language, S::zone}, date, T, M},
    {"date_as", R::compute, 7, {S::layout}, date_as, T, M},
    {"seconds_to_time", R::compute, 4, {}, since_epoch<1, 0>, N, M},
    {"serial_to_date", R::compute, 4, {}, since_epoch<seconds_a_day, 25569>, N, M},
    {"unix_time", R::compute, 6, {}, seconds_since_1970, M, N},
    {"days_since", R::compute, 4, {S::operand}, since<seconds_a_day>, M, N},
    {"seconds_since", R::compute, 4, {S::operand}, since<1>, M, N},
    {"plus", R::compute, 6, {S::amount}, arithmetic<sum>, M, M},
    {"plus_months", R::compute, 6, {S::months}, by_months<false>, M, M},
    {"end_of_month", R::compute, 6, {}, by_months<true>, M, M},
    {"round", R::compute, 3, {S::amount, S::origin}, round<Rounding::nearest>, M, M},
    {"round_down", R::compute, 2, {S::amount, S::origin}, round<Rounding::down>, M, M},
    {"round_up", R::compute, 3.5, {S::amount, S::origin}, round<Rounding::up>, M, M},
    {"range", R::compute, 1, {S::text, S::amount}, range, M, M},
    {"format", R::compute, 1, {S::layout, S::language}, format, M, T},

    {"split", R::spread, 3, {S::pattern}, split},
    {"all", R::spread, 3, {S::pattern}, all},
    {"chunks", R::spread, 7, {S::count}, chunks},
    {"join", R::gather, 2, {S::text}, join},
    {"join_reversed", R::gather, 7, {S::text}, join_reversed},
    {"join_distinct", R::gather, 6, {S::text}, join_distinct},
    {"join_sorted", R::gather, 8, {S::text}, join_sorted},
    {"put_back", R::gather, 2, {}, put_back},
    {"item", R::gather, 2, {S::position}, item},
    {"count", R::gather, 3, {}, count, T, N},
    {"sum", R::gather, 3, {}, fold<sum>, N, N},
    {"least", R::gather, 5, {}, fold<least>, N, N},
    {"greatest", R::gather, 5, {}, fold<greatest>, N, N},
});

}  // namespace

std::span<const Operator> operators() { return table; }

const Operator* op(string_view name, Type from) {
  const auto* found = std::ranges::find_if(
      table, [&](const Operator& row) { return row.from == from && row.name == name; });
  return found == table.end() ? nullptr : found;
}

}  // namespace ostend::text
