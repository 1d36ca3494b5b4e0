#include "random_sketch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <optional>

namespace ostend::test {
namespace {

constexpr std::size_t params = 4;
constexpr std::size_t inputs = 2;
constexpr std::size_t first_output = params + inputs;
constexpr std::size_t cell_count = first_output + 4;

using State = std::vector<std::optional<std::size_t>>;

/// Some lines of a model, and what they do. False if the run fails.
struct Code {
  std::string text;
  std::function<bool(State&)> run;
};

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {
    for (std::size_t cell = 0; cell < cell_count; ++cell) {
      sizes_.push_back(random_.between(2, cell < first_output ? 3 : 4));
      const char* kind = cell < params ? "Param" : cell < first_output ? "Input" : "Output";
      model_ += fmt::format("c{} = {}({})\n", cell, kind, sizes_[cell]);
    }
    model_ +=
        "@Runtime([4, 4, 4, 4], 4)\ndef Mix(a, b, k, n): return (a * k + b + a * b) % n\n"
        "@Runtime([4, 4], 4)\ndef Minus(a, b): return a - b\n";
    for (std::size_t cell = first_output; cell < cell_count; ++cell) {
      body_.push_back(setting(cell, 0));
      model_ += body_.back().text;
    }
  }

  RandomSketch make() {
    const std::size_t count = random_.between(1, 4);
    const State hidden = random_cells();
    std::vector<State> examples;
    std::vector<std::string> instances;
    while (examples.size() < count) {
      State example = random_cells();
      State run = start(hidden, example);
      passes(run);
      std::vector<std::string> members;
      for (std::size_t cell = params; cell < cell_count; ++cell) {
        if (cell >= first_output && random_.chance(0.93)) example[cell] = run[cell];
        if (cell >= first_output && random_.chance(0.3)) example[cell].reset();
        if (example[cell]) members.push_back(fmt::format("\"c{}\": {}", cell, *example[cell]));
      }
      instances.push_back(fmt::format("{{{}}}", fmt::join(members, ", ")));
      examples.push_back(example);
    }
    RandomSketch made{sketch_of(model_, fmt::format("[{}]", fmt::join(instances, ", ")))};
    Values values;
    enumerate(values, examples, made.answers);
    return made;
  }

 private:
  State random_cells() {
    State state;
    for (const std::size_t size : sizes_) state.emplace_back(random_.below(size));
    return state;
  }

  static State start(const State& holes, const State& example) {
    State state(cell_count);
    for (std::size_t cell = 0; cell < first_output; ++cell) {
      state[cell] = (cell < params ? holes : example)[cell];
    }
    return state;
  }

  bool passes(State& state) const {
    return std::ranges::all_of(body_, [&](const Code& code) { return code.run(state); });
  }

  void enumerate(Values& values, const std::vector<State>& examples,
                 std::set<Values>& found) const {
    if (values.size() < params) {
      for (values.push_back(0); values.back() < sizes_[values.size() - 1]; ++values.back()) {
        enumerate(values, examples, found);
      }
      values.pop_back();
      return;
    }
    for (const State& example : examples) {
      State state = start(State(values.begin(), values.end()), example);
      if (!passes(state)) return;
      for (std::size_t cell = first_output; cell < cell_count; ++cell) {
        if (example[cell] && state[cell] != example[cell]) return;
      }
    }
    found.insert(values);
  }

  Code setting(std::size_t target, std::size_t depth) {
    if (depth < 3 && random_.chance(0.7 - 0.2 * depth)) return gate(target, depth);
    const std::string indent(depth, ' ');
    if (depth > 0 && random_.chance(0.04)) return {indent + "pass\n", [](State&) { return true; }};

    const std::size_t a = random_.below(target);
    const std::size_t b = random_.below(target);
    const long size = sizes_[target];
    const long k = random_.below(2);
    std::string source = fmt::format("Mix(c{}, c{}, {}, {})", a, b, k, size);
    std::function<long(long, long)> value = [=](long x, long y) {
      return (x * k + y + x * y) % size;
    };
    const std::size_t form = random_.below(16);
    const bool reads_a = form != 0;
    const bool reads_b = form > 2;
    if (form == 0) {
      source = fmt::to_string(k);
      value = [=](long, long) { return k; };
    } else if (form <= 2) {
      source = fmt::format("c{}", a);
      value = [](long x, long) { return x; };
    } else if (form == 3) {
      source = fmt::format("Minus(c{}, c{})", a, b);
      value = std::minus();
    }
    return {fmt::format("{}c{}.set_to({})\n", indent, target, source), [=](State& state) {
              if ((reads_a && !state[a]) || (reads_b && !state[b])) return false;
              const long result = value(state[a].value_or(0), state[b].value_or(0));
              if (result >= 0 && result < size) state[target] = result;
              return state[target].has_value();
            }};
  }

  Code gate(std::size_t target, std::size_t depth) {
    const std::string indent(depth, ' ');
    const std::size_t cell = random_.below(target);
    std::string text;
    std::vector<Code> arms;
    for (std::size_t value = 0; value < sizes_[cell]; ++value) {
      if (value > 0 && random_.chance(0.04)) break;
      const bool rest = value > 0 && random_.chance(0.3);
      arms.push_back(setting(target, depth + 1));
      text +=
          rest ? indent + "else:\n"
               : fmt::format("{}{} c{} == {}:\n", indent, value > 0 ? "elif" : "if", cell, value);
      text += arms.back().text;
      if (!rest) continue;
      arms.resize(sizes_[cell], Code(arms.back()));
      break;
    }
    return {text, [=](State& state) {
              return state[cell] && *state[cell] < arms.size() && arms[*state[cell]].run(state);
            }};
  }

  Random random_;
  std::vector<std::size_t> sizes_;
  std::string model_;
  std::vector<Code> body_;
};

}  // namespace

RandomSketch random_sketch(std::uint64_t seed) { return Generator(seed).make(); }

}  // namespace ostend::test
