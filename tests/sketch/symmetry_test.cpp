// Symmetry breaking and the beam, against exhaustive search.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cadical.hpp>
#include <nlohmann/json.hpp>

#include "core/json.hpp"
#include "random_sketch.hpp"
#include "sketch/search/back_end.hpp"
#include "sketch/search/beam.hpp"
#include "sketch/symmetry/breaker.hpp"

namespace ostend::test {
namespace {

using sketch::Example;
using sketch::Problem;
using sketch::Verdict;

/// Each gate adds a value, which later gates and the outputs may read.
constexpr std::string_view chain = R"(
n = Hyper()
g = Hyper()
@Runtime([3, 2, 2], 2)
def Gate(op, a, b): return [a & (1 - b), a | b, a ^ b][op]
op = Param(3)[g]
x = Input(2)[n]
y = Output(2)[2]
v = Var(2)[n + g]
read = Var(2)[g, 2]
for i in range(n): v[i].set_to(x[i])
for t in range(g):
    for side in range(2):
        source[t, side] = Param(n + t)
        with source[t, side] as i: read[t, side].set_to(v[i])
    v[n + t].set_to(Gate(op[t], read[t, 0], read[t, 1]))
)";
constexpr std::string_view free_outputs = R"(
out = Param(n + g)[2]
for j in range(2):
    with out[j] as i: y[j].set_to(v[i])
)";
/// With these the order of the gates matters.
constexpr std::string_view fixed_outputs = R"(
out = Param(2)
with out as i: y[0].set_to(v[n + g - 1 - i])
y[1].set_to(v[n])
)";

/// Layers of comparators that do not overlap, as checks demand.
constexpr std::string_view layers = R"(
@Runtime([2, 2, 2], 2)
def Compare(low, a, b): return min(a, b) if low else max(a, b)
mate = Param(3)[3, 3]
x = Input(2)[3]
y = Output(2)[3]
for t in range(3):
    w = Var(2)[3]
    for i in range(3):
        with mate[t, i] as j:
            mate[t, j].observe_value(i)
            w[i].set_to(Compare(i < j, x[i], x[j]))
    x = w
for i in range(3): y[i].set_to(x[i])
)";

/// Steps that are random tables, with results out of range.
std::string random_steps(Random& random) {
  std::string model = "x = Input(3)[2]\ny = Output(3)[2]\na = x[0]\nb = x[1]\n";
  for (int step = 0; step < 4; ++step) {
    Values entries(18);
    for (std::size_t& entry : entries) entry = random.chance(0.03) ? 3 : random.below(3);
    model += fmt::format(
        "@Runtime([2, 3, 3], 3)\ndef F(p, a, b): return [{1}][9 * p + 3 * a + b]\n"
        "p{0} = Param(2)[2]\nc = Var(3)\n"
        "if p{0}[0] == 0: c.set_to(F(p{0}[1], a, b))\nelse: c.set_to(F(p{0}[1], b, a))\na = b\nb = "
        "c\n",
        step, fmt::join(entries, ", "));
  }
  return model + "y[0].set_to(a)\ny[1].set_to(b)\n";
}

std::string model_of(const std::string& name) {
  return SketchFile::read(OSTEND_ROOT "/examples/sketches/" + name + ".py").text;
}

/// Counts through all tuples. False when it is back at zeros.
bool next_tuple(search::Candidate& tuple, const std::vector<std::uint32_t>& sizes) {
  for (std::size_t i = 0; i < tuple.size(); ++i) {
    if (++tuple[i] < sizes[i]) return true;
    tuple[i] = 0;
  }
  return false;
}

/// The answers that are left when all the symmetries that can be found are broken, up to `most`.
std::size_t survivors(const Problem& problem, std::size_t most, std::size_t errors = 0) {
  Guard guard;
  CaDiCaL::Solver solver;
  solver.set("quiet", 1);
  sketch::Clauses clauses(
      problem.hoisted, guard,
      [&](std::span<const int> clause) {
        for (const int literal : clause) solver.add(literal);
        solver.add(0);
      },
      errors);
  for (const Example& example : problem.examples) clauses.add(example);
  sketch::Steps steps(problem.graph(), problem.examples, guard);
  sketch::SymmetryBreaker breaker(problem.graph(), problem.examples, steps, clauses, guard);
  while (breaker.advance(search::infinite)) {
  }
  solver.reserve(clauses.variables());
  std::size_t count = 0;
  for (; count < most && solver.solve() == 10; ++count) {
    std::vector<int> differs;
    for (std::size_t hole = 0; hole < problem.hoisted.hole_sizes.size(); ++hole) {
      for (std::size_t value = 0; value < problem.hoisted.hole_sizes[hole]; ++value) {
        const int literal = clauses.hole_literal(hole, value);
        if ((solver.val(std::abs(literal)) > 0) == (literal > 0)) differs.push_back(-literal);
      }
    }
    clauses.write(differs);
  }
  return count;
}

