#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/random.hpp"
#include "ostend/error.hpp"
#include "tasks.hpp"
#include "text/doubt/shape.hpp"
#include "text/doubt/statistics.hpp"

namespace ostend::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

const std::vector<Strings> two_names{{"Ada Lovelace", "Lovelace, A."},
                                     {"Alan Turing", "Turing, A."},
                                     {"Grace Hopper", "Hopper, G."}};

/// These fit either order of day and month.
const std::vector<Strings> open_dates{{"05/05/2021", "5 May 2021"}, {"11/11/1999", "11 Nov 1999"}};
const std::vector<Strings> day_first{{"25/03/2024", "2024-03-25"}, {"04/11/2021", "2021-11-04"}};

TEST(Doubt, IsNotCastOnRowsLikeTheExamples) {
  const Rule rule = rule_for(two_names);
  EXPECT_EQ(sure_result(rule, {"Émilie Châtelet"}), "Châtelet, É.");
  EXPECT_EQ(answer(rule, {"Emmy Noether"}).cause, 0);
  EXPECT_EQ(answer(rule, {"Emmy Noether"}).explanation.reason, "");
}

TEST(Doubt, ComesFromRivalsEvenOnRowsThatWereNotSurveyed) {
  const Answer found =
      answer(Rule::load(rule_for(two_names, {"Emmy Noether"}).save()), {"John von Neumann"});
  EXPECT_EQ(found.doubt, Doubt::rivals);
  EXPECT_EQ(found.explanation.candidates[0], found.value);
  EXPECT_THAT(found.explanation.candidates, Contains("von Neumann, J."));
}

TEST(Doubt, FallsOnBlankAndStrangeRows) {
  const Rule rule = rule_for(two_names);
  EXPECT_EQ(answer(rule, {" "}).doubt, Doubt::blank);
  for (const std::string strange :
       {"12345 678", "n/a", "Hopper, Grace", "Plato", "ada@example.com", "Al Ng (retired)"}) {
    EXPECT_NE(answer(rule, {strange}).doubt, Doubt::none) << strange;
    EXPECT_NE(answer(rule, {strange}).explanation.reason, "");
  }
}

TEST(Doubt, FallsOnAUnitThatNoExampleHad) {
  // The rows that were surveyed have the shape of the odd one, and all are sure.
  const Rule eggs =
      Rule::load(rule_for({{"2.5 dz", "30"}, {"0.75 dz", "9"}, {"12 dz", "144"}, {"7 dz", "84"}},
                          {"4.5 dz", "31 dz"})
                     .save());
  EXPECT_EQ(sure_result(eggs, {"31 dz"}), "372");
  for (const char* odd : {"31 gr", "4.5 pc", "800 x"})
    EXPECT_NE(answer(eggs, {odd}).doubt, Doubt::none) << odd;

  const Rule shifted =
      rule_for({{"09:15 CET", "08:15"}, {"17:40 CET", "16:40"}, {"12:05 CET", "11:05"}});
  EXPECT_EQ(sure_result(shifted, {"14:20 CET"}), "13:20");
  EXPECT_EQ(answer(shifted, {"14:20 JST"}).doubt, Doubt::unit);

  const Rule copied =
      rule_for({{"2.5 km", "2.50 km"}, {"0.754 mi", "0.75 mi"}, {"12 km", "12.00 km"}});
  EXPECT_EQ(answer(copied, {"3.1 ft"}).value, "3.10 ft");
}

TEST(Doubt, FallsOnTheGapThatAThresholdLiesIn) {
  const Rule rule = rule_for({{"12", "low"},
                              {"88", "high"},
                              {"33", "low"},
                              {"71", "high"},
                              {"25", "low"},
                              {"94", "high"},
                              {"19", "low"},
                              {"77", "high"}});
  for (const char* open : {"34", "38", "50", "70"})
    EXPECT_NE(answer(rule, {open}).doubt, Doubt::none) << open;
  EXPECT_EQ(sure_result(rule, {"30"}), "low");
  EXPECT_EQ(sure_result(rule, {"72"}), "high");
}

