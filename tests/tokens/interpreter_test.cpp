#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <map>

#include "drawing.hpp"
#include "tokens/domains/plain_string.hpp"
#include "tokens/simplify.hpp"

namespace ostend::tokens {
namespace {

constexpr std::array<std::size_t, 1> first_example{0};

Replay run_on(std::string_view program, const std::string& input) {
  return string_task({{input, ""}})->replay(Program::parse(program, vocabulary_of("string")), 0);
}

TEST(Strings, FollowTheRulesAtTheirEnds) {
  EXPECT_EQ(run_on("[LoopWhile(IsLowercase [MoveRight]), Drop]", "amelia!").result, "amelia");
  EXPECT_EQ(run_on("[MoveRight, MoveRight, Drop, MakeUppercase]", "abc").result, "aB");
  EXPECT_EQ(run_on("[MoveLeft]", "abc").failure, "MoveLeft cannot be done");
  EXPECT_EQ(run_on("[LoopWhile(IsLetter [Drop])]", "abc").failure, "IsLetter cannot be asked");
  EXPECT_EQ(run_on("[If(NotAtEnd [] [])]", "").failure, "AtEnd cannot be asked");
  EXPECT_EQ(run_on("[LoopWhile(IsLetter [MoveRight, MoveLeft])]", "abc").failure,
            "a loop would never end");
}

TEST(Strings, ChangeCaseInFull) {
  const std::string_view upper = "[LoopWhile(NotAtEnd [MakeUppercase, MoveRight]), MakeUppercase]";
  EXPECT_EQ(run_on(upper, "straße ὀδυσσεύς").result, "STRASSE ὈΔΥΣΣΕΎΣ");
  EXPECT_EQ(run_on("[MakeUppercase, MoveRight, Drop]", "ßab").result, "SSb");
  EXPECT_EQ(run_on("[MakeUppercase, Drop]", "ßab").result, "ab");
}

/// A goal that can be made from the input.
std::u32string goal_within(const std::u32string& input, Random& random) {
  std::u32string goal;
  const double keep = random.uniform();
  for (const char32_t code : input) {
    const std::u32string own{code};
    if (!random.chance(keep)) continue;
    goal += random.chance(0.8) ? own : random.chance(0.5) ? cell::upper(own) : cell::lower(own);
  }
  return goal;
}

TEST(FastInterpreter, EqualsThePlainOneOnStrings) {
  Random random(1);
  int ran = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const std::size_t longest = trial % 100 == 0 ? 1200 : trial % 5 == 0 ? 200 : 20;
    const std::u32string input = drawing::text(random, random.below(longest), trial % 7 == 1);
    const std::u32string goal = goal_within(input, random);
    const auto task = string_task({{to_utf8(input), to_utf8(goal)}});
    ASSERT_EQ(task->obstacle(0), "");
    const bool packed = PlainString{{0, input}, goal}.regular_reach() == goal.size();
    const std::array machines{task->machine(first_example, 0), task->machine(first_example, 1)};
    for (int count = 0; count < (longest > 20 ? 4 : 30); ++count) {
      const Program program = drawing::program("string", random);
      const Replay replay = task->replay(program, 0);
      ran += replay.failure.empty() ? 1 : 0;
      // A character that has become several is one cell to the cost, which its text cannot show.
      const bool respelled = !std::ranges::all_of(input, cell::is_regular);
      const PlainString after{{0, from_utf8(replay.result)}, goal};
      for (std::size_t cost = respelled ? 1 : 0; cost < machines.size(); ++cost) {
        const double fast = cost_of(program.code(), *machines.at(cost));
        // The packed form declines to change such characters where the goal does not need it.
        if (respelled && fast == search::infinite && packed) continue;
        ASSERT_EQ(fast, replay.failure.empty() ? after.cost(after.start, cost) : search::infinite)
            << program.notation() << " on " << to_utf8(input) << " for " << to_utf8(goal);
      }
    }
  }
  EXPECT_GT(ran, 10'000);
}

TEST(FastInterpreter, EqualsThePlainOneOnGrids) {
  Random random(2);
  int ran = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    const bool robot = trial % 2 == 0;
    const std::string input =
        robot ? drawing::robot(random, random.between(1, 6))
              : drawing::picture(random, random.between(1, 16), random.between(1, 12), 0.3);
    const Program program = drawing::program(robot ? "robot" : "pixel", random);
    const Replay replay = parse_facts(input)->replay(program, 0);
    const bool fails = !replay.failure.empty();
    const auto task = parse_facts(drawing::fact(input, fails ? input : replay.result));
    ASSERT_EQ(cost_of(program.code(), *task->machine(first_example, 1)),
              fails ? search::infinite : 0)
        << program.notation() << " on " << input;
    ran += fails ? 0 : 1;
  }
  EXPECT_GT(ran, 2000);
}

/// Every state that the actions can reach, with its cost and the states that they lead to.
struct StateSpace {
  std::vector<double> costs;
  std::vector<std::vector<std::size_t>> next;