Verdict beam_alone(const Problem& problem) {
  Budget budget(by("auto"), 60);
  SketchResult result;
  Verdict verdict = Verdict::open;
  sketch::race({problem, budget, budget.memory(), result}, 1, [&](sketch::Verifier& verifier) {
    sketch::Steps steps(problem.graph(), problem.examples, {});
    sketch::Beam beam(verifier, steps, budget.memory());
    while (verdict == Verdict::open && verifier.worker().running()) verdict = beam.advance();
  });
  return verdict;
}

/// A model on all its inputs, with all that its programs can do.
class Family {
 public:
  Family(const std::string& model, const std::string& hypers)
      : sketch_(sketch_of(model, "[{}]", hypers)), problem_(sketch_, guard_) {
    std::vector<std::uint32_t> sizes;
    for (const sketch::Port& input : problem_.unrolled->inputs) sizes.push_back(input.size);
    problem_.examples.clear();
    search::Candidate inputs(sizes.size());
    do {
      problem_.examples.push_back(blank_example(*problem_.unrolled));
      std::ranges::copy(inputs, problem_.examples.back().inputs.begin());
    } while (next_tuple(inputs, sizes));

    sketch::Evaluator evaluator(problem_.graph());
    search::Candidate holes(problem_.graph().hole_sizes.size());
    do {
      Behaviour behaviour;
      for (const Example& example : problem_.examples) {
        const bool fails = evaluator.run(holes, example) > 0;
        for (const sketch::Content output : problem_.graph().outputs) {
          behaviour.push_back(fails ? sketch::no_value : evaluator[output.value]);
        }
      }
      ++programs_[behaviour];
    } while (next_tuple(holes, problem_.graph().hole_sizes));
  }

  /// The examples are those of a rare behaviour, as it is the first to be lost, or nearly so.
  void check(Random& random, int rounds, bool suits_the_beam) {
    std::vector<std::pair<std::size_t, Behaviour>> by_rarity;
    for (const auto& [behaviour, count] : programs_) {
      if (std::ranges::count(behaviour, sketch::no_value) == 0)
        by_rarity.emplace_back(count, behaviour);
    }
    if (by_rarity.empty()) return;
    std::ranges::sort(by_rarity);
    for (int round = 0; round < rounds; ++round) {
      Behaviour wanted = by_rarity[random.below(1 + random.below(by_rarity.size()))].second;
      while (random.chance(0.4)) wanted[random.below(wanted.size())] = random.below(2);
      const std::size_t fewest = demand(wanted);
      SCOPED_TRACE(fmt::format("{}\n{}", sketch_.model.text, fmt::join(wanted, "")));
      ASSERT_EQ(survivors(problem_, 1, fewest), 1);
      ASSERT_TRUE(fewest == 0 || survivors(problem_, 1, fewest - 1) == 0);
      const Verdict verdict = beam_alone(problem_);
      if (verdict == Verdict::retired && !suits_the_beam) continue;
      ASSERT_EQ(verdict, fewest == 0 ? Verdict::answer : Verdict::no_answer);
    }
  }

 private:
  using Behaviour = std::vector<sketch::Value>;

  /// Returns the fewest examples that a program gets wrong.
  std::size_t demand(const Behaviour& wanted) {
    const std::size_t width = problem_.graph().outputs.size();
    for (std::size_t i = 0; i < wanted.size(); ++i)
      problem_.examples[i / width].outputs[i % width] = wanted[i];
    std::size_t fewest = wanted.size();
    for (const auto& [behaviour, count] : programs_) {
      std::size_t wrong = 0;
      for (std::size_t i = 0; i < wanted.size(); i += width) {
        wrong += std::ranges::equal(std::span(wanted).subspan(i, width),
                                    std::span(behaviour).subspan(i, width))
                     ? 0
                     : 1;
      }
      fewest = std::min(fewest, wrong);
    }
    return fewest;
  }

  Guard guard_;
  Sketch sketch_;
  Problem problem_;
  std::map<Behaviour, std::size_t> programs_;
};

TEST(Symmetries, VerdictsEqualExhaustiveSearchOnMachines) {
  Random random(1);
  Family(model_of("circuit"), R"({"numWires": 3, "numGates": 2, "numOutputs": 2})")
      .check(random, 60, true);
  Family(model_of("circuit"), R"({"numWires": 2, "numGates": 3, "numOutputs": 2})")
      .check(random, 40, true);
  Family(model_of("sorter"), R"({"numWires": 4, "numComparators": 3})").check(random, 60, true);
  Family(std::string(layers), "").check(random, 30, true);
  for (const std::string_view outputs : {free_outputs, fixed_outputs}) {
    Family(fmt::format("{}{}", chain, outputs), R"({"n": 3, "g": 2})").check(random, 60, false);
    Family(fmt::format("{}{}", chain, outputs), R"({"n": 2, "g": 3})").check(random, 30, false);
  }
  Family(model_of("automaton"), R"({"numStates": 3, "wordLength": 3})").check(random, 40, false);
  Family(model_of("turing"),
         R"({"numTapeSymbols": 1, "numHeadStates": 4, "tapeLength": 2, "numTimesteps": 4})")
      .check(random, 5, false);
  for (int model = 0; model < 40; ++model) Family(random_steps(random), "").check(random, 4, false);
}