TEST(Doubt, FallsOnASumOfOneNumberAndOnAYearFarAhead) {
  const Rule middle = rule_for({{"200-400", "300"}, {"1200-1500", "1350"}, {"640-700", "670"}});
  EXPECT_NE(sure_result(middle, {"900"}), "450");

  const Rule born =
      rule_for({{"24/06/81", "1981-06-24"}, {"13/02/04", "2004-02-13"}, {"30/11/67", "1967-11-30"}},
               {"21/05/99"});
  EXPECT_EQ(sure_result(born, {"21/05/12"}), "2012-05-21");
  EXPECT_EQ(answer(born, {"21/05/41"}).doubt, Doubt::unfamiliar);
}

TEST(Doubt, HasOneCauseForRowsOfOneSort) {
  const Rule rule = rule_for(two_names);
  EXPECT_EQ(answer(rule, {"Mary Ann Evans"}).cause, answer(rule, {"Jo Lee Hill"}).cause);
  EXPECT_NE(answer(rule, {"Mary Ann Evans"}).cause, answer(rule, {""}).cause);
}

TEST(Doubt, FallsOnEveryRowIfTheExamplesShowTooLittle) {
  EXPECT_EQ(answer(rule_for({{"Ann Lee", ""}, {"Bo Wu", ""}, {"Cy Ng", ""}}), {"Di Ho"}).doubt,
            Doubt::unfamiliar);
  // The first column alone would account for these two.
  Survey rows(2);
  rows.add(1, std::array<std::string_view, 2>{"F", "Eva"});
  EXPECT_FALSE(learn_rule(task_of({{"F", "Anna", "Oslo"}, {"M", "Karl", "Lima"}}), rows).rule);
}

TEST(DateOrder, IsOpenUntilARowDecides) {
  const Answer open = answer(rule_for(open_dates, {"03/04/2020"}), {"03/04/2020"});
  EXPECT_EQ(open.doubt, Doubt::date_order);
  EXPECT_THAT(open.explanation.candidates, UnorderedElementsAre("3 Apr 2020", "4 Mar 2020"));
  EXPECT_EQ(sure_result(rule_for(open_dates, {"03/04/2020", "13/04/2020"}), {"03/04/2020"}),
            "3 Apr 2020");
  EXPECT_EQ(sure_result(rule_for(open_dates, {"03/04/2020", "04/13/2020"}), {"03/04/2020"}),
            "4 Mar 2020");
}

