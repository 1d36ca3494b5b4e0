// Operators that start and end lists.
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "text/language/limits.hpp"
#include "text/language/operator_tables.hpp"

namespace ostend::text::tables {
namespace {

using std::size_t;
using std::string;
using std::string_view;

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
    const size_t size = std::min(after_characters(rest, step.n), rest.size());
    machine.add_item(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  return true;
}

bool each(const Step& step, Value& value, Machine& machine) {
  return machine.run_on(*step.body, value);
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
  size_t done = 0;
  for (const auto& [item, source] : machine.items()) {
    const size_t begin = source.begin() - value.text.begin();
    out += value.text.substr(done, begin - done);
    out += item.text;
    done = begin + source.size();
  }
  out += value.text.substr(done);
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

constexpr auto table = std::to_array<Operator>({
    {"split", R::spread, 3, {S::pattern}, split},
    {"all", R::spread, 3, {S::pattern}, all},
    {"chunks", R::spread, 7, {S::count}, chunks},
    {"each", R::rewrite, 3, {S::body}, each},
    {"join", R::gather, 2, {S::text}, join},
    {"join_reversed", R::gather, 7, {S::text}, join_reversed},
    {"join_distinct", R::gather, 6, {S::text}, join_distinct},
    {"join_sorted", R::gather, 8, {S::text}, join_sorted},
    {"put_back", R::gather, 2, {}, put_back},
    {"item", R::gather, 2, {S::position}, item},
    {"count", R::gather, 3, {}, count, T, N},
    {"sum", R::gather, 3, {}, fold<sum>, N, N},
    {"product", R::gather, 4.5, {}, fold<product>, N, N},
    {"least", R::gather, 5, {}, fold<least>, N, N},
    {"greatest", R::gather, 5, {}, fold<greatest>, N, N},
});

}  // namespace

std::span<const Operator> on_lists() { return table; }

}  // namespace ostend::text::tables
