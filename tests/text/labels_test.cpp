// Jobs whose outputs are labels: bands, comparisons, sets of values and mappings.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <functional>

#include "core/random.hpp"
#include "tasks.hpp"
#include "text/doubt/questions.hpp"

namespace ostend::testing {
namespace {

using Views = std::vector<std::string_view>;

/// A table of the columns x and y, and of twenty that have no bearing on its outputs.
class WideTable {
 public:
  /// `draw(row)` gives x, y and the output.
  WideTable(std::size_t examples, const std::function<Strings(std::size_t)>& draw) {
    Random random(2);
    const Strings words{"red", "green", "Old Mill", "see file", "N", "Y"};
    task_.columns = {"x", "y"};
    for (int other = 0; other < 20; ++other) task_.columns.push_back(fmt::format("other{}", other));
    Survey survey(task_.columns.size());
    for (std::size_t row = 0; row < examples + 60; ++row) {
      Strings cells = draw(row);
      const std::string output = cells.back();
      cells.pop_back();
      for (std::size_t other = 0; other < 5; ++other) {
        cells.push_back(std::to_string(random.below(10 << 2 * other)));
        cells.push_back(words[random.between(other, words.size() - 1)]);
        cells.push_back(fmt::format("R-{}.{}", random.below(900), random.below(10)));
        cells.push_back(fmt::format("202{}-0{}-1{}", other, random.between(1, 9), random.below(9)));
      }
      if (row >= examples) survey.add(row, Views(cells.begin(), cells.end()));
      (row < examples ? task_.examples : rest_).push_back({cells, output});
    }
    rule_ = learn_rule(task_, survey).rule;
  }

  std::string notation() const { return rule_ ? rule_->notation() : "no rule"; }

  bool is_ever_sure() const {
    return std::ranges::any_of(rest_, [&](const TextExample& row) {
      return answer(rule_.value(), row.inputs, task_.columns).doubt == Doubt::none;
    });
  }

  std::size_t wrong_rows() const {
    return std::ranges::count_if(rest_, [&](const TextExample& row) {
      return answer(rule_.value(), row.inputs, task_.columns).value != row.output;
    });
  }

 private:
  TextTask task_;
  std::vector<TextExample> rest_;
  std::optional<Rule> rule_;
};

TEST(Labels, BandsHaveRoundThresholds) {
  const std::array ages{71, 19, 47, 62, 44, 66, 33, 58, 80};
  const WideTable table(ages.size(), [&](std::size_t row) -> Strings {
    const int age = row < ages.size() ? ages[row] : static_cast<int>(18 + row * 7 % 70);
    return {std::to_string(age), "", age >= 65 ? "old" : age >= 45 ? "middle" : "young"};
  });
  EXPECT_EQ(table.notation(),
            R"(if x >= 65 then "old" else if x >= 45 then "middle" else "young")");
}

TEST(Labels, TwoColumnsCompareInThreeWays) {
  Random random(3);
  const WideTable table(9, [&](std::size_t row) -> Strings {
    const int x = static_cast<int>(random.between(30, 90));
    const int y = x + (static_cast<int>(row % 3) - 1) * static_cast<int>(random.between(1, 9));
    return {std::to_string(x), std::to_string(y), x > y ? "up" : x < y ? "down" : "level"};
  });
  EXPECT_EQ(table.wrong_rows(), 0) << table.notation();
}

TEST(Labels, TwoDatesCompare) {
  Random random(4);
  const WideTable table(12, [&](std::size_t row) -> Strings {
    const std::size_t month = random.between(1, 9);
    const std::size_t due = random.between(14, 22);
    const std::size_t done = due + row % 4 * 2 - 2;
    return {fmt::format("2024-0{}-{}", month, due), fmt::format("2024-0{}-{}", month, done),
            done > due ? "late" : "on time"};
  });
  EXPECT_EQ(table.wrong_rows(), 0) << table.notation();
}

TEST(Labels, ASetOfValuesChoosesBetweenComputedResults) {
  const Strings codes{"DE", "US", "FR", "JP", "IT", "BR", "CA"};
  Random random(5);
  const WideTable table(14, [&](std::size_t row) -> Strings {
    const std::size_t code = row % codes.size();
    const std::size_t price = 10 * random.between(11, 99);
    const bool taxed = code == 0 || code == 2 || code == 4;
    return {codes[code], std::to_string(price), std::to_string(taxed ? price / 10 * 12 : price)};
  });
  EXPECT_THAT(table.notation(), ::testing::HasSubstr(R"(x.is_one_of("DE", "FR", "IT"))"));
  EXPECT_EQ(table.wrong_rows(), 0) << table.notation();
}

TEST(Labels, AFlagThatAgreesOnAFewExamplesIsNotTakenForTheAnswer) {
  const WideTable table(6, [](std::size_t row) -> Strings {
    const bool flag = row % 3 == 1;
    return {flag ? "open" : "shut", "", flag && row < 20 ? "Open" : "Shut"};
  });
  EXPECT_EQ(table.notation(), "x.title()");
  EXPECT_FALSE(table.is_ever_sure());
}

TEST(Mappings, SpellingsAreOneKeyButSignsThatMeanSomethingAreNot) {
  const Rule rule = rule_for({{"on hold", "Q"}, {"A+", "K"}, {"Paid", "Z"}, {"1.5", "W"}},
                             {"On-Hold", "PAID.", "paid", "on hold", "A+", "A-", "15", "1.5"});
  for (const char* spelling : {"ON HOLD", "on_hold", " Onhold."}) {
    EXPECT_EQ(sure_result(rule, {spelling}), "Q") << rule.notation();
  }
  for (const char* other : {"A-", "A", "15", "-1.5"}) {
    EXPECT_EQ(answer(rule, {other}).doubt, Doubt::unseen_key) << other;
  }
}

TEST(Mappings, SpellingsThatTheExamplesTellApartStayApart) {
  const Rule rule = rule_for({{"m", "tiny"}, {"M", "huge"}, {"k", "large"}}, {"m", "M", "k", "K"});
  EXPECT_EQ(answer(rule, {"M"}).value, "huge");
  EXPECT_NE(answer(rule, {"K"}).doubt, Doubt::none);
}

TEST(Mappings, AreAskedAboutValueByValueTheMostFrequentFirst) {
  const Strings rows{"oboe", "tuba", "harp", "Harp", "viola", "HARP",  "viola",
                     "horn", "horn", "oboe", "oboe", "flute", "flute", "horn"};
  const Rule rule = rule_for({{"oboe", "reed"}, {"horn", "brass"}, {"flute", "pipe"}}, rows);
  RuleRunner runner(rule);
  std::vector<std::uint32_t> signatures;
  std::vector<text::Cluster> clusters;
  Strings firsts;
  for (const std::string_view cell : rows) {
    const Guess guess = runner.apply({&cell, 1});
    if (guess.doubt != Doubt::unseen_key) continue;
    const std::size_t index = std::ranges::find(signatures, guess.signature) - signatures.begin();
    if (index == signatures.size()) {
      signatures.push_back(guess.signature);
      clusters.push_back({0, runner.appraise({&cell, 1}).grounds});
      firsts.emplace_back(cell);
    }
    ++clusters[index].rows;
  }
  Strings asked;
  for (const std::size_t index : text::choose_questions(clusters, 10)) {
    asked.push_back(firsts[index]);
  }
  EXPECT_EQ(asked, (Strings{"harp", "viola", "tuba"}));
}

}  // namespace
}  // namespace ostend::testing
