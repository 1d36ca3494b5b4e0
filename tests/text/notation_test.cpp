#include <gmock/gmock.h>

#include "core/random.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"
#include "tasks.hpp"
#include "text/language/interpreter.hpp"
#include "text/language/notation.hpp"
#include "text/values/calendars.hpp"
#include "text/values/units.hpp"
#include "text/values/zones.hpp"

namespace ostend::testing {
namespace {

using namespace text;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Draws well-typed programs from the whole table of operators.
class Drawer {
 public:
  explicit Drawer(std::uint64_t seed) : random_(seed) {}

  std::string text() {
    constexpr auto bits = std::to_array(
        {"a",      "Zoë",        " ", "\"",     "\\",   "\n", "`", "12",  "-3.5", ",",   "\xff",
         "\u200b", "\U000e0041", "#", "7/3/24", "9:05", "(",  ")", "%41", "'",    "1e30"});
    std::string drawn;
    for (std::size_t count = random_.below(5); count > 0; --count) {
      drawn += bits[random_.below(bits.size())];
    }
    return drawn;
  }

  Program program(std::size_t columns, int depth = 0) {
    Program drawn(random_.between(1, 2));
    for (Branch& branch : drawn) {
      if (random_.chance(0.3)) {
        Condition& condition = branch.condition.emplace();
        for (std::size_t count = random_.between(1, 2); count > 0; --count) {
          condition.clauses.push_back(
              {piece(Type(random_.below(2)), columns, depth), random_.chance(0.5)});
        }
        condition.any = condition.clauses.size() > 1 && random_.chance(0.5);
      }
      for (std::size_t count = random_.between(1, 2); count > 0; --count) {
        append(branch.pieces,
               random_.chance(0.3) ? Piece{.constant = text()} : piece(Type::text, columns, depth));
      }
    }
    return drawn;
  }

 private:
  Piece piece(Type wanted, std::size_t columns, int depth) {
    Piece drawn{{random_.below(columns)}};
    Type type = Type::text;
    bool in_list = false;
    while (type != wanted || in_list || random_.chance(0.6)) {
      const Operator& op = operators()[random_.below(operators().size())];
      Step next{&op};
      op.signature(next);
      const bool nests = next.find<Operand>() != nullptr || next.find<Body>() != nullptr;
      if (op.from != type || op.role == (in_list ? Role::spread : Role::gather) ||
          (nests && depth > 1)) {
        continue;
      }
      // Long chains of text would seldom get to a number or a date.
      if (op.to == Type::text && wanted != Type::text && !in_list && type == Type::text) continue;
      draw_arguments(next, columns, depth);
      drawn.steps.emplace_back(std::move(next));
      in_list = op.role == Role::spread || (in_list && op.role != Role::gather);
      type = op.to;
    }
    return drawn;
  }

  void draw_arguments(Step& step, std::size_t columns, int depth) {
    const auto offer = [&]<class Kind>(Kind argument) {
      if (step.find<Kind>() != nullptr) step.set(std::move(argument));
    };
    const int count = random_.chance(0.7) ? 1 : static_cast<int>(random_.between(1, 22));
    const int position = random_.chance(0.5) ? count : -count;
    Pattern pattern;
    Layout layout;
    for (std::size_t more = random_.between(1, 2); more > 0; --more) {
      const TokenClass& type = token_classes()[random_.below(token_classes().size())];
      pattern.atoms.push_back(random_.chance(0.6) ? Atom{&type} : Atom{nullptr, "a" + text()});
      layout.items.push_back(
          {text() + "/", &layout_fields()[random_.below(layout_fields().size())]});
    }
    const Decimal amount{static_cast<int>(random_.below(4000)) - 100,
                         static_cast<int>(random_.below(3))};
    offer(Count{count});
    offer(Position{position});
    offer(Occurrence{position, pattern});
    offer(pattern);
    offer(layout);
    offer(Text{text()});
    offer(Form{text()});
    offer(Amount{amount});
    offer(Extent{amount});
    offer(Months{amount});
    offer(Origin{{random_.below(2) * 60}});
    offer(DecimalComma{random_.chance(0.5)});
    offer(DateOrder(random_.below(3)));
    offer(InLanguage{find_language(random_.chance(0.5) ? "en" : "tr")});
    offer(ToUtc{random_.chance(0.1)});
    offer(Table{{text(), text()}, {text(), text()}});
    offer(Choices{text(), text()});
    offer(Join{text(), text(), text()});
    offer(Base{static_cast<int>(random_.between(2, 36))});
    offer(Century{random_.chance(0.5) ? 0 : 1930});
    offer(FromUnit{&random_.pick(all_units())});
    offer(ToUnit{&random_.pick(all_units())});
    offer(SkipZeros{random_.chance(0.5)});
    offer(*MixedFormat::parse("{hour} hour|hours {minute:00.0}" + text()));
    offer(FromZone{random_.pick(well_known_zones())});
    offer(ToZone{random_.pick(well_known_zones())});
    offer(CalendarName{std::string(random_.pick(other_calendars()).name)});
    if (const auto* query = step.find<Query>()) {
      const auto attribute =
          static_cast<std::uint8_t>(random_.below(attributes(query->topic).size()));
      const bool within = query->topic == Topic::subdivision && random_.chance(0.5);
      step.set(Query{query->topic, attribute, within ? "US" : ""});
    }
    if (step.find<Operand>() != nullptr) {
      step.set(Operand{std::make_shared<Piece>(piece(step.op->from, columns, depth + 1))});
    }
    if (step.find<Body>() != nullptr)
      step.set(Body{std::make_shared<Program>(program(1, depth + 1))});
  }

  Random random_;
};

TEST(Notation, ParsesBackToARuleThatPrintsAndRunsAlike) {
  int results = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    Drawer drawer(seed);
    const std::string name = drawer.text();
    Strings columns{"x", "if", is_utf8(name) ? "2 " + name : "2"};
    const Program drawn = drawer.program(columns.size());
    const std::string printed = print(drawn, columns);
    const Program parsed = parse(printed, columns, "");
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
