#include <cstdio>
#include <filesystem>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>

#include "core/json.hpp"
#include "random_sketch.hpp"
#include "sketch/graph/runs.hpp"
#include "sketch/problem.hpp"

namespace ostend::test {
namespace {

using ::testing::HasSubstr;

/// The verdict of an outside solver, on the first line of its output.
std::string verdict_of(const std::string& command, const std::string& formula) {
  const std::string path = ::testing::TempDir() + "ostend-formula-" + std::to_string(getpid());
  std::ofstream(path) << formula;
  FILE* output = popen((command + " " + path).c_str(), "r");
  std::string line(200, '\0');
  const bool answered = std::fgets(line.data(), line.size(), output) != nullptr;
  pclose(output);
  std::filesystem::remove(path);
  return answered ? line.substr(0, line.find('\n')) : "no answer from " + command;
}

search::Candidate random_holes(const sketch::Graph& graph, Random& random) {
  search::Candidate holes;
  for (const std::uint32_t size : graph.hole_sizes) holes.push_back(random.below(size));
  return holes;
}

std::size_t unmet(const sketch::Graph& graph, const search::Candidate& holes,
                  const std::vector<sketch::Example>& examples) {
  sketch::Evaluator evaluator(graph);
  std::size_t sum = 0;
  for (const auto& example : examples) sum += evaluator.run(holes, example);
  return sum;
}

constexpr std::array tasks{
    "cipher",         "parity",        "turing-increment", "circuit-majority", "blocks-dereference",
    "assembly-clear", "lists-maximum", "sorter-five"};

TEST(BackEnds, SatListsWhatExhaustiveSearchFinds) {
  std::size_t solvable = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const auto [sketch, expected] = random_sketch(seed);
    ASSERT_EQ(answers(sketch), expected) << sketch.model.text << sketch.data->text;
    solvable += expected.empty() ? 0 : 1;
  }
  EXPECT_GT(solvable, 150);
  EXPECT_LT(solvable, 550);
}

TEST(BackEnds, AllAgreeWithExhaustiveSearch) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const auto [sketch, expected] = random_sketch(seed);
    for (const std::string_view search : sketch_searches()) {
      SCOPED_TRACE(std::string(search) + "\n" + sketch.model.text + sketch.data->text);
      Options options = by(search).set("threads", 1 + seed % 2).set("gradient.steps", 150);
      options.set("evaluations", expected.empty() ? 3000 : 1e7).set("sat.lazy", seed % 3 > 0);
      const SketchResult result = solve(sketch, options);
      if (expected.empty()) {
        const bool proves = search == "sat" || search == "auto";
        ASSERT_EQ(result.outcome.status, proves ? Status::impossible : Status::limit);
      } else {
        ASSERT_EQ(result.outcome.status, Status::solved);
        ASSERT_TRUE(expected.contains(values_of(result.programs[0])));
      }
    }
  }
}

/// An instance with random Inputs for the example's model.
Json random_inputs(std::string_view task, Random& random) {
  const auto cells = [&](std::size_t count, std::size_t size) {
    Json list = Json::array();
    while (list.size() < count) list.push_back(random.below(size));
    return list;
  };
  if (task == "cipher") return {{"word", cells(3, 26)}};
  if (task == "parity") return {{"first", random.below(2)}};
  if (task == "circuit") return {{"initial_wires", cells(4, 2)}};
  return {{"initial_tape", cells(5, 3)}};
}

TEST(BackEnds, ARandomProgramIsFoundFromItsExamplesAndSurvivesSaving) {
  const std::string hypers = R"({"k": 12, "numWires": 4, "numGates": 3, "numOutputs": 4,
      "numTapeSymbols": 3, "numHeadStates": 3, "tapeLength": 5, "numTimesteps": 5})";
  Random random(4);
  for (const std::string task : {"cipher", "parity", "circuit", "turing"}) {
    const std::string model =
        SketchFile::read(OSTEND_ROOT "/examples/sketches/" + task + ".py").text;
    for (int seed = 0; seed < 10; ++seed) {
      Json instances = Json::array();
      while (instances.size() < 6) instances.push_back(random_inputs(task, random));
      // With no Output to meet, the answer is the solver's first guess.
      const Sketch open = sketch_of(model, instances.dump(), hypers);
      const SketchProgram hidden = solve(open, by("sat").set("seed", seed)).programs.at(0);
      auto instance = instances.begin();
      for (const SketchRun& run : hidden.run(*open.data)) {
        for (const SketchCell& cell : run.outputs) (*instance)[cell.name] = cell.value.value();
        ++instance;
      }

      const Sketch sketch = sketch_of(model, instances.dump(), hypers);
      const SketchResult result = solve(sketch, by("auto").set("seed", 100 + seed));
      ASSERT_EQ(result.outcome.status, Status::solved) << hidden.text();
      for (const SketchRun& run :
           SketchProgram::load(result.programs[0].save()).run(*sketch.data)) {
        EXPECT_EQ(run.correct, true) << hidden.text();
      }
    }
  }
}