  explicit StateSpace(const Task& task) {
    const auto machine = task.machine(first_example, 0);
    std::deque states(1, std::vector<detail::Word>(machine->words()));
    machine->start(states[0].data());
    std::map<std::vector<detail::Word>, std::size_t> numbers{{states[0], 0}};
    for (std::size_t at = 0; at < states.size(); ++at) {
      costs.push_back(machine->cost(states[at].data(), search::infinite));
      next.emplace_back();
      for (std::size_t word = 0; word < task.vocabulary->actions.size(); ++word) {
        const Token action{.word = static_cast<std::uint16_t>(word)};
        std::vector<detail::Word> to = states[at];
        if (!task.offers(word) || !machine->run({&action, 1}, to.data(), to.data())) continue;
        if (numbers.try_emplace(to, states.size()).second) states.push_back(to);
        next.back().push_back(numbers[to]);
      }
    }
  }

  double least_next(std::size_t at) const {
    double least = search::infinite;
    for (const std::size_t other : next[at]) least = std::min(least, costs[other]);
    return least;
  }
};

TEST(Costs, StagedIsTheNumberOfActionsLeft) {
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    std::string goal = drawing::robot(random, 3);
    if (trial % 2 == 1) goal[2 + 2 * random.below(5)] = '_';
    const StateSpace space(*parse_facts(drawing::fact(drawing::robot(random, 3), goal)));
    for (std::size_t at = 0; at < space.costs.size(); ++at) {
      if (space.costs[at] > 0) {
        ASSERT_EQ(space.costs[at], 1 + space.least_next(at)) << goal;
      }
    }
  }
}

TEST(Costs, GuidedHasNoLocalMinimum) {
  Random random(4);
  for (int trial = 0; trial < 20; ++trial) {
    const std::string input = drawing::picture(random, 4, 2, trial % 2 == 0 ? 0 : 0.3);
    const StateSpace space(*parse_facts(drawing::fact(input, drawing::picture(random, 4, 2, 0.5))));
    for (std::size_t at = 0; at < space.costs.size(); ++at) {
      if (space.costs[at] > 0 && std::isfinite(space.costs[at])) {
        ASSERT_LT(space.least_next(at), space.costs[at]);
      }
    }
  }
}

TEST(Notation, PrintingThenParsingIsIdentity) {
  Random random(5);
  for (int trial = 0; trial < 1000; ++trial) {
    const char* domain = std::array{"robot", "pixel", "string"}.at(trial % 3);
    const Program program = drawing::program(domain, random, 5, 4);
    EXPECT_TRUE(std::ranges::equal(Program::parse(program.notation(), vocabulary_of(domain)).code(),
                                   program.code()));
    EXPECT_EQ(Program::load(program.save()).notation(), program.notation());
  }
}

TEST(Notation, AFileOfFormatVersion1Opens) {
  const char* saved = R"({"format": "ostend-program", "version": 1, "kind": "tokens",
      "domain": "string", "program": "[If(IsNotLetter [Drop] [])]"})";
  EXPECT_EQ(string_task({{"#a", "a"}})->replay(Program::load(saved), 0).result, "a");
}

}  // namespace
}  // namespace ostend::tokens