TEST(Symmetries, VerdictsEqualExhaustiveSearchOnRandomSketches) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const auto [sketch, expected] = random_sketch(seed);
    SCOPED_TRACE(sketch.model.text + sketch.data->text);
    Guard guard;
    const Problem problem(sketch, guard);
    ASSERT_EQ(survivors(problem, 1), expected.empty() ? 0 : 1);
  }
}

/// All answers, and those that are left.
std::pair<std::size_t, std::size_t> counts(const Sketch& sketch) {
  Guard guard;
  return {answers(sketch).size(), survivors(Problem(sketch, guard), 1000)};
}

/// The truth table of a function from the number whose bits are the inputs to that of the outputs.
std::string truth_table(const std::string& input, std::size_t inputs, const std::string& output,
                        std::size_t outputs, const std::function<unsigned(unsigned)>& function) {
  const auto bits = [](unsigned number, std::size_t count) {
    Values list;
    while (list.size() < count) list.push_back(number >> list.size() & 1);
    return list;
  };
  Json table = Json::array();
  for (unsigned x = 0; x < 1U << inputs; ++x) {
    table.push_back({{input, bits(x, inputs)}, {output, bits(function(x), outputs)}});
  }
  return table.dump();
}

TEST(Symmetries, LeaveOneNumberingOfStates) {
  Json words = Json::array();
  for (std::size_t length = 0; length <= 7; ++length) {
    for (unsigned letters = 0; letters < 1U << length; ++letters) {
      Values word(7, 2);
      for (std::size_t i = 0; i < length; ++i) word[i] = letters >> i & 1;
      words.push_back(
          {{"word", word}, {"accepted", (length + std::popcount(letters)) % 5 == 0 ? 1 : 0}});
    }
  }
  EXPECT_EQ(counts(sketch_of(model_of("automaton"), words.dump(),
                             R"({"numStates": 5, "wordLength": 7})")),
            std::pair(24UL, 1UL));
}

TEST(Symmetries, LeaveOneOrderOfOperandsAndOfIndependentSteps) {
  const auto xors = [](unsigned x) { return (x ^ x >> 2) & 3; };
  EXPECT_EQ(
      counts(sketch_of(model_of("circuit"), truth_table("initial_wires", 4, "final_wires", 2, xors),
                       R"({"numWires": 4, "numGates": 2, "numOutputs": 2})")),
      std::pair(8UL, 1UL));
  // Here the outputs have to follow the gates as those change places.
  EXPECT_EQ(counts(sketch_of(fmt::format("{}{}", chain, free_outputs),
                             truth_table("x", 4, "y", 2, xors), R"({"n": 4, "g": 2})")),
            std::pair(8UL, 1UL));
}

TEST(Symmetries, AreFoundAmongRegistersAndBlocks) {
  Sketch sketch = example("blocks-dereference");
  sketch.hyper_values = {{"numBlocks", 4}, {"numRegisters", 3}, {"numTimesteps", 5}};
  Guard guard;
  const Problem problem(sketch, guard);
  const auto found = find_automorphisms(problem.graph(), problem.examples, guard);
  EXPECT_EQ(found.size(), 2 + 2);

  Random random(1);
  sketch::Evaluator evaluator(problem.graph());
  for (int round = 0; round < 200; ++round) {
    search::Candidate holes;
    for (const std::uint32_t size : problem.graph().hole_sizes) holes.push_back(random.below(size));
    search::Candidate renamed = holes;
    for (const auto& [source, target, values] : random.pick(found))
      renamed[target] = values[holes[source]];
    const Example& one = random.pick(problem.examples);
    ASSERT_EQ(evaluator.run(holes, one), evaluator.run(renamed, one));
  }
}

TEST(Symmetries, ShortenAProof) {
  Sketch sketch = example("circuit-majority");
  sketch.batch = "three-gates";
  const SketchResult broken = solve(sketch, by("sat"));
  ASSERT_EQ(broken.outcome.status, Status::impossible);
  const Options plain =
      by("sat").set("sat.symmetry", false).set("evaluations", 3 * broken.outcome.evaluations);
  EXPECT_EQ(solve(sketch, plain).outcome.status, Status::limit);
}

TEST(Beam, FindsAndProvesTheLeastSorter) {
  const auto sorted = [](unsigned x) { return 127U & 127U << (7 - std::popcount(x)); };
  Guard guard;
  const Sketch seven =
      sketch_of(model_of("sorter"), truth_table("unsorted", 7, "in_order", 7, sorted),
                R"({"numWires": 7, "numComparators": 16})");
  EXPECT_EQ(beam_alone(Problem(seven, guard)), Verdict::answer);
  Sketch five = example("sorter-five");
  five.hyper_values["numComparators"] = 8;
  EXPECT_EQ(beam_alone(Problem(five, guard)), Verdict::no_answer);
}

}  // namespace
}  // namespace ostend::test