TEST(BackEnds, OutsideSolversAgreeWithExhaustiveSearch) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const auto [sketch, expected] = random_sketch(seed);
    EXPECT_EQ(verdict_of("cadical -q", emit(sketch, SketchFormat::dimacs).text),
              expected.empty() ? "s UNSATISFIABLE" : "s SATISFIABLE");
    EXPECT_EQ(verdict_of("z3 -smt2", emit(sketch, SketchFormat::smtlib).text),
              expected.empty() ? "unsat" : "sat");
  }
}

TEST(BackEnds, SolveTheExamples) {
  for (const char* task : tasks) {
    const SketchResult result = solve(example(task), by("auto"));
    ASSERT_EQ(result.outcome.status, Status::solved) << task;
    std::vector<std::string> warnings;
    EXPECT_NE(result.programs[0].text(&warnings), tabulate(result.programs[0].params())) << task;
    EXPECT_THAT(warnings, ::testing::IsEmpty());
    for (const SketchRun& run : result.programs[0].run(*example(task).data)) {
      EXPECT_TRUE(run.batch != "train" || run.correct == true) << task;
    }
  }
}

TEST(BackEnds, ProveThatMajorityNeedsFourGates) {
  Sketch sketch = example("circuit-majority");
  sketch.batch = "three-gates";
  EXPECT_EQ(solve(sketch, by("auto")).outcome.status, Status::impossible);
  EXPECT_EQ(solve(sketch, by("sat").set("evaluations", 10)).outcome.status, Status::limit);
  EXPECT_EQ(verdict_of("cadical -q", emit(sketch, SketchFormat::dimacs).text), "s UNSATISFIABLE");
}

TEST(BackEnds, PropagationAloneSolvesTheParityRing) {
  Random random(3);
  Values bits(5000);
  for (std::size_t& bit : bits) bit = random.below(2);
  const SketchResult result = solve(parity(bits), by("sat"));
  EXPECT_EQ(values_of(result.programs[0]), Values(bits.begin() + 1, bits.end()));
  EXPECT_EQ(result.conflicts, 0);
  // With decisions forbidden, CaDiCaL still gets there.
  EXPECT_EQ(verdict_of("cadical -q -d 1 --lucky=0", emit(parity(bits), SketchFormat::dimacs).text),
            "s SATISFIABLE");
}

TEST(BackEnds, LocalSearchesTakeInExamplesAsTheyFail) {
  std::string data = "[";
  for (int i = 0; i < 100; ++i) data += R"({"x": 0, "y": 0}, )";
  const Sketch sketch =
      sketch_of("p = Param(40)[2]\nx = Input(2)\ny = Output(40)\nwith x as v: y.set_to(p[v])",
                data + R"({"x": 1, "y": 33}])");
  for (const char* search : {"chains", "metropolis", "vlns", "genetic"}) {
    EXPECT_EQ(values_of(solve(sketch, by(search)).programs[0]), (Values{0, 33})) << search;
  }
}

TEST(BackEnds, ASeedReplaysOnSeveralThreads) {
  const Sketch sketch = example("circuit-majority");
  for (const std::string_view search : sketch_searches()) {
    const auto run = [&] {
      const SketchResult result =
          solve(sketch, by(search).set("threads", 3).set("seed", 5).set("evaluations", 3e5));
      return std::pair(values_of(result.programs[0]), result.outcome.evaluations);
    };
    auto beside = std::async(std::launch::async, run);
    EXPECT_EQ(run(), beside.get()) << search;
  }
}

TEST(BackEnds, AnswersThatDifferWhereItMattersComeFirst) {
  const Sketch sketch =
      sketch_of("unread = Param(9)[3]\np = Param(3)\ny = Output(2)\nwith p as v: y.set_to(v % 2)",
                R"({"y": 0})");
  const SketchResult result = solve(sketch, by("chains"), {.solutions = 2});
  ASSERT_EQ(result.programs.size(), 2);
  EXPECT_EQ(values_of(result.programs[0])[3] + values_of(result.programs[1])[3], 2);
  EXPECT_FALSE(result.no_other_answers);
}

