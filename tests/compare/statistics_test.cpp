#include "compare/report/statistics.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "compare/report/curves.hpp"
#include "compare/report/report.hpp"
#include "core/random.hpp"

namespace ostend::comparing {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Row run(const std::string& task, bool solved, Variant variant = {"brute"}) {
  return {.task = task,
          .domain = "robot",
          .variant = std::move(variant),
          .status = solved ? "solved" : "limit",
          .seconds = 1,
          .cpu_seconds = 1};
}

Rows pointers(const std::vector<Row>& rows) {
  Rows all;
  for (const Row& row : rows) all.push_back(&row);
  return all;
}

TEST(Estimates, SharesMatchNewcombesTable) {
  std::vector<double> shares(263);
  std::fill_n(shares.begin(), 81, 1);
  EXPECT_NEAR(estimate_share(shares).low, 0.2553, 1e-4);
  EXPECT_NEAR(estimate_share(shares).high, 0.3662, 1e-4);
  const Estimate none = estimate_share(std::vector<double>(20));
  EXPECT_NEAR(none.low, 0, 1e-12);
  EXPECT_NEAR(none.high, 0.1611, 1e-4);
}

TEST(Estimates, IntervalsOfSkewedTimesCoverTheMeanAboutAsOftenAsTheySay) {
  Random random(1);
  int covered = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> times(20);
    std::ranges::generate(times, [&] { return random.exponential(); });
    const Estimate estimate = estimate_amount(times);
    ASSERT_GT(estimate.low, 0);
    covered += estimate.low <= 1 && 1 <= estimate.high ? 1 : 0;
  }
  EXPECT_NEAR(covered / 2000.0, 0.95, 0.025);
}

TEST(Figures, RepeatingASearchThatDrawsNoRandomNumbersNarrowsNothing) {
  std::vector<Row> once;
  std::vector<Row> often;
  for (int task = 0; task < 8; ++task) {
    once.push_back(run(std::to_string(task), task < 6));
    often.insert(often.end(), 50, once.back());
  }
  const Figures figures = figures_of(pointers(often));
  EXPECT_EQ(figures.tasks, 8);
  EXPECT_EQ(figures.solved.mean, 0.75);
  EXPECT_EQ(figures.solved.low, figures_of(pointers(once)).solved.low);
}

TEST(Figures, TheSeedsOfALoneTaskCountSingly) {
  std::vector<Row> rows(50, run("ring", true));
  rows.resize(100, run("ring", false));
  EXPECT_NEAR(figures_of(pointers(rows)).solved.low, 0.404, 1e-3);
}

TEST(Sections, ManyVariantsAreSplitByCostAndSetting) {
  std::vector<Row> rows;
  for (const char* cost : {"staged", "exact"}) {
    for (const char* time : {"10", "2"}) {
      for (const char* search : {"vlns", "brute", "astar"}) {
        rows.push_back(run("task", true, {search, cost, {{"time", time}, {"memory", "1e9"}}}));
      }
    }
  }
  const Section section = sections_of(rows).at(0);
  EXPECT_THAT(section.labels, ElementsAre("brute", "astar", "vlns"));
  ASSERT_EQ(section.panels.size(), 4);
  EXPECT_EQ(section.panels[0].title, "cost=exact time=2");
  EXPECT_EQ(section.panels[3].title, "cost=staged time=10");
}

TEST(Curves, FollowTheHistoryInProcessorTime) {
  std::vector<Row> rows{run("a", true), run("b", false)};
  rows[0].seconds = 4;  // It had a quarter of a core.
  rows[0].evaluations = 100;
  rows[0].history = {{0, 0, 10}, {3, 75, 5}, {4, 100, 0}};
  rows[1].seconds = rows[1].cpu_seconds = 8;
  rows[1].history = {{0, 0, 1000}, {2, 9, 500}};
  const Timeline timeline(sections_of(rows).at(0));
  const auto solved = timeline.solved(pointers(rows));
  const auto cost = timeline.cost(pointers(rows));
  for (std::size_t i = 0; i < solved.size(); ++i) {
    const double moment = timeline.seconds()[i];
    EXPECT_EQ(solved[i], moment < 1 ? 0 : 0.5);
    EXPECT_EQ(cost[i], moment < 0.75 ? 1 : moment < 1 ? 0.75 : moment < 2 ? 0.5 : 0.25);
  }
}

TEST(Transfers, ASettingIsPickedOnSomeTasksAndMeasuredOnTheOthers) {
  std::vector<Row> rows;
  for (const std::string task : {"measures", "chooses"}) {
    for (const std::string cost : {"manhattan", "staged"}) {
      for (const std::string weight : {"0", "0.5", "1"}) {
        const std::string best = cost == "manhattan" ? "0" : task == "chooses" ? "1" : "0.5";
        rows.push_back(run(task, weight == best, {"astar", cost, {{"astar.weight", weight}}}));
      }
    }
  }
  const auto tunings = transfers_of(sections_of(rows)).at(0).tunings;
  EXPECT_EQ(tunings.at(0).setting, "astar.weight=0");
  EXPECT_THAT(tunings.at(0).solved, ElementsAre(1, 0));
  EXPECT_EQ(tunings.at(1).setting, "astar.weight=1");
  EXPECT_THAT(tunings.at(1).solved, ElementsAre(0, 0));
}

TEST(Reports, SayWhatMakesAComparisonUnfair) {
  std::vector<Row> rows{run("a", true), run("b", false, {"vlns", "", {{"evaluations", "9"}}})};
  rows[0].planned = 5;
  rows[1].stop = "time";
  rows[1].seconds = 2;
  EXPECT_THAT(Report(rows).caveats,
              ElementsAre(HasSubstr("lacks 3 runs"), HasSubstr("the same tasks"),
                          HasSubstr("clock stopped 1 run"), HasSubstr("50% of a core")));
}

}  // namespace
}  // namespace ostend::comparing
