// Learns each of the tables in tests/text/tables from its first rows. How many rows must be
// right, and sure, is held by tests/cli/test_accuracy.py.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "ostend/examples.hpp"
#include "tasks.hpp"

namespace ostend::testing {
namespace {

const std::filesystem::path folder = OSTEND_ROOT "/tests/text/tables";

constexpr std::size_t examples = 4;

Strings table_names() {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".csv") names.insert(entry.path().stem());
  }
  return {names.begin(), names.end()};
}

class Tables : public ::testing::TestWithParam<std::string> {};

TEST_P(Tables, AreFilledRightOrDoubted) {
  const auto table =
      std::get<TextTask>(read_examples(folder / (GetParam() + ".csv"), {.format = {',', 1}}));
  const auto rest = std::span(table.examples).subspan(examples);
  const TextTask task{
      table.columns, table.target, {table.examples.begin(), table.examples.begin() + examples}};
  Survey survey(task.columns.size());
  for (const TextExample& row : rest) {
    survey.add(row.line - 2, std::vector<std::string_view>(row.inputs.begin(), row.inputs.end()));
  }
  const std::optional<Rule> learned = learn_rule(task, survey).rule;
  if (!learned) GTEST_SKIP() << "no rule";
  const Rule& rule = *learned;
  SCOPED_TRACE(rule.notation());
  const Rule loaded = Rule::load(rule.save());
  const Rule parsed = Rule::parse(rule.notation());
  EXPECT_EQ(loaded.save(), rule.save());

  for (const TextExample& example : rest) {
    const Strings& row = example.inputs;
    const Answer found = answer(rule, row, task.columns);
    if (found.doubt == Doubt::none) {
      EXPECT_EQ(found.value, example.output);
    }
    EXPECT_EQ(answer(loaded, row, task.columns), found);
    EXPECT_EQ(answer(parsed, row, task.columns).value, found.value);
  }
}

INSTANTIATE_TEST_SUITE_P(Everyday, Tables, ::testing::ValuesIn(table_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace ostend::testing
