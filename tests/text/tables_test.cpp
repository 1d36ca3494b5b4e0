// Learns each of the tables in tests/text/tables from its first rows.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "ostend/table.hpp"
#include "tasks.hpp"

namespace ostend::testing {
namespace {

const std::filesystem::path folder = OSTEND_ROOT "/tests/text/tables";

constexpr std::size_t examples = 4;

/// In these the first rows leave the rule open, or the language cannot say it. A wrong guess is
/// allowed, but not a sure one.
const std::set<std::string> open_tables{
    "address_street_only", "date_weekend", "name_nickname", "number_height",
    "phone_international", "text_yes_no",  "url_drop_query"};

Strings table_names() {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".csv") names.insert(entry.path().stem());
  }
  return {names.begin(), names.end()};
}

class Tables : public ::testing::TestWithParam<std::string> {};

TEST_P(Tables, AreFilledRightOrDoubted) {
  const Table table =
      read_table(folder / (GetParam() + ".csv"), {.delimiter = ',', .header_row = 1});
  TextTask task{{table.header.names.begin(), table.header.names.end() - 1}};
  Survey survey(task.columns.size());
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    const Strings& row = table.rows[index];
    if (index < examples) {
      task.examples.push_back({{row.begin(), row.end() - 1}, row.back()});
    } else {
      survey.add(index, std::vector<std::string_view>(row.begin(), row.end() - 1));
    }
  }
  const Rule rule = learn_rule(task, survey).rule.value();
  SCOPED_TRACE(rule.notation());
  const Rule loaded = Rule::load(rule.save());
  const Rule parsed = Rule::parse(rule.notation());
  EXPECT_EQ(loaded.save(), rule.save());

  for (const Strings& row : std::span(table.rows).subspan(examples)) {
    const Answer found = answer(rule, row, task.columns);
    if (found.doubt == Doubt::none || !open_tables.contains(GetParam())) {
      EXPECT_EQ(found.value, row.back());
    }
    EXPECT_EQ(answer(loaded, row, task.columns), found);
    EXPECT_EQ(answer(parsed, row, task.columns).value, found.value);
  }
}

INSTANTIATE_TEST_SUITE_P(Everyday, Tables, ::testing::ValuesIn(table_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace ostend::testing
