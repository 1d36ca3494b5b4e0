// Draws a rule, makes a table with it, and learns the table.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "core/random.hpp"
#include "tasks.hpp"

namespace ostend::testing {
namespace {

/// A name, a date and an amount.
Strings random_row(Random& random) {
  const auto word = [&] {
    std::string text(1, static_cast<char>('A' + random.below(26)));
    for (std::size_t count = random.between(1, 3); count > 0; --count) {
      text += random.pick(Strings{"an", "el", "ix", "or", "ué", "ys"});
    }
    return text;
  };
  const auto digits = [&](std::size_t low, std::size_t high) {
    return fmt::format("{:02}", random.between(low, high));
  };
  Strings row{word(), digits(1950, 2040), digits(10, 99'999)};
  for (const char* separator : {" ", " "}) (row[0] += separator) += word();
  for (const std::size_t last : {12, 28}) (row[1] += "-") += digits(1, last);
  (row[2] += ".") += digits(1000, 9999);
  return row;
}

std::string random_piece(Random& random) {
  const auto any = [&](const Strings& choices) { return random.pick(choices); };
  switch (random.below(3)) {
    case 0: {
      std::string piece = "x.take(" + any({"1st", "2nd", "last"}) + " word)";
      piece += any({"", ".left(1)", ".left(2)", ".right(2)"});
      return piece + any({"", ".upper()", ".lower()"});
    }
    case 1:
      return fmt::format(R"(y.date(day first).format("{}"))",
                         any({"d MMM yyyy", "MM/dd/yy", "EEEE", "MMMM", "yyyy", "dd.MM."}));
    default: {
      const std::string piece = "z.number()" + any({"", "", ".round(50)", ".times(100)"});
      return fmt::format(R"({}.format("{}"))", piece, any({"0", "0.0", "#,##0.00"}));
    }
  }
}

TEST(Learning, ARandomRuleIsLearnedFromItsExamplesAndSurvivesSaving) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    std::string notation = random_piece(random);
    for (std::size_t more = random.below(3); more > 0; --more) {
      notation += fmt::format(R"( + "{}" + )", random.pick(Strings{" ", ", ", " - ", ": "}));
      notation += random_piece(random);
    }
    SCOPED_TRACE(notation);
    const Rule hidden = Rule::parse(notation);
    std::vector<Strings> rows(12);
    for (Strings& row : rows) {
      row = random_row(random);
      row.push_back(answer(hidden, row).value.value());
    }

    const LearnedRule learned = learn_rule(task_of(rows));
    ASSERT_EQ(learned.outcome.status, Status::solved);
    const Rule loaded = Rule::load(learned.rule->save());
    for (const Strings& row : rows) EXPECT_EQ(answer(loaded, row).value, row.back());
    for (int fresh = 0; fresh < 20; ++fresh) {
      const Strings row = random_row(random);
      const Answer found = answer(loaded, row);
      EXPECT_EQ(found, answer(*learned.rule, row));
      if (found.doubt == Doubt::none) {
        EXPECT_EQ(found.value, answer(hidden, row).value) << loaded.notation();
      }
    }
  }
}

}  // namespace
}  // namespace ostend::testing
