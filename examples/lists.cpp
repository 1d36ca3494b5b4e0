// A grammar of your own: functions on lists, with `map` and `filter`.
#include <algorithm>
#include <functional>
#include <iostream>
#include <numeric>
#include <optional>
#include <vector>

#include "ostend/grammar.hpp"

using Number = unsigned;
using List = std::vector<Number>;
using Change = std::function<Number(Number)>;
using Test = std::function<bool(Number)>;

List map(const Change& change, List items) {
  std::ranges::transform(items, items.begin(), change);
  return items;
}

List filter(const Test& keep, List items) {
  std::erase_if(items, std::not_fn(keep));
  return items;
}

std::optional<Number> largest(const List& items) {
  return items.empty() ? std::nullopt : std::optional(std::ranges::max(items));
}

int main() try {
  ostend::Grammar<Number(List)> grammar("xs");
  grammar.constant("square", Change([](Number n) { return n * n; }))
      .constant("half", Change([](Number n) { return n / 2; }))
      .constant("odd", Test([](Number n) { return n % 2 == 1; }))
      .constant("even", Test([](Number n) { return n % 2 == 0; }))
      .function("map", map)
      .function("filter", filter)
      .function("max", largest)
      .function("sum", [](const List& items) { return std::reduce(items.begin(), items.end()); })
      .function("add", std::plus<Number>(), 1, std::minus<Number>());

  const auto learned =
      grammar.learn({{List{1, 2, 3}, 13}, {List{4, 5}, 30}, {List{8, 7, 2, 1}, 58}});
  if (learned.outcome.status != ostend::Status::solved) return 1;
  std::cout << learned.function->notation() << '\n';
  return (*learned.function)({3, 10}) == 19 ? 0 : 1;
} catch (const ostend::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
