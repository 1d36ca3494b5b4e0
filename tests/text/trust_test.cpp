// Each kind of silent error that a learner of rules is prone to, and the laws of its confidence.
#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/random.hpp"
#include "ostend/error.hpp"
#include "tasks.hpp"
#include "text/doubt/judge.hpp"
#include "text/doubt/questions.hpp"

namespace ostend::testing {
namespace {

using ::testing::ElementsAre;

/// Whether the last row is either right or not sure, once the others are the examples.
::testing::AssertionResult is_not_silently_wrong(std::vector<Strings> rows) {
  Strings odd = rows.back();
  rows.pop_back();
  const std::string wanted = odd.back();
  odd.pop_back();
  Survey survey(odd.size());
  survey.add(1, std::vector<std::string_view>(odd.begin(), odd.end()));
  const std::optional<Rule> rule = learn_rule(task_of(rows), survey).rule;
  if (!rule) return ::testing::AssertionSuccess();
  const Answer found = answer(Rule::load(rule->save()), odd);
  if (found.doubt != Doubt::none || found.value == wanted) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << rule->notation() << " is sure of " << *found.value;
}

TEST(Trust, AReaderPassesOverNothingUnseen) {
  for (const char* odd : {"<7.25", "~7.25", "7.25 CR", "7.25*", "n/a"}) {
    EXPECT_TRUE(
        is_not_silently_wrong({{"3.5", "7.00"}, {"12.25", "24.50"}, {"40", "80.00"}, {odd, "?"}}));
  }
  EXPECT_TRUE(is_not_silently_wrong({{"8:15 AM", "08:15"},
                                     {"4:40 PM", "16:40"},
                                     {"10:05 PM", "22:05"},
                                     {"6:20 evening", "18:20"}}));
}

TEST(Trust, AMarkForAMissingValueIsNotCopied) {
  EXPECT_TRUE(is_not_silently_wrong({{"AB", "#AB"}, {"KLM", "#KLM"}, {"XY", "#XY"}, {"NULL", ""}}));
}

TEST(Trust, AColumnThatAgreesOnTheExamplesIsARival) {
  EXPECT_TRUE(is_not_silently_wrong({{"Oslo", "Oslo", "OSLO"},
                                     {"Lima", "Lima", "LIMA"},
                                     {"Bern", "Bern", "BERN"},
                                     {"Rome", "Kyiv", "?"}}));
}

TEST(Trust, AFittedFactorIsNotExact) {
  EXPECT_TRUE(
      is_not_silently_wrong({{"3", "2.24"}, {"8", "5.97"}, {"11", "8.20"}, {"9000", "6711.30"}}));
}

TEST(Trust, ResultsThatAreAllAlikeShowNothing) {
  EXPECT_TRUE(
      is_not_silently_wrong({{"88", "pass"}, {"71", "pass"}, {"93", "pass"}, {"42", "fail"}}));
}

TEST(Trust, AConstantInDisguiseShowsNothingEither) {
  Survey rows(2);
  for (int row = 1; row < 30; ++row) {
    const std::string nights = std::to_string(row % 7 + 1);
    rows.add(row, std::array<std::string_view, 2>{"Room 3", nights});
  }
  const std::optional<Rule> rule =
      learn_rule(task_of({{"Room 3", "2", "3"}, {"Room 3", "2", "3"}, {"Room 3", "2", "3"}}), rows)
          .rule;
  EXPECT_TRUE(!rule || sure_result(*rule, {"Room 3", "5"}).empty());
}

TEST(Trust, ASignIsNoPadding) {
  EXPECT_TRUE(is_not_silently_wrong({{"20.10", "out", "-20.10"},
                                     {"75.00", "out", "-75.00"},
                                     {"3100.40", "in", "3100.40"},
                                     {"55.25", "in", "55.25"}}));
}

TEST(Trust, NoRuleIsMadeUpForUnrelatedNumbers) {
  Random random(2);
  int made_up = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const auto number = [&] {
      return fmt::format("{}.{}", random.between(1, 900), random.between(10, 99));
    };
    std::vector<Strings> noise(3);
    for (Strings& row : noise) row = {number(), number(), number()};
    made_up += learn_rule(task_of(noise)).rule ? 1 : 0;
  }
  EXPECT_LE(made_up, 1);
}

TEST(Trust, ASimpleRuleIsFoundOnLongCells) {
  std::vector<Strings> examples;
  Random random(3);
  for (int row = 0; row < 3; ++row) {
    Strings& example = examples.emplace_back(Strings{"ab", "Ab"});
    while (example[0].size() < 1500) {
      const std::string rest = random.pick(Strings{"iver", "tone", "ak", "eadow", "ill"});
      const auto first = static_cast<char>(random.below(26));
      example[0] += fmt::format(" {:c}{}", 'a' + first, rest);
      example[1] += fmt::format("-{:c}{}", 'A' + first, rest);
    }
  }
  EXPECT_EQ(answer(rule_for(examples), {"old mill lane"}).value, "Old-Mill-Lane");
}

TEST(Trust, NoColumnIsIgnoredForItsPosition) {
  const auto last_of_many = [](const std::vector<Strings>& rows) {
    TextTask task;
    Random random(4);
    for (const Strings& row : rows) {
      TextExample& example = task.examples.emplace_back(TextExample{{}, row.back()});
      while (example.inputs.size() < 60)
        example.inputs.push_back(std::to_string(random.below(90'000)));
      example.inputs.insert(example.inputs.end(), row.begin(), row.end() - 1);
    }
    while (task.columns.size() < task.examples[0].inputs.size()) {
      task.columns.push_back(fmt::format("c{}", task.columns.size()));
    }
    return learn_rule(task).rule.value().columns_in_notation();
  };
  EXPECT_THAT(last_of_many({{"a b", "a~b"}, {"c d e", "c~d~e"}, {"fg h i j", "fg~h~i~j"}}),
              ElementsAre("c60"));
  EXPECT_THAT(
      last_of_many({{"12.5", "31", "387.5"}, {"7.25", "44", "319.0"}, {"90.1", "13", "1171.3"}}),
      ::testing::UnorderedElementsAre("c60", "c61"));
}

std::string random_text(Random& random) {
  constexpr auto parts = std::to_array(
      {"Ann", "Bo", "lee", "é", "Ö", "語", " ", " ", "-", ", ", "7", "42", "@", "`", "No"});
  std::string text;
  for (std::size_t count = random.below(6); count > 0; --count)
    text += parts[random.below(parts.size())];
  return text;
}

TEST(Confidence, ByShapesEqualsThePlainSumOfFindings) {
  const std::vector<std::vector<Strings>> tasks{
      {{"Ann Lee", "Lee, A."}, {"Bo Wu", "Wu, B."}, {"Cy Young", "Young, C."}},
      {{"Lot No 12", "12"}, {"No 7, Bay", "7"}, {"Pier 4 No 90", "90"}},
      {{"7 kg", "14.0"}, {"42 kg", "84.0"}, {"3.5 kg", "7.0"}}};
  Random random(5);
  for (const std::vector<Strings>& examples : tasks) {
    const Rule rule = rule_for(examples);
    text::Judge judge(rule);
    for (int row = 0; row < 4000; ++row) {
      const std::string text = random_text(random);
      const std::array<std::string_view, 1> cells{text};
      const Guess guess = judge.apply(cells);
      const bool has_value = guess.value.has_value();
      float odds = 0;
      for (const text::Finding& finding : judge.findings(cells)) odds += finding.odds;
      const double chance = rule.model().calibration.chance(guess.confidence);
      ASSERT_NEAR(chance, has_value ? 1 / (1 + odds) : 0, 1e-5) << text;
      ASSERT_EQ(guess.sure(), guess.confidence > 0.9F) << text;
    }
  }
}

TEST(Judge, StencilsAndRememberedShapesEqualThePlainWay) {
  Random random(3);
  const auto letters = [&](std::string_view kinds, std::size_t count) {
    std::string text;
    while (text.size() < count) text += random.pick(kinds);
    return text;
  };
  const std::vector<std::string (*)(const std::string&, const std::string&, const std::string&)>
      jobs{[](auto& word, auto& other, auto&) { return other + "." + word; },
           [](auto& word, auto&, auto& digits) {
             return "No. " + digits + " (" + word.substr(0, 2) + ")";
           },
           [](auto&, auto& other, auto&) { return absl::AsciiStrToUpper(other); },
           [](auto&, auto&, auto& digits) { return std::string(6 - digits.size(), '0') + digits; },
           [](auto&, auto&, auto& digits) { return std::to_string(3 * std::stoi(digits)); }};
  for (const std::size_t longest : {3, 24}) {
    for (const auto job : jobs) {
      const auto draw = [&]() -> Strings {
        const std::string word = "K" + letters("abcxyz", 2 + random.below(longest));
        const std::string other = letters("mnopqr", 2 + random.below(longest));
        const std::string digits =
            letters("123456789", 1) + letters("0123456789", 1 + random.below(3));
        return {fmt::format("{}, {} #{}", word, other, digits), job(word, other, digits)};
      };
      std::vector<Strings> examples(6);
      std::ranges::generate(examples, draw);
      const Rule rule = rule_for(examples);
      text::Judge judge(rule);
      text::Interpreter plain;
      for (int row = 0; row < 3000; ++row) {
        std::string text = draw()[0];
        if (random.chance(0.3)) text[random.below(3)] = random.pick(std::string_view("Zz7 ,-"));
        const std::string_view cell = text;
        const Guess guess = judge.apply({&cell, 1});
        plain.load({&cell, 1});
        ASSERT_EQ(guess.value, plain.run(rule.model().program)) << rule.notation() << text;
        float odds = 0;
        for (const text::Finding& finding : judge.findings({&cell, 1})) odds += finding.odds;
        ASSERT_NEAR(rule.model().calibration.chance(guess.confidence),
                    guess.value ? 1 / (1 + odds) : 0, 1e-5)
            << rule.notation() << text;
      }
    }
  }
}

TEST(Judge, ARoundingStencilEqualsThePlainWay) {
  Random random(4);
  const auto draw = [&] {
    std::string text = random.pick(Strings{"", "", "-", "$", "(", ".", "1,", "x "});
    for (const char* after : {".", ""}) {
      for (std::size_t count = random.between(1, 4); count > 0; --count) {
        text += random.pick(std::string_view("0145999"));
      }
      text += after;
    }
    return text + (text[0] == '(' ? ")" : random.pick(Strings{"", "", "", "e2", " 7"}));
  };
  std::vector<Strings> examples;
  for (const char* number : {"12.3456", "7.0391", "845.2178", "3310.9962", "56.5012", "219.774"}) {
    examples.push_back({number, fmt::format("{:.2f}", std::stod(number))});
  }
  std::vector<Rule> rules{rule_for(examples)};
  for (const char* notation :
       {R"(x.number().format("0"))", R"("£" + x.number().format("#,##0.000"))",
        R"x(x.take(1st word).number().format("(000,0)") + "5")x"}) {
    rules.push_back(Rule::parse(notation));
  }
  for (const Rule& rule : rules) {
    ASSERT_TRUE(text::goes_by_shape(rule.model().program)) << rule.notation();
    text::Judge judge(rule);
    text::Interpreter plain;
    for (int row = 0; row < 20'000; ++row) {
      const std::string text = draw();
      const std::string_view cell = text;
      const Guess guess = judge.apply({&cell, 1});
      plain.load({&cell, 1});
      ASSERT_EQ(guess.value, plain.run(rule.model().program)) << rule.notation() << text;
      float odds = 0;
      for (const text::Finding& finding : judge.findings({&cell, 1})) odds += finding.odds;
      const double confidence = rule.model().calibration.confidence(1 / (1 + odds));
      ASSERT_NEAR(guess.confidence, guess.value ? confidence : 0, 1e-5) << text;
    }
  }
}

TEST(Confidence, IsCalibratedByARisingMapThatIsSavedWithTheRule) {
  const Rule rule = rule_for({{"Ann Lee", "Lee"}, {"Bo Wu", "Wu"}});
  text::Model model = rule.model();
  EXPECT_TRUE(model.calibration.is_valid());
  EXPECT_DOUBLE_EQ(model.calibration.confidence(0.9), 0.9);
  const auto reloaded = [&] {
    return Rule::load(Rule(std::make_shared<text::Model>(model)).save());
  };
  model.calibration = {};
  model.calibration.confidences[1] = 0.3;
  EXPECT_DOUBLE_EQ(reloaded().model().calibration.confidence(0.1), 0.15);
  model.calibration.confidences[1] = 0.5;
  EXPECT_THROW(reloaded(), Error);
}

TEST(Confidence, GrowsWithAnAnswerThatTestsTheSameThing) {
  std::vector<Strings> examples{{"Ann Lee", "Lee"}, {"Bo Wu", "Wu"}, {"Cy Young", "Young"}};
  const auto confidence = [&](std::string_view cell) {
    return RuleRunner(rule_for(examples)).apply({&cell, 1}).confidence;
  };
  const float before = confidence("Di Mae Ross");
  examples.push_back({"Ed Roy Stone", "Stone"});
  EXPECT_LT(before, 0.9);
  EXPECT_GT(confidence("Di Mae Ross"), 0.9);
  EXPECT_LT(confidence("Flo Hart, Jr."), 0.9);
}

TEST(Questions, CoverTheMostDoubtFirstAndAskNothingTwice) {
  const std::vector<text::Cluster> clusters{
      {10, {{1, 0.5}}}, {1, {{1, 0.5}, {2, 0.5}}}, {10, {{2, 0.5}}}, {2, {{3, 0.5}}}};
  EXPECT_THAT(text::choose_questions(clusters, 10), ElementsAre(1, 3));
}

}  // namespace
}  // namespace ostend::testing
