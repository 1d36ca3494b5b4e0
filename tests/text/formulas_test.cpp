#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/random.hpp"
#include "ostend/error.hpp"
#include "tasks.hpp"

namespace ostend::testing {
namespace {

/// Learns from rows of random numbers in a to l, and checks the rule on as many others.
void expect_learned(const std::string& notation, int examples, std::size_t least_right = 30) {
  SCOPED_TRACE(notation);
  const Rule hidden = Rule::parse(notation);
  Random random(1);
  TextTask task;
  for (char name = 'a'; name <= 'l'; ++name) task.columns.emplace_back(1, name);
  const auto draw = [&] {
    TextExample row;
    while (row.inputs.size() < task.columns.size())
      row.inputs.push_back(std::to_string(random.between(10, 990)));
    row.output = answer(hidden, row.inputs, task.columns).value.value();
    return row;
  };
  while (std::ssize(task.examples) < examples) task.examples.push_back(draw());
  const LearnedRule learned = learn_rule(task);
  ASSERT_TRUE(learned.rule) << learned.notes.back();
  const Rule& rule = *learned.rule;
  std::size_t right = 0;
  for (int trial = 0; trial < 30; ++trial) {
    const TextExample row = draw();
    right += answer(rule, row.inputs, task.columns).value == row.output ? 1 : 0;
  }
  EXPECT_GE(right, least_right) << rule.notation();
}

TEST(Formulas, AreFoundAmongIrrelevantColumns) {
  expect_learned(R"(((k - c) / c * 100).format("0.0") + "%")", 3);
  expect_learned(R"((e / h * 60).format("0.0"))", 3);
  expect_learned(R"((b / (b + j)).format("0.000"))", 3);
  expect_learned(R"(((a + e + l) / 3).format("0.00"))", 3);
  expect_learned(R"((d * g - f * h).format("0"))", 3);
  expect_learned(R"((a + c + e + g + i).format("0"))", 4);
  expect_learned(R"((c * 0.3 + i * 0.7).format("0.00"))", 4);
  expect_learned(R"(((b ^ 2 + k ^ 2) ^ 0.5).format("0.00"))", 4);
  expect_learned(R"(f.number().max(h.number()).format("0.0"))", 8);
}

TEST(Formulas, InACellAreWorkedOut) {
  const Rule rule = rule_for({{"12 + 30", "42"}, {"9/2", "4.5"}, {"(2+5)*11", "77"}});
  EXPECT_EQ(answer(rule, {"1 / 3 * 3 - -2 × 4"}).value, "9") << rule.notation();
  for (const std::string& text :
       Strings{"", "1 +", "(1", "2 kg", "1/0", "1.2.3", std::string(9999, '(')}) {
    EXPECT_EQ(result(R"(x.evaluate().format("0"))", text), std::nullopt) << text;
  }
}

TEST(Trust, ExamplesThatVaryBesideTheirNumbersShowThatItIsPassedOver) {
  const Rule rule =
      rule_for({{"KA-017", "17"}, {"MO-204", "204"}, {"RE-033", "33"}, {"TU-008", "8"}},
               {"BI-041", "BI-120", "KA-002", "SO-077", "SO-310", "MO-019"});
  EXPECT_EQ(sure_result(rule, {"SO-077"}), "77") << rule.notation();
}

TEST(Conditions, CompareColumnsAndJoinClauses) {
  expect_learned(R"(if c > j then "ahead" else "behind")", 12);
  expect_learned(R"(if b >= 700 then "high" else if b >= 300 then "middle" else "low")", 24, 25);
  std::vector<Strings> guests;
  for (const char* name : {"Ann", "Bo"}) {
    for (const std::string role : {"member", "guest"}) {
      for (const std::string fee : {"paid", "due"}) {
        guests.push_back({role, fee, name, role == "member" && fee == "paid" ? "let in" : "stop"});
      }
    }
  }
  const Rule both = rule_for(guests);
  EXPECT_THAT(both.notation(), ::testing::ContainsRegex(" (and|or) .* then "));
  EXPECT_EQ(answer(both, {"member", "paid", "Cy"}).value, "let in");
  EXPECT_EQ(answer(both, {"guest", "paid", "Cy"}).value, "stop");
}

TEST(Formulas, PrintAsPeopleWriteThemAndStepsStillParse) {
  const Rule rule =
      Rule::parse(R"(x.number().subtract(y.number()).divide(y.number()).times(100).format("0"))");
  EXPECT_EQ(rule.notation(), R"(((x - y) / y * 100).format("0"))");
  EXPECT_EQ(answer(rule, {"150", "120"}).value, "25");
  EXPECT_EQ(answer(rule, {"150", "0"}).value, std::nullopt);
  EXPECT_EQ(result(R"((100 - 2 * x ^ 2).format("0"))", "3"), "82");
  EXPECT_EQ(result(R"((60 / (x - 1)).format("0"))", "5"), "15");
  for (const char* bad : {R"((1 + 2).format("0"))", R"((2 ^ x).format("0"))",
                          "if x and y or x then x else y", "(x + 1)"}) {
    EXPECT_THROW(Rule::parse(bad), Error) << bad;
  }
}

}  // namespace
}  // namespace ostend::testing
