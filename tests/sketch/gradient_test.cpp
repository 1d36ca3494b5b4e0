#include <cmath>
#include <numbers>
#include <regex>

#include "random_sketch.hpp"
#include "sketch/gradient/marginals.hpp"
#include "sketch/problem.hpp"

namespace ostend::test {
namespace {

using sketch::Lanes;
using sketch::Tape;

struct Relaxed {
  explicit Relaxed(Sketch given) : source(std::move(given)) {}

  Sketch source;
  Guard guard;
  sketch::Problem problem{source, guard};
  Tape tape = sketch::marginal_tape(problem.graph(), problem.examples, guard);
  sketch::Marginals marginals{tape, guard};

  void set_chances(std::size_t hole, const std::vector<double>& chances) {
    for (std::size_t value = 0; value < chances.size(); ++value) {
      marginals.logits[tape.hole_starts[hole] + value] = std::log(chances[value] + 1e-20);
    }
  }

  double objective(std::size_t lane, double entropy_weight) const {
    double sum = marginals.loss(lane);
    for (Tape::Slot slot = tape.hole_starts[0]; slot < tape.first_step(); ++slot) {
      const double chance = marginals.chance(slot, lane);
      sum += entropy_weight * chance * std::log(chance);
    }
    return sum;
  }
};

Values random_bits(std::size_t count) {
  Random random(count);
  Values bits(count);
  for (std::size_t& bit : bits) bit = random.below(2);
  return bits;
}

double percent_solved(const Values& bits, Options options, double restarts) {
  const Score score = *solve(parity(bits), options.set("gradient.restarts", restarts)).restarts;
  EXPECT_EQ(score.total, restarts);
  return 100.0 * score.correct / score.total;
}

Options preset(std::string_view name) { return by("gradient").set("gradient.preset", name); }

void expect_finite_differences(const Sketch& sketch, Random& random) {
  constexpr float nudge = 0.02F;
  constexpr float entropy_weight = 0.3F;
  Relaxed relaxed(sketch);
  auto& marginals = relaxed.marginals;
  for (Lanes& logit : marginals.logits) logit = static_cast<float>(random.normal());
  for (Tape::Slot slot = relaxed.tape.hole_starts[0]; slot < relaxed.tape.first_step(); ++slot) {
    const Lanes before = marginals.logits[slot];
    marginals.logits[slot].of[1] += nudge;
    marginals.logits[slot].of[2] -= nudge;
    marginals.forward();
    const float slope = marginals.backward(entropy_weight)[slot].of[0];
    const double rise = relaxed.objective(1, entropy_weight) - relaxed.objective(2, entropy_weight);
    ASSERT_NEAR(slope, rise / (2 * nudge), 1e-3) << sketch.model.text;
    marginals.logits[slot] = before;
  }
}

TEST(Gradient, EqualsFiniteDifferences) {
  Random random(1);
  for (const char* task :
       {"parity", "turing-increment", "circuit-majority", "blocks-dereference"}) {
    expect_finite_differences(example(task), random);
  }
  expect_finite_differences(parity(random_bits(9)), random);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto [sketch, answers] = random_sketch(seed);
    if (!answers.empty()) expect_finite_differences(sketch, random);
  }
}

TEST(Gradient, MarginalsTreatCellsAsIndependentAndRenormalise) {
  Relaxed relaxed(sketch_of(R"(
p = Param(2)
y = Output(2)[3]
@Runtime([2, 2], 2)
def Xor(a, b): return a ^ b
@Runtime([2, 2], 2)
def Sum(a, b): return a + b
y[0].set_to(Xor(p, p))
y[1].set_to(Sum(p, p))
if p == 0: y[2].set_to(p)
else: y[2].set_to(1))",
                            R"({"y": [0, 0, 0]})"));
  relaxed.set_chances(0, {0.75, 0.25});
  relaxed.marginals.forward();
  const double fits = 1 - 0.25 * 0.25;
  const double chance = (0.75 * 0.75 + 0.25 * 0.25) * (0.75 * 0.75 / fits) * (0.75 * 0.75) * fits;
  EXPECT_NEAR(relaxed.marginals.loss(0), -std::log(chance), 1e-5);
}

/// Fix every other bit at will. Each bit between two sides with them, or is at 50% if they differ.
TEST(Gradient, IsZeroAtEachOfThePostsLocalOptima) {
  constexpr std::size_t k = 12;
  Relaxed relaxed(parity(Values(k)));
  for (unsigned wrong = 2; wrong < 1U << k / 2; wrong += 2) {
    const auto fixed = [&](std::size_t i) { return 1.0 - (wrong >> (i % k / 2) & 1); };
    std::size_t halves = 0;
    for (std::size_t i = 1; i < k; ++i) {
      const double zero = i % 2 == 0 ? fixed(i) : (fixed(i - 1) + fixed(i + 1)) / 2;
      halves += zero == 0.5 ? 1 : 0;
      relaxed.set_chances(i - 1, {zero, 1 - zero});
    }
    relaxed.marginals.forward();

    EXPECT_GE(halves, 2);
    EXPECT_NEAR(relaxed.marginals.loss(0), 2 * halves * std::numbers::ln2, 1e-4);
    for (const Lanes& slope : relaxed.marginals.backward(0.0F)) EXPECT_NEAR(slope.of[0], 0, 1e-6);
  }
}

