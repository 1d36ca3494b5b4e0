#include "compare/tasks/generators.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compare/embedded.hpp"
#include "compare/limits.hpp"
#include "compare/tasks/string_suite.hpp"
#include "core/messages.hpp"
#include "core/random.hpp"

namespace ostend::comparing {
namespace {

struct Order {
  std::string name;
  std::size_t size;
  std::size_t number;  ///< From 0.
};

/// The robot, the ball and their goals are on random cells. The ball always has to be moved.
std::unique_ptr<Benchmark> robot_task(const Order& order) {
  Random random(order.number, order.size);
  const auto cell = [&] {
    const std::size_t x = random.between(1, order.size);
    return fmt::format("{},{}", x, random.between(1, order.size));
  };
  std::array<std::string, 4> cells;
  while (cells[1] == cells[3]) std::ranges::generate(cells, cell);
  const std::string fact = fmt::format("pos(w({1},{2},0,{0}),w({3},{4},0,{0})).", order.size,
                                       cells[0], cells[1], cells[2], cells[3]);
  return facts_benchmark({fact, order.name}, {}, order.size);
}

/// A square with each cell drawn by the toss of a coin, and at least one.
std::unique_ptr<Benchmark> pixel_task(const Order& order) {
  Random random(order.number, order.size);
  const std::vector<int> blank(order.size * order.size);
  std::vector<int> drawn = blank;
  while (drawn == blank) std::ranges::generate(drawn, [&] { return random.below(2); });
  const std::string fact =
      fmt::format("pos(w(1,1,{0},{0},[{1}]),w(_,_,{0},{0},[{2}])).", order.size,
                  absl::StrJoin(blank, ","), absl::StrJoin(drawn, ","));
  return facts_benchmark({fact, order.name}, {}, order.size);
}

/// The test rows come first, so that every size of a task has the same ones.
std::unique_ptr<Benchmark> strings_task(const Order& order) {
  constexpr std::size_t test_rows = 10;
  TextTask train{.columns = {"input"}, .file = order.name};
  TextTask test = train;
  for (auto& [input, output] : string_suite_task(order.number, test_rows + order.size)) {
    TextTask& part = test.examples.size() < test_rows ? test : train;
    part.examples.push_back({{std::move(input)}, std::move(output)});
  }
  return table_benchmark(std::move(train), std::move(test), /*as_strings=*/true);
}

/// The TerpreT problem. The post's answer is all zeros, which a tie or an empty start would find by
/// luck. This one is random, which to gradient descent is the same problem with other labels.
std::unique_ptr<Benchmark> parity_task(const Order& order) {
  Random random(order.number, order.size);
  std::vector<std::size_t> ring(order.size);
  std::generate(ring.begin() + 1, ring.end(), [&] { return random.below(2); });
  std::vector<std::size_t> observed(order.size);
  for (std::size_t i = 0; i < order.size; ++i) observed[i] = ring[i] ^ ring[(i + 1) % order.size];

  const std::string data = fmt::format(
      R"([{{"batch_name": "train", "hypers": "ring", "instances": [{{"first": 0, "y": [{}]}}]}}])",
      absl::StrJoin(observed, ","));
  const std::string hypers = fmt::format(R"({{"ring": {{"k": {}}}}})", order.size);
  return sketch_benchmark({{std::string(embedded::parity_model), order.name},
                           NamedText{data, order.name},
                           NamedText{hypers, order.name}},
                          order.size, {ring.begin() + 1, ring.end()});
}

struct Generator {
  std::string_view name;
  std::string_view domain;
  std::size_t smallest;
  std::size_t largest;
  std::size_t usual_count;

  std::unique_ptr<Benchmark> (*make)(const Order&);
};

constexpr auto generators = std::to_array<Generator>({
    {"robot", "robot", 2, 10'000, 10, robot_task},
    {"pixel", "pixel", 1, 128, 10, pixel_task},
    {"strings", "string", 1, 1000, string_suite_size, strings_task},
    {"parity", "sketch", 2, 100'000, 1, parity_task},
});

const Generator* find_generator(const std::string& request) {
  const auto* found = std::ranges::find_if(generators, [&](const Generator& generator) {
    return request.starts_with(fmt::format("{}:", generator.name));
  });
  return found == generators.end() ? nullptr : found;
}

}  // namespace

bool names_generator(const std::string& request) { return find_generator(request) != nullptr; }

std::vector<Source> generate(const std::string& request) {
  const Generator& generator = *find_generator(request);
  const auto whole_number = [&](const std::string& text, std::string_view what, std::size_t low,
                                std::size_t high) {
    std::size_t value = 0;
    if (absl::SimpleAtoi(text, &value) && value >= low && value <= high) return value;
    throw Error({request}, fmt::format("{} must be from {} to the limit of {}, not {}", what, low,
                                       grouped(high), quote(text)));
  };
  const std::vector<std::string> parts = absl::StrSplit(request, absl::MaxSplits(':', 2));
  const std::vector<std::string> sizes = absl::StrSplit(parts[1], ',');
  const std::size_t count = parts.size() > 2
                                ? whole_number(parts[2], "the number of tasks", 1, limit::tasks)
                                : generator.usual_count;
  if (count * sizes.size() > limit::tasks) {
    throw Error({request}, past_limit("this", limit::tasks, "task"));
  }

  std::vector<Source> sources;
  for (const std::string& text : sizes) {
    const std::size_t size = whole_number(text, "a size", generator.smallest, generator.largest);
    for (std::size_t number = 0; number < count; ++number) {
      const Order order{fmt::format("{}:{}#{}", generator.name, size, number + 1), size, number};
      sources.push_back(
          {order.name, [order, make = generator.make] { return make(order); }, generator.domain});
    }
  }
  return sources;
}

}  // namespace ostend::comparing