TEST(DateOrder, IsDecidedByOneRowAmongMany) {
  Strings rows(50'000, "03/04/2020");
  rows[41'234] = "30/04/2020";
  EXPECT_EQ(sure_result(rule_for(open_dates, rows), {rows[0]}), "3 Apr 2020");
}

TEST(DateOrder, IsOpenIfRowsDecideBothWays) {
  const Rule rule = rule_for(day_first, {"03/04/2020", "13/04/2020", "04/13/2020"});
  EXPECT_EQ(answer(rule, {"03/04/2020"}).doubt, Doubt::date_order);
  EXPECT_THAT(answer(rule, {"03/04/2020"}).explanation.reason,
              HasSubstr("row 3 has the month first"));
  EXPECT_EQ(answer(rule, {"04/13/2020"}).doubt, Doubt::date_order);
  EXPECT_EQ(sure_result(rule, {"13/04/2020"}), "2020-04-13");
}

TEST(DateOrder, OfAnotherTableIsCaught) {
  const Rule saved = Rule::load(rule_for(day_first, {"03/04/2020"}).save());
  ASSERT_TRUE(saved.needs_survey());
  EXPECT_EQ(sure_result(saved.settled(survey_of({"03/04/2020"})), {"03/04/2020"}), "2020-04-03");
  EXPECT_EQ(answer(saved.settled(survey_of({"03/04/2020", "03/24/2020"})), {"03/04/2020"}).doubt,
            Doubt::date_order);
  EXPECT_FALSE(rule_for(two_names).needs_survey());
}

TEST(DateOrder, IsWatchedInRulesThatOnlyMoveDigits) {
  for (const auto& examples : std::vector<std::vector<Strings>>{
           {{"25/03/2024", "03/25/2024"}, {"04/11/2021", "11/04/2021"}},
           {{"25/03/2024", "2024-03"}, {"04/11/2021", "2021-11"}},
           {{"25/03/2024", "03"}, {"04/11/2021", "11"}, {"17/08/1999", "08"}}}) {
    const Rule rule = rule_for(examples, {"13/04/2020"});
    EXPECT_EQ(answer(rule.settled(survey_of({"03/04/2020", "03/24/2020"})), {"03/04/2020"}).doubt,
              Doubt::date_order)
        << rule.notation();
  }
}

TEST(DateOrder, CastsNoDoubtWhereItMakesNoDifference) {
  const Rule rule =
      Rule::parse(R"(x.date(day first).format("yyyy"))").settled(survey_of({"03/24/2020"}));
  EXPECT_EQ(sure_result(rule, {"03/04/2020"}), "2020");
}

TEST(DecimalMark, IsSettledByTheWholeColumn) {
  const std::vector<Strings> whole{{"1200", "1200.00"}, {"35", "35.00"}, {"7", "7.00"}};
  const std::vector<Strings> doubled{{"1200", "2400.0"}, {"35", "70.0"}, {"7", "14.0"}};
  EXPECT_EQ(answer(rule_for(doubled, {"1.250"}), {"1.250"}).doubt, Doubt::decimal_mark);
  EXPECT_EQ(answer(rule_for(doubled, {"1.250", "2,5"}), {"1.250"}).value, "2500.0");
  EXPECT_EQ(answer(rule_for(doubled, {"1.250", "2.5"}), {"1.250"}).value, "2.5");
  EXPECT_EQ(answer(rule_for(doubled, {"1.250", "2.5", "2,5"}), {"1.250"}).doubt,
            Doubt::decimal_mark);
  EXPECT_NE(answer(rule_for(whole, {"1.250"}), {"1.250"}).doubt, Doubt::none);
}

TEST(Formulas, AreSureOnlyIfAnExampleBeginsTheSameWay) {
  const Rule plain = Rule::parse("x.trim()");
  for (const std::string cell : {"=1+1", "+1", "@SUM(A1)", "-1+2", "-x", "-9%*2", "-$A$1"}) {
    EXPECT_EQ(answer(plain, {cell}).doubt, Doubt::formula) << cell;
  }
  for (const std::string number : {"-1,200.5", "-9%", "-$5.00", "-.5", "-3 €"}) {
    EXPECT_EQ(sure_result(plain, {number}), number);
  }

  const Rule phones = rule_for(
      {{"+49 30 5550", "+49305550"}, {"+1 212 555", "+1212555"}, {"+33 1 4455", "+3314455"}});
  EXPECT_EQ(sure_result(phones, {"+44 20 7946"}), "+44207946");
  EXPECT_NE(answer(phones, {"=44 20 7946"}).doubt, Doubt::none);
}

TEST(SavedRules, HoldNoneOfTheExamples) {
  const std::string saved = rule_for(two_names, {"Emmy Noether", "John von Neumann"}).save();
  for (const char* name : {"Ada", "Lovelace", "Turing", "Grace", "Noether", "Neumann"}) {
    EXPECT_THAT(saved, Not(HasSubstr(name)));
  }
}

TEST(SavedRules, AreRefusedWhereTheDataOfAStepHasChanged) {
  std::set<std::string> digests;
  for (const auto& [before, step] : std::vector<std::pair<std::string, std::string>>{
           {"x.", "country(alpha_3)"},
           {"x.", "currency(name)"},
           {"x.", "to_latin()"},
           {"x.", "from_words()"},
           {"x.", "measure(meter)"},
           {"x.", R"(zoned_date(day first, "Asia/Tokyo"))"},
           {"x.number().", R"(to_words(in "de"))"},
           {"x.number().", "convert(foot, meter)"},
           {"x.number().", "convert(yard, meter)"},
           {"x.date(day first).", R"(change_zone("UTC", "Europe/Paris"))"},
           {"x.date(day first).", R"(change_zone("UTC", "Europe/Rome"))"},
           {"x.date(day first).", R"(format_in(persian, "y/MM/dd"))"}}) {
    const bool gives_moment = step.find("zone") != std::string::npos;
    const bool gives_number = step.starts_with("from") || step.find("meter") != std::string::npos;
    const char* end = gives_moment ? R"(.format("H"))" : gives_number ? R"(.format("0"))" : "";
    auto saved = nlohmann::json::parse(Rule::parse(before + step + end).save());
    nlohmann::json& steps = saved.at("data").at("steps");
    EXPECT_TRUE(digests.insert(steps.at(step)).second) << step;
    EXPECT_NO_THROW(Rule::load(saved.dump())) << step;
    steps[step] = "other";
    EXPECT_THAT([&] { Rule::load(saved.dump()); },
                ::testing::ThrowsMessage<Error>(HasSubstr(step)));
    steps.erase(step);
    EXPECT_NO_THROW(Rule::load(saved.dump())) << step;
  }
}

TEST(SavedRules, LeanOnNoDataForMonthsOrChangesOfCase) {
  const Rule rule = Rule::parse(R"(x.date(day first, in "de").format("MMM", in "fi").headline())");
  EXPECT_THAT(rule.save(), Not(HasSubstr("\"data\"")));
}

TEST(SavedRules, DamagedAnywhereLoadOrGiveAnError) {
  const std::string saved = rule_for(day_first, {"03/04/2020"}).save();
  int errors = 0;
  for (std::size_t at = 0; at < saved.size(); ++at) {
    for (const char* patch : {"", "9", "y"}) {
      try {
        const Rule rule = Rule::load(std::string(saved).replace(at, 1, patch), "rule.json");
        RuleRunner(rule).explain(std::vector<std::string_view>(rule.columns().size(), "3/24/20"));
      } catch (const Error& error) {
        ASSERT_THAT(error.what(), HasSubstr("rule.json"));
        ++errors;
      }
    }
  }
  EXPECT_GT(errors, std::ssize(saved));
}

TEST(Surveys, DoNotDependOnHowTheRowsAreSplit) {
  Random random(1);
  Survey whole(1);
  std::array parts{Survey(1), Survey(1), Survey(1)};
  for (std::uint64_t row = 1; row <= 20'000; ++row) {
    std::string text;
    for (std::size_t count = random.below(9); count > 0; --count) {
      text += "Aab 12/.,"[random.below(9)];
    }
    const std::string_view cell = text;
    whole.add(row, {&cell, 1});
    parts[random.below(3)].add(row, {&cell, 1});
    ASSERT_EQ(text::shape_hash({&cell, 1}), text::hash_of_shape(text::shape_of({&cell, 1})));
  }
  parts[2].merge(parts[0]);
  parts[2].merge(parts[1]);

  const auto summary = [](const Survey& survey) {
    std::vector<std::uint64_t> rows;
    for (const auto* row : survey.statistics().sample()) rows.push_back(row->number);
    for (int convention = 0; convention < 4; ++convention) {
      rows.push_back(survey.statistics().witness(0, text::Convention(convention)));
    }
    return rows;
  };
  EXPECT_EQ(summary(parts[2]), summary(whole));
  EXPECT_THAT(summary(whole).size(), ::testing::AllOf(::testing::Gt(100), ::testing::Lt(200)));
}

}  // namespace
}  // namespace ostend::testing
