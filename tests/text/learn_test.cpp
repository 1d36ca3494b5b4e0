#include <fmt/core.h>
#include <gmock/gmock.h>

#include <atomic>
#include <future>

#include "core/random.hpp"
#include "ostend/error.hpp"
#include "search/search.hpp"
#include "tasks.hpp"

namespace ostend::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const std::vector<Strings> names{
    {"Ada Lovelace", "A. Lovelace"}, {"Alan Mathison Turing", "A. Turing"},
    {"Grace Hopper", "G. Hopper"},   {"Edsger Dijkstra", "E. Dijkstra"},
    {"Barbara Liskov", "B. Liskov"}, {"Kurt Gödel", "K. Gödel"}};
constexpr std::string_view initial_and_surname = R"(x.left(1) + ". " + x.take(last word))";

TextTask first_names(std::size_t count) { return task_of({names.begin(), names.begin() + count}); }

std::string word(Random& random) {
  std::string drawn(1, static_cast<char>('A' + random.below(26)));
  for (std::size_t count = random.between(3, 8); count > 0; --count) {
    drawn += static_cast<char>('a' + random.below(26));
  }
  return drawn;
}

TextTask many_names(std::size_t count) {
  Random random(1);
  TextTask task{{"x"}};
  while (task.examples.size() < count) {
    const std::string first = word(random);
    const std::string last = word(random);
    task.examples.push_back(
        {{fmt::format("{} {}", first, last)}, fmt::format("{}. {}", first[0], last)});
  }
  return task;
}

TEST(Learning, FindsTheRuleThatAPersonWouldWrite) {
  const LearnedRule learned = learn_rule(first_names(2));
  EXPECT_EQ(learned.outcome.status, Status::solved);
  EXPECT_EQ(learned.rule->notation(), initial_and_surname);
  EXPECT_GT(learned.cost, 0);
  EXPECT_TRUE(learned.disagreements.empty());
}

TEST(Learning, WorksWithEverySearch) {
  for (const std::string_view search : search::search_names()) {
    const LearnedRule learned =
        learn_rule(first_names(3), Survey(), Options().set("search", search));
    EXPECT_EQ(learned.outcome.status, Status::solved) << search;
    EXPECT_EQ(learned.outcome.search, search);
    for (const Strings& example : std::span(names).first(3)) {
      EXPECT_EQ(answer(learned.rule.value(), example).value, example[1]) << search;
    }
  }
  EXPECT_THROW(learn_rule(first_names(2), Survey(), Options().set("search", "sat")), Error);
}

TEST(Learning, PrefersTheRuleThatSuitsTheRowsToFill) {
  const std::vector<Strings> example{{"12 Mill Lane, Leeds, LS1", "Leeds"}};
  const Strings rows{"4 Old Bath Road, Milton Keynes, MK9", "7 Quay, York, YO1",
                     "90 High Street, St Albans, AL1"};
  EXPECT_EQ(answer(rule_for(example, rows), {rows[0]}).value, "Milton Keynes");
}

TEST(Learning, ReadsOnlyTheColumnsThatItNeeds) {
  EXPECT_EQ(learn_rule(task_of({{"7", "Oslo", "ada", "OSLO"}, {"12", "Rome", "bo", "ROME"}}))
                .rule->columns_in_notation(),
            Strings{"y"});
}

TEST(Learning, FindsItsColumnsAmongHundreds) {
  Random random(7);
  TextTask task;
  while (task.columns.size() < 300) task.columns.push_back(fmt::format("c{}", task.columns.size()));
  for (const auto& [date, month] :
       {std::pair{"2024-03-17", "March"}, {"2021-11-05", "November"}, {"2019-07-23", "July"}}) {
    TextExample& example = task.examples.emplace_back();
    while (example.inputs.size() < task.columns.size()) example.inputs.push_back(word(random));
    example.inputs[280] = date;
    example.output = fmt::format("{}/{}", example.inputs[17], month);
  }
  EXPECT_EQ(learn_rule(task).rule->columns_in_notation(), (Strings{"c17", "c280"}));
}

TEST(Learning, GivesTheSameRuleOnAnyThreads) {
  const TextTask task =
      task_of({{"Wu, Li", "Li Wu"}, {"Ann B. Lee", "Ann Lee"}, {"Ng, Al C.", "Al Ng"}});
  const auto saved = [&](int threads) {
    const LearnedRule learned = learn_rule(task, Survey(), Options().set("threads", threads));
    return learned.rule->save() + std::to_string(learned.outcome.evaluations);
  };
  auto elsewhere = std::async(std::launch::async, saved, 8);
  EXPECT_EQ(saved(1), elsewhere.get());
}

