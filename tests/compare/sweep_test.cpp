#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <set>

#include "compare/limits.hpp"
#include "compare/plan.hpp"
#include "compare/results_file.hpp"
#include "compare/tasks/string_suite.hpp"
#include "ostend/compare.hpp"

namespace ostend::comparing {
namespace {

class Sweeps : public testing::Test {
 protected:
  Sweeps() {
    sweep.folder = testing::TempDir() + "ostend-XXXXXX";
    EXPECT_NE(mkdtemp(sweep.folder.data()), nullptr);
  }
  ~Sweeps() override { std::filesystem::remove_all(sweep.folder); }

  std::string path() const { return sweep.folder + "/results.jsonl"; }
  std::size_t lines() const { return std::ranges::count(read_text(path(), 1 << 30), '\n'); }

  Sweep sweep{.tasks = {"robot:4:5"},
              .searches = {"brute", "vlns"},
              .seeds = 6,
              .settings = {{"evaluations", {"500"}}, {"tokens.level", {"1"}}}};
};

TEST_F(Sweeps, ShardsAreEqualPartsThatMakeUpTheWhole) {
  const Plan plan(sweep, nullptr);
  std::set<std::uint64_t> keys;
  for (std::size_t index = 1; index <= 7; ++index) {
    const auto runs = plan.runs_of({index, 7});
    EXPECT_THAT(runs.size(), testing::AnyOf(8, 9));
    for (const Plan::Run run : runs) EXPECT_TRUE(keys.insert(plan.row(run).key()).second);
  }
  EXPECT_EQ(keys.size(), 60);
}

TEST_F(Sweeps, NoShardHasASearchToItself) {
  sweep.seeds = 1;
  sweep.tasks = {"robot:4:100"};
  const Plan plan(sweep, nullptr);
  const auto is_brute = [&](Plan::Run run) { return plan.row(run).variant.search == "brute"; };
  EXPECT_NEAR(std::ranges::count_if(plan.runs_of({1, 2}), is_brute), 50, 15);
}

TEST_F(Sweeps, TheSameShardRunManyTimesAtOnceRecordsEachRunOnce) {
  std::vector<std::future<SweepProgress>> rivals(4);
  for (auto& rival : rivals) rival = std::async(std::launch::async, [&] { return compare(sweep); });
  for (auto& rival : rivals) EXPECT_TRUE(rival.get().complete());
  EXPECT_EQ(lines(), 60);
  EXPECT_EQ(Results::read({sweep.folder}).runs(), 60);
}

TEST_F(Sweeps, ACutAtAnyByteLosesOnlyTheLineThatItFallsIn) {
  sweep = {.tasks = {"parity:2"}, .searches = {"sat"}, .seeds = 2, .folder = sweep.folder};
  const Plan plan(sweep, nullptr);
  std::vector<Row> rows;
  for (const Plan::Run run : plan.runs_of({})) rows.emplace_back(plan.row(run)).status = "limit";
  const std::string whole = to_line(rows[0]) + to_line(rows[1]);
  write_file(path(), whole);
  for (std::size_t cut = 0; cut < whole.size(); ++cut) {
    std::filesystem::resize_file(path(), cut);
    ResultsFile results_file(sweep.folder, plan.run_index());
    ASSERT_EQ(results_file.has(rows[0]), cut >= whole.find('\n'));
    for (const Row& row : rows) results_file.record(row, to_line(row));
    ASSERT_EQ(read_text(path(), 1 << 20), whole);
  }
}

TEST_F(Sweeps, AnInterruptOrAThrowingCallbackEndsLongRunsAndRecordsNone) {
  sweep.tasks = {"pixel:20"};
  sweep.costs = {"exact"};
  sweep.settings = {{"time", {"100"}}};
  std::atomic<bool> interrupt = false;
  EXPECT_FALSE(compare(sweep, [&](auto&) { interrupt = true; }, &interrupt).complete());
  EXPECT_THROW(compare(sweep, [](auto&) { throw std::logic_error("stop"); }), std::logic_error);
  EXPECT_EQ(lines(), 0);
}

TEST(Rows, ALongHistoryKeepsItsEnds) {
  Outcome outcome;
  for (std::uint64_t i = 0; i <= 1000; ++i) outcome.history.push_back({i / 1e3, i, 1000.0 - i});
  Row row;
  row.take(outcome);
  ASSERT_EQ(row.history.size(), limit::history_points);
  EXPECT_EQ(row.history.front().cost, 1000);
  EXPECT_EQ(row.history.back().cost, 0);
}

TEST(Rows, EveryLineOfVersionOneIsReadWhole) {
  std::size_t count = 0;
  read_rows(OSTEND_ROOT "/tests/version-1/results.jsonl",
            [&](Row&& row, std::string_view line, const Place&) {
              EXPECT_EQ(to_line(row), std::string(line) + "\n");
              ++count;
            });
  EXPECT_EQ(count, 10);
}

TEST(StringSuite, NoExampleIsBeyondTheDomain) {
  for (std::size_t number = 0; number < string_suite_size; ++number) {
    const StringExamples examples = string_suite_task(number, 20);
    const auto task = string_task(examples);
    for (std::size_t example = 0; example < examples.size(); ++example) {
      EXPECT_EQ(task->obstacle(example), "") << examples[example].first;
      EXPECT_THAT(examples[example].first, testing::Not(testing::HasSubstr("{")));
    }
  }
}

}  // namespace
}  // namespace ostend::comparing