TEST(Gradient, PlainFailsMoreAsTheRingGrows) {
  for (const auto& [k, percent] :
       std::map<int, double>{{4, 100}, {8, 50}, {16, 13}, {32, 1.5}, {64, 0}}) {
    EXPECT_NEAR(percent_solved(Values(k), preset("plain"), 800), percent, 1 + percent / 6) << k;
    EXPECT_NEAR(percent_solved(random_bits(k), preset("plain"), 800), percent, 1 + percent / 4)
        << k;
  }
  EXPECT_GT(percent_solved(Values(16), preset("terpret"), 400), 22);
}

TEST(Gradient, PlainEndsWithRunsOfWrongBitsBetweenHalves) {
  const SketchResult result =
      solve(parity(Values(16)), preset("plain").set("gradient.restarts", 50), {.trace = true});
  ASSERT_EQ(result.trace.size(), 50);
  std::size_t as_in_the_post = 0;
  for (const Restart& restart : result.trace) {
    std::string row;
    for (const auto& chances : restart.marginals) {
      row += chances[0] > 0.95                   ? '+'
             : chances[0] < 0.05                 ? '-'
             : std::abs(chances[0] - 0.5) < 0.05 ? '~'
                                                 : '?';
    }
    if (restart.solved) continue;
    EXPECT_GT(restart.loss, 1);
    as_in_the_post += std::regex_match(row, std::regex(R"((\+*~-+~)+\+*)")) ? 1 : 0;
  }
  EXPECT_GE(as_in_the_post, 0.9 * (50 - result.restarts->correct));
}

TEST(Gradient, TheDefaultSolvesLargeRings) {
  EXPECT_GE(percent_solved(random_bits(128), by("gradient").set("gradient.start", "dirichlet"), 48),
            95);
  // Only the last heat solves this one, and only if it melts the ring completely.
  EXPECT_GE(percent_solved(random_bits(512), by("gradient").set("gradient.start", "dirichlet"), 16),
            90);
  const Values bits = random_bits(1024);
  EXPECT_EQ(values_of(solve(parity(bits), by("gradient")).programs[0]),
            Values(bits.begin() + 1, bits.end()));
}

TEST(Gradient, EachOptimiserAndStartSolvesASmallMachine) {
  for (const char* optimiser : {"adam", "rmsprop", "sgd"}) {
    for (const double concentration : {0.3, 4.0}) {
      Options options = by("gradient").set("gradient.optimiser", optimiser).set("evaluations", 1e6);
      options.set("gradient.concentration", concentration).set("gradient.start", "dirichlet");
      EXPECT_EQ(solve(example("turing-increment"), options).outcome.status, Status::solved);
    }
  }
}

/// Where the first restart on a small machine is after a few steps.
std::vector<std::vector<float>> early_marginals(Options options) {
  options.set("gradient.restarts", 1).set("gradient.steps", 20);
  Sketch sketch = example("circuit-majority");
  sketch.hyper_values = {{"numGates", 2}};
  sketch.model.text += "bit = Param(2)\nbit.observe_value(1)\n";
  return solve(sketch, options, {.trace = true}).trace.at(0).marginals;
}

TEST(Gradient, FusedStepsEqualSeparateOnes) {
  for (const char* optimiser : {"adam", "rmsprop", "sgd"}) {
    Options options =
        preset("plain").set("gradient.optimiser", optimiser).set("gradient.entropy", 0.2);
    const auto fused = early_marginals(options);
    // A norm that is never reached still needs the whole gradient first.
    const auto separate = early_marginals(options.set("gradient.clip", 1e6));
    for (std::size_t hole = 0; hole < fused.size(); ++hole) {
      EXPECT_THAT(fused[hole], ::testing::Pointwise(::testing::FloatNear(5e-3F), separate[hole]))
          << optimiser;
    }
  }
}

TEST(Gradient, TheTerpretPresetUsesRmsprop) {
  const auto with = [](const char* optimiser) {
    return early_marginals(preset("terpret").set("gradient.optimiser", optimiser));
  };
  EXPECT_EQ(early_marginals(preset("terpret")), with("rmsprop"));
  EXPECT_NE(early_marginals(preset("terpret")), with("adam"));
}

TEST(Gradient, RestartsDoNotDependOnTheThreads) {
  EXPECT_EQ(percent_solved(Values(8), preset("plain"), 100),
            percent_solved(Values(8), preset("plain").set("threads", 3), 100));
}

}  // namespace
}  // namespace ostend::test