TEST(Typos, AreNamedAndMakeNoBranch) {
  for (const std::size_t count : {3, 4, 6}) {
    for (const std::string typed :
         {"G. Hoper", "G. Hoppre", "G Hopper", "G. hopper", "H. Hopper"}) {
      TextTask task = first_names(count);
      task.examples[2].output = typed;
      const LearnedRule learned = learn_rule(task);
      EXPECT_EQ(learned.outcome.status, Status::solved) << typed;
      EXPECT_EQ(learned.rule->notation(), initial_and_surname) << typed;
      ASSERT_EQ(learned.disagreements.size(), 1) << typed;
      EXPECT_EQ(learned.disagreements[0].example, 2);
      EXPECT_EQ(learned.disagreements[0].implied, "G. Hopper");
      EXPECT_TRUE(learned.disagreements[0].typo);
    }
  }
}

TEST(Typos, AreNamedInNumbersAndDates) {
  for (const TextTask& task : {task_of({{"1234.5", "1,234.50"},
                                        {"87", "87.00"},
                                        {"20500.25", "20,500.52"},
                                        {"3.456", "3.46"}}),
                               task_of({{"2024-03-17", "17 Mar 2024"},
                                        {"2021-11-05", "5 Nov 2021"},
                                        {"2019-07-23", "22 Jul 2019"},
                                        {"2020-01-30", "30 Jan 2020"}})}) {
    const LearnedRule learned = learn_rule(task);
    ASSERT_EQ(learned.disagreements.size(), 1) << learned.rule->notation();
    EXPECT_EQ(learned.disagreements[0].example, 2);
  }
}

TEST(Typos, AreNotTakenForACaseThatTheInputMarks) {
  const LearnedRule learned =
      learn_rule(task_of({{"A-17", "A-17;"}, {"B-20;", "B-20;"}, {"C-9", "C-9;"}}));
  EXPECT_TRUE(learned.disagreements.empty());
  EXPECT_EQ(answer(learned.rule.value(), {"D-4;"}).value, "D-4;");
}

TEST(Obstacles, NameTheExampleAndThePart) {
  TextTask task = first_names(3);
  task.examples[1].output = "A. Turing (Wilmslow)";
  const LearnedRule learned = learn_rule(task);
  EXPECT_EQ(learned.outcome.status, Status::limit);
  const Obstacle& obstacle = learned.obstacle.value();
  EXPECT_EQ(obstacle.example, 1);
  EXPECT_EQ(task.examples[1].output.substr(obstacle.begin, obstacle.end - obstacle.begin),
            "Wilmslow");
  EXPECT_THAT(obstacle.reason, HasSubstr("'Wilmslow'"));
  EXPECT_EQ(answer(learned.rule.value(), {"Emmy Noether"}).doubt, Doubt::unfit);
}

TEST(Obstacles, NameBothSidesOfAContradiction) {
  const Obstacle obstacle =
      learn_rule(task_of({{"Ada Lovelace", "Ada"}, {"Ada Lovelace", "Lovelace"}})).obstacle.value();
  EXPECT_EQ(obstacle.example + obstacle.contradicts.value(), 1);
}

TEST(Obstacles, AreFoundWhereARuleCouldOnlyMemorise) {
  const LearnedRule learned =
      learn_rule(task_of({{"France", "Paris"}, {"Japan", "Tokyo"}, {"Peru", "Lima"}}),
                 survey_of({"Chad", "Cuba"}));
  EXPECT_NE(learned.outcome.status, Status::solved);
  EXPECT_THAT(learned.obstacle.value().reason, HasSubstr("does not come from its inputs"));
}

