#include <gmock/gmock.h>

#include "core/random.hpp"
#include "core/utf8.hpp"
#include "drawer.hpp"
#include "ostend/error.hpp"
#include "tasks.hpp"
#include "text/language/interpreter.hpp"
#include "text/language/notation.hpp"

namespace ostend::testing {
namespace {

using namespace text;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Notation, ParsesBackToARuleThatPrintsAndRunsAlike) {
  int results = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    Drawer drawer(seed);
    const std::string name = drawer.text();
    Strings columns{"x", "if", is_utf8(name) ? "2 " + name : "2"};
    const DecisionList drawn = drawer.program(columns.size());
    const std::string printed = print(drawn, columns);
    const DecisionList parsed = parse(printed, columns, "");
    ASSERT_EQ(parsed, drawn) << printed;

    for (int row = 0; row < 8; ++row) {
      const Strings cells{drawer.text(), drawer.text(), drawer.text()};
      const std::vector<std::string_view> views(cells.begin(), cells.end());
      Interpreter interpreter;
      interpreter.load(views);
      const auto wanted = interpreter.run(drawn);
      ASSERT_EQ(interpreter.run(parsed), wanted) << printed;
      results += wanted ? 1 : 0;
    }
  }
  EXPECT_GT(results, 3000);
}

TEST(Notation, DamagedAnywhereIsARuleOrAnError) {
  Random random(3);
  int errors = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    const Strings columns{"x"};
    std::string printed = print(Drawer(seed).program(1), columns);
    const std::size_t at = random.below(printed.size());
    printed.replace(at, random.below(4),
                    printed.substr(random.below(printed.size()), random.below(3)));
    try {
      const Rule rule = Rule::parse(printed);
      RuleRunner(rule).apply(std::vector<std::string_view>(rule.columns().size(), "12 May 2020"));
    } catch (const Error&) {
      ++errors;
    }
  }
  EXPECT_GT(errors, 500);
}

TEST(Notation, ErrorsGiveThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "rule.txt:1:1: expected a column or text in double quotes, not the end"},
      {"x.uper()", "rule.txt:1:3: there is no step 'uper'; did you mean 'upper'?"},
      {"x +\n \"open", "rule.txt:2:2: this quote is never closed"},
      {R"(`a\uDFFF`)", "half of a surrogate pair"},
      {R"(x + `caf\xe9`)", "the escapes in this name do not spell UTF-8"},
      {"x.take(1st wrd)", "did you mean 'word'?"},
      {"x.take(0th word)", "expected a position"},
      {"x.number()", "end it with .format(...)"},
      {"x.round(1)", "round does not apply to text"},
      {"x.split(\",\")", "a step that ends the list"},
      {"x.join(\",\")", "no list here to end"},
      {"x.all(word).all(digit)", "cannot start inside another"},
      {"[x, y].put_back()", "a list made from one text"},
      {"x.remove(\"\")", "empty text"},
      {"x.each(y)", "can read only item"},
      {"x.number().format(\"abc\")", "is not a format"},
      {"x.date(day first).format(\"dd.qq\")", "is not a format"},
      {"x.upper(in \"xx\")", "the language must be"},
      {"x.pad_left(999999999999, \"0\")", "past the limit of 4,096"},
      {"x y", "expected the end of the rule"}};
  for (const auto& one : cases) {
    EXPECT_THAT([&] { Rule::parse(one.first, "rule.txt"); },
                ThrowsMessage<Error>(HasSubstr(one.second)));
  }
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (; count > 0; --count) all += text;
  return all;
}

TEST(Notation, RefusesRulesPastItsLimits) {
  for (const std::string& rule :
       {repeated("x.number().add(", 50'000), repeated("item.each(", 50'000),
        "x" + repeated(".trim()", 3000), '"' + std::string(2 << 20, 'a') + '"'}) {
    EXPECT_THAT([&] { Rule::parse(rule); }, ThrowsMessage<Error>(HasSubstr("past the limit")));
  }
}

TEST(Rules, ThatWouldMakeTooMuchTextHaveNoResult) {
  EXPECT_EQ(result("x" + repeated(".replace(character, \"0123456789\")", 30), "a"), std::nullopt);
  EXPECT_EQ(result("x.pad_left(4096, \"" + std::string(4096, 'a') + "\").upper()", ""),
            std::nullopt);
  const std::string nested = repeated("item.pad_left(999, \"a\").all(character).each(", 7) +
                             "item" + repeated(").count().format(\"0\")", 7);
  EXPECT_EQ(result("x.each(" + nested + ")", "a"), std::nullopt);
}

TEST(Rules, ListTheirColumnsAndCountTheirCells) {
  const Rule rule = Rule::parse("`last name` + [b, a].join(\"\") + b");
  EXPECT_THAT(rule.columns_in_notation(), ::testing::ElementsAre("last name", "b", "a"));
  EXPECT_THROW(RuleRunner(rule).apply({}), Error);
}

}  // namespace
}  // namespace ostend::testing
