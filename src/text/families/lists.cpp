// Lists: steps that start one, and steps that end one.
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "text/export/numbers.hpp"
#include "text/export/patterns.hpp"
#include "text/families/family.hpp"
#include "text/language/limits.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

bool split(const Step& step, Value& value, Interpreter& interpreter) {
  step.get<Pattern>().each_field(value.text,
                                 [&](Span field) { interpreter.add_item(field.of(value.text)); });
  return true;
}

bool all(const Step& step, Value& value, Interpreter& interpreter) {
  step.get<Pattern>().each_match(value.text,
                                 [&](Span match) { interpreter.add_item(match.of(value.text)); });
  return true;
}

bool chunks(const Step& step, Value& value, Interpreter& interpreter) {
  for (string_view rest = value.text; !rest.empty() && step.get<Count>().value > 0;) {
    const size_t size = std::min(after_characters(rest, step.get<Count>().value), rest.size());
    interpreter.add_item(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  return true;
}

bool each(const Step& step, Value& value, Interpreter& interpreter) {
  return interpreter.run_on(*step.get<Body>().program, value);
}

bool join(const Step& step, Value& value, Interpreter& interpreter) {
  string& out = interpreter.buffer();
  for (const Item& item : interpreter.items()) {
    if (&item != interpreter.items().data()) out += step.get<Text>().value;
    out += item.value.text;
    if (out.size() > limits::made_text) return false;
  }
  return interpreter.made(out, value);
}

bool join_reversed(const Step& step, Value& value, Interpreter& interpreter) {
  std::ranges::reverse(interpreter.items());
  return join(step, value, interpreter);
}

bool join_distinct(const Step& step, Value& value, Interpreter& interpreter) {
  absl::flat_hash_set<string_view> seen;
  const auto repeats = std::ranges::remove_if(
      interpreter.items(), [&](const Item& item) { return !seen.insert(item.value.text).second; });
  interpreter.drop_items(repeats.size());
  return join(step, value, interpreter);
}

bool join_sorted(const Step& step, Value& value, Interpreter& interpreter) {
  std::ranges::sort(interpreter.items(), {}, [](const Item& item) { return item.value.text; });
  return join(step, value, interpreter);
}

/// Writes each item in the place that it came from. Dropped items stay as they were.
bool put_back(const Step&, Value& value, Interpreter& interpreter) {
  string& out = interpreter.buffer();
  size_t done = 0;
  for (const auto& [item, source] : interpreter.items()) {
    const size_t begin = source.begin() - value.text.begin();
    out += value.text.substr(done, begin - done);
    out += item.text;
    done = begin + source.size();
  }
  out += value.text.substr(done);
  return interpreter.made(out, value);
}

bool item(const Step& step, Value& value, Interpreter& interpreter) {
  const auto items = interpreter.items();
  const int n = step.get<Position>().value;
  const size_t index = n > 0 ? n - 1 : items.size() + n;
  if (index < items.size()) value = items[index].value;
  return index < items.size();
}

bool count(const Step&, Value& value, Interpreter& interpreter) {
  value = {.number = {interpreter.items().size()}};
  return true;
}

std::optional<Decimal> least(Decimal a, Decimal b) { return std::min(a, b); }
std::optional<Decimal> greatest(Decimal a, Decimal b) { return std::max(a, b); }

template <std::optional<Decimal> (*Combine)(Decimal, Decimal)>
bool fold(const Step&, Value& value, Interpreter& interpreter) {
  const auto items = interpreter.items();
  if (items.empty()) return false;
  value = items[0].value;
  return std::ranges::all_of(items.subspan(1), [&](const Item& next) {
    return set(value.number, Combine(value.number, next.value.number));
  });
}

// For export

void lower_split(const Step& step, Lowered& value, Lowering& lowering) {
  value.value = core::split(value.value, regex_of(step.get<Pattern>(), value, lowering));
}

void lower_all(const Step& step, Lowered& value, Lowering& lowering) {
  value.value = Matches(step.get<Pattern>(), value, lowering).list();
}

void lower_chunks(const Step& step, Lowered& value, Lowering& lowering) {
  const core::Regex character =
      character_in(value, lowering).value_or(core::one_of(core::all_chars()));
  const int size = step.get<Count>().value;
  value.value = find_all(value.value, size > 0 ? repeat(character, 1, size) : core::one_of(""));
}

void lower_each(const Step& step, Lowered& value, Lowering& lowering) {
  lowering.run_on(*step.get<Body>().program, value);
}

void lower_join(const Step& step, Lowered& value, Lowering& lowering) {
  value.value = core::join(lowering.items(value), step.get<Text>().value);
}

template <Op Order>
void lower_join_in(const Step& step, Lowered& value, Lowering& lowering) {
  value.value = core::join(core::apply(Order, {lowering.items(value)}), step.get<Text>().value);
}

void lower_put_back(const Step&, Lowered& value, Lowering& lowering) {
  const Expr list = value.value;
  const core::Regex* regex =
      list->op == Op::map || list[0] != value.source ? nullptr : list[1].as<core::Regex>();
  const std::optional<string> separator =
      regex && list->op == Op::split ? as_literal(*regex) : std::nullopt;
  const core::Regex everything;
  if (separator) {
    value.value = core::join(lowering.items(value, &everything), *separator);
    return;
  }
  if (regex == nullptr || list->op != Op::find_all || !is_run(*regex)) {
    throw core::Unfaithful{"its items are neither runs of one kind nor parted by one text"};
  }
  // What lies between the runs becomes items too, which stay as they are.
  const core::Regex& member = regex->parts[0];
  value.value =
      find_all(value.source, *regex | some(core::one_of(core::all_chars() - member.chars)));
  value.value = core::join(lowering.items(value, &member), "");
}

void lower_item(const Step& step, Lowered& value, Lowering& lowering) {
  const int n = step.get<Position>().value;
  const Expr items = lowering.items(value);
  value.needs(compare(Op::at_most, core::count(std::abs(n)), core::apply(Op::size, {items})));
  value.value = nth(items, n);
}

void lower_count(const Step&, Lowered& value, Lowering& lowering) {
  value.value = core::apply(Op::as_number, {core::apply(Op::size, {lowering.items(value)})});
}

template <Op Combine>
void lower_fold(const Step&, Lowered& value, Lowering& lowering) {
  const Partial folded = fold_terms(Combine, lowering.terms(value));
  value.needs(folded.present);
  value.value = folded.value;
}

// The table

/// A digit between items stands in for padding, and a bracket belongs to one of them.
void odd_separator(const Step& step, Bill& bill) {
  if (step.get<Text>().value.find_first_of("0123456789([") != npos) bill.add({"join", "odd"}, 6);
}

constexpr auto table = std::to_array<Operator>({
    {"split", R::spread, 3, takes<Pattern>, split, lower_split, P::by_shape},
    {"all", R::spread, 3, takes<Pattern>, all, lower_all, P::by_shape},
    {"chunks", R::spread, 7, takes<Count>, chunks, lower_chunks, P::by_shape},
    {"each", R::rewrite, 3, takes<Body>, each, lower_each, P::by_shape},
    {"join", R::gather, 2, takes<Text>, join, lower_join, P::by_shape, T, T, odd_separator},
    {"join_reversed", R::gather, 7, takes<Text>, join_reversed, lower_join_in<Op::reversed>,
     P::by_shape},
    {"join_distinct", R::gather, 6, takes<Text>, join_distinct},
    {"join_sorted", R::gather, 8, takes<Text>, join_sorted, lower_join_in<Op::sorted>},
    {"put_back", R::gather, 2, takes<>, put_back, lower_put_back, P::in_place | P::by_shape},
    {"item", R::gather, 2, takes<Position>, item, lower_item, P::by_shape},
    {"count", R::gather, 3, takes<>, count, lower_count, 0, T, N},
    {"sum", R::gather, 3, takes<>, fold<sum>, lower_fold<Op::add>, 0, N, N},
    {"product", R::gather, 4.5, takes<>, fold<product>, lower_fold<Op::multiply>, 0, N, N},
    {"least", R::gather, 5, takes<>, fold<least>, lower_fold<Op::least>, 0, N, N},
    {"greatest", R::gather, 5, takes<>, fold<greatest>, lower_fold<Op::greatest>, 0, N, N},
});

/// What stands in the output between two items of a list, if the one soon follows the other.
std::optional<string_view> separator(const Goal& goal, string_view first, string_view second) {
  constexpr size_t longest = 6;
  const std::string before = folded(first);
  const std::string after = folded(second);
  const string_view output = goal.folded_output;
  if (before.empty() || after.empty()) return {};
  for (size_t at = 0; (at = output.find(before, at)) != npos; ++at) {
    const size_t begin = at + before.size();
    const size_t end = output.find(after, begin);
    if (end == npos) break;
    if (end - begin > longest) continue;
    return Span{begin, end}.of(output.size() == goal.output.size() ? goal.output : output);
  }
  return {};
}

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    for (const Landmark& landmark : catalogue_.landmarks()) {
      const bool lone_word = landmark.is_literal() && landmark.matches == 1 &&
                             has_kind(landmark.pattern.atoms[0].literal, kind::alphanumeric);
      if (lone_word || landmark.pattern == Pattern::named("character")) continue;
      catalogue_.add(Section::spreads,
                     on_text(landmark.parts() ? "split" : "all", landmark.pattern));
    }
    for (const int size : {1, 2, 3, 4}) {
      catalogue_.add(Section::spreads, on_text("chunks", Count{size}));
    }
  }

  void meet(const Arrival& arrival) override {
    if (arrival.sort != Sort::list) return;
    const NodeId node = arrival.node;
    if (spec_.counts) enumerator_.derive(node, Steps{on_text("count")});
    if (arrival.last != nullptr && arrival.last->role == Role::test) {
      for (const int n : {1, -1}) {
        enumerator_.derive(node, {on_text("item", Position{n})}, /*on_the_way=*/true);
      }
    } else if (spec_.computes && arrival.bits <= simple_piece) {
      for (const char* name : {"sum", "product", "least", "greatest"}) {
        enumerator_.derive(node, Steps{on_text("number"), on_number(name)});
      }
    }
    propose_joins(arrival);
  }

 private:
  void propose_joins(const Arrival& list) {
    const auto join = [&](string_view name, string_view text) {
      enumerator_.derive(list.node, Steps{on_text(name, Text{string(text)})});
    };
    const auto repeats = [&](Id id) {
      const std::span<const Id> items = store_.items(id);
      return std::ranges::any_of(items, [&](Id one) { return std::ranges::count(items, one) > 1; });
    };
    const std::span<const Id> values = graph_.values(list.node);
    for (size_t example = 0; example < values.size(); ++example) {
      const std::span<const Id> items = store_.items(values[example]);
      if (items.size() < 2 || !store_[values[example]].near) continue;
      const Goal& goal = spec_.goals[example];
      const string_view first = store_[items[0]].text;
      const string_view second = store_[items[1]].text;
      const auto forwards = separator(goal, first, second);
      const auto backwards = separator(goal, second, first);
      if (forwards) join("join", *forwards);
      if (forwards && std::ranges::any_of(values, repeats)) join("join_distinct", *forwards);
      if (backwards) join("join_reversed", *backwards);
      if (const auto any = forwards ? forwards : backwards) {
        if (list.bits <= 2 * simple_piece) join("join_sorted", *any);
        break;
      }
    }
  }
};

}  // namespace

const Family lists{table, make<Proposals>};

}  // namespace ostend::text::families