TEST(ManyExamples, YieldRareCasesAndTypos) {
  TextTask task = many_names(50'000);
  for (std::size_t index = 777; index < task.examples.size(); index += 5000) {
    task.examples[index].output.pop_back();
    TextExample& rare = task.examples[index + 1000];
    rare.inputs[0] = rare.output.substr(3) + ", " + rare.output[0] + "ob";
  }
  const LearnedRule learned = learn_rule(task);
  EXPECT_EQ(learned.outcome.status, Status::solved);
  ASSERT_EQ(learned.disagreements.size(), 10) << learned.rule->notation();
  EXPECT_EQ(learned.disagreements[9].example, 45'777);
  EXPECT_EQ(answer(learned.rule.value(), {"Noether, Emmy"}).value, "E. Noether");
}

TEST(ManyExamples, NeverOutvoteATrustedOne) {
  TextTask task = many_names(200'000);
  task.examples.push_back({{"Ludwig Beethoven"}, "L. Bethoven", true});
  task.examples.push_back({{""}, "unknown", true});
  task.examples.push_back({task.examples[5].inputs, "withheld", true});
  const LearnedRule learned = learn_rule(task);
  EXPECT_EQ(learned.outcome.status, Status::solved);
  for (const TextExample& trusted : std::span(task.examples).last(3)) {
    EXPECT_EQ(answer(learned.rule.value(), trusted.inputs).value, trusted.output);
  }
  ASSERT_EQ(learned.disagreements.size(), 1) << learned.rule->notation();
  EXPECT_EQ(learned.disagreements[0].example, 5);
  EXPECT_EQ(sure_result(*learned.rule, {"Emmy Noether"}), "E. Noether");
}

TEST(ManyExamples, FillALookupWithEveryKey) {
  Random random(4);
  std::vector<Strings> keys(60);
  for (Strings& pair : keys) pair = {word(random), word(random)};
  std::vector<Strings> examples(2000);
  for (Strings& example : examples) example = keys[random.below(keys.size())];
  const Rule rule = rule_for(examples);
  for (const Strings& pair : keys) EXPECT_EQ(sure_result(rule, {pair[0]}), pair[1]);
  EXPECT_EQ(answer(rule, {"Other"}).doubt, Doubt::unseen_key);
}

TEST(Limits, ThatCutLearningShortLeaveNoRowSure) {
  const TextTask task =
      task_of({{"Wu, Li", "Li Wu"}, {"Ann B. Lee", "Ann Lee"}, {"Ng, Al C.", "Al Ng"}});
  const std::uint64_t needed = learn_rule(task).outcome.evaluations;
  const LearnedRule learned = learn_rule(task, Survey(), Options().set("evaluations", needed - 1));
  EXPECT_EQ(learned.outcome.stop, Stop::evaluations);
  EXPECT_LT(learned.outcome.evaluations, needed);
  EXPECT_EQ(answer(Rule::load(learned.rule->save()), {"Wu, Li"}).doubt, Doubt::cut_short);

  const Outcome no_time = learn_rule(task, Survey(), Options().set("time", 0)).outcome;
  EXPECT_EQ(no_time.status, Status::limit);
  EXPECT_EQ(no_time.stop, Stop::time);

  const std::atomic<bool> raised = true;
  Options options;
  options.interrupt = &raised;
  EXPECT_EQ(learn_rule(task, Survey(), options).outcome.status, Status::interrupted);
}

TEST(Limits, OnMemoryEndInvention) {
  Random random(5);
  std::vector<Strings> noise(6);
  for (Strings& example : noise) {
    example = {word(random) + " " + word(random) + "-" + word(random), word(random)};
  }
  EXPECT_EQ(learn_rule(task_of(noise), Survey(), Options().set("memory", "16MiB")).outcome.stop,
            Stop::memory);
}

TEST(Limits, OnATaskAreNamed) {
  const auto refuses = [](const TextTask& task, const char* cause) {
    EXPECT_THAT([&] { learn_rule(task); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refuses({{"x"}}, "no examples");
  refuses({{"x", "x"}, "out", {{{"a", "b"}, "c"}}}, "two columns are named 'x'");
  refuses({{"x", "y"}, "out", {{{"a"}, "c"}}}, "example 1 has 1 input for 2 columns");
  refuses({Strings(1001), "out", {{}}}, "limit of 1,000");
  refuses(task_of({{"a", std::string(5000, 'b')}}), "limit of 4,096 bytes");

  const std::string huge(1 << 20, 'z');
  EXPECT_EQ(rule_for({{huge, "ab", "AB"}, {huge, "cd", "CD"}}).notation(), "y.upper()");
  EXPECT_THAT(learn_rule(task_of({{"a " + huge, "a"}, {"b " + huge, "b"}})).obstacle.value().reason,
              HasSubstr("past the limit"));
}

TEST(Learning, OnAnyBytesFitsItsExamplesOrSaysWhichItMisses) {
  constexpr auto bits = std::to_array(
      {"a", "Bc", " ", "1", "07", "-", ".", "é", "\xff", "/", "May", "語", ":", "İ", "ß"});
  Random random(6);
  const auto text = [&] {
    std::string drawn;
    for (std::size_t count = random.below(7); count > 0; --count) {
      drawn += bits[random.below(bits.size())];
    }
    return drawn;
  };
  int rules = 0;
  for (int round = 0; round < 150; ++round) {
    std::vector<Strings> examples(random.between(1, 4));
    for (Strings& example : examples) {
      example = {text(), text()};
      example.push_back(random.chance(0.3) ? text() : example[1] + example[0].substr(0, 3));
    }
    const LearnedRule learned =
        learn_rule(task_of(examples), Survey(), Options().set("text.effort", 20'000));
    EXPECT_EQ(learned.outcome.status != Status::solved, learned.obstacle.has_value());
    if (!learned.rule) continue;
    ++rules;
    const Rule rule = Rule::load(learned.rule->save());
    for (std::size_t index = 0; index < examples.size(); ++index) {
      const bool listed =
          std::ranges::count(learned.disagreements, index, &Disagreement::example) > 0;
      ASSERT_EQ(answer(rule, examples[index]).value != examples[index][2], listed)
          << rule.notation();
    }
  }
  EXPECT_GT(rules, 30);
}

}  // namespace
}  // namespace ostend::testing