TEST(Limits, StopEveryBackEndWithItsBestSoFar) {
  const std::atomic<bool> raised = true;
  Sketch sketch = example("circuit-majority");
  sketch.batch = "three-gates";
  for (const std::string_view search : sketch_searches()) {
    const SketchResult cut = solve(sketch, by(search).set("evaluations", 20));
    EXPECT_EQ(cut.outcome.stop, Stop::evaluations) << search;
    EXPECT_LE(cut.outcome.evaluations, 20);
    EXPECT_EQ(cut.scores.at(0).score.total, 8);
    Options options = by(search);
    options.interrupt = &raised;
    EXPECT_EQ(solve(sketch, options).outcome.status, Status::interrupted) << search;
  }
}

TEST(Limits, HoldWhileTheModelIsUnrolled) {
  const Sketch large = parity(Values(50'000));
  EXPECT_EQ(solve(large, by("sat").set("memory", "16MiB")).outcome.stop, Stop::memory);
  EXPECT_EQ(solve(large, by("sat").set("time", 0.0)).outcome.stop, Stop::time);
  EXPECT_THROW(emit(large, SketchFormat::smtlib, Options().set("memory", "16MiB")), Error);
}

TEST(Graphs, HoistingKeepsEveryRun) {
  Random random(2);
  for (const char* task : tasks) {
    const Sketch sketch = example(task);
    Guard guard;
    const sketch::Problem problem(sketch, guard);
    sketch::Evaluator plain(problem.graph());
    sketch::Evaluator hoisted(problem.hoisted);
    for (int round = 0; round < 200; ++round) {
      const auto holes = random_holes(problem.graph(), random);
      const auto& one = random.pick(problem.examples);
      ASSERT_EQ(plain.run(holes, one), hoisted.run(holes, one)) << task;
      for (std::size_t i = 0; i < problem.hoisted.outputs.size(); ++i) {
        ASSERT_EQ(plain[problem.graph().outputs[i].value],
                  hoisted[problem.hoisted.outputs[i].value]);
      }
    }
  }
}

TEST(Graphs, HoistingLeavesOneMachineForAllBlocks) {
  Sketch sketch = example("blocks-dereference");
  sketch.hypers->text = R"({"numBlocks": 9, "numRegisters": 2, "numTimesteps": 12, "maxInt": 6})";
  Guard guard;
  const sketch::Problem problem(sketch, guard);
  EXPECT_LT(4 * problem.hoisted.nodes.size(), problem.graph().nodes.size());
}

TEST(Graphs, IncrementalRunsEqualPlainOnes) {
  Random random(4);
  for (const char* task : tasks) {
    const Sketch sketch = example(task);
    Guard guard;
    const sketch::Problem problem(sketch, guard);
    sketch::Runs runs(problem.hoisted, problem.examples, guard);
    search::Candidate kept = runs.holes();
    for (int round = 0; round < 500; ++round) {
      const std::uint32_t hole = random.below(kept.size());
      if (runs.reads(hole)) runs.set(hole, random.below(problem.hoisted.hole_sizes[hole]));
      if (random.chance(0.7)) {
        ASSERT_EQ(runs.cost(), unmet(problem.graph(), runs.holes(), problem.examples)) << task;
      }
      if (random.chance(0.3)) {
        runs.keep();
        kept = runs.holes();
      } else if (random.chance(0.5)) {
        runs.undo();
        ASSERT_EQ(runs.holes(), kept);
      }
    }
  }
}

TEST(Programs, SurviveSavingAndRunAtOtherSizes) {
  const Sketch sketch = example("turing-increment");
  const SketchProgram solved = solve(sketch, by("sat")).programs[0];
  const SketchProgram loaded = SketchProgram::load(solved.save());
  EXPECT_EQ(loaded.text(), solved.text());
  const std::vector<SketchRun> runs = loaded.run(*sketch.data);
  EXPECT_EQ(runs.front().outputs.size(), 6);
  EXPECT_EQ(runs.back().outputs.size(), 10);
  EXPECT_EQ(tabulate(loaded.run({R"({"initial_tape": [1, 1, 0, 2, 2]})", "new"})[0].outputs),
            "final_tape      = 0 0 1 2 2\nfinal_is_halted = 1\n");

  std::string damaged = solved.save();
  damaged.insert(damaged.find_first_of("0123456789", damaged.rfind("params")), "7");
  EXPECT_THAT([&] { SketchProgram::load(damaged); },
              ::testing::ThrowsMessage<Error>(HasSubstr("write_0_0 cannot be")));
}

TEST(Programs, ArePrintedInTheShapesOfTheirArrays) {
  const Sketch sketch = sketch_of(
      "one = Param(1)\ncube = Param(20)[2, 1, 2]\nfor i in range(4): cube[i / 2, 0, i % "
      "2].set_to(4 * i)");
  EXPECT_EQ(solve(sketch).programs[0].text(),
            "one = 0\n\ncube[0] | 0 1\n      0 | 0 4\n\ncube[1] |  0  1\n      0 |  8 12\n");
}

}  // namespace
}  // namespace ostend::test
