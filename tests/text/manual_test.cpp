// Runs the examples in docs/rules.md.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <fstream>
#include <set>

#include "ostend/reference.hpp"
#include "tasks.hpp"
#include "text/doubt/model.hpp"
#include "text/language/operators.hpp"

namespace ostend::testing {
namespace {

Strings manual() {
  std::ifstream file(OSTEND_ROOT "/docs/rules.md");
  Strings lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

/// The rows of every table with that header, their cells without the backquotes.
std::vector<Strings> rows_under(const std::string& header) {
  std::vector<Strings> rows;
  bool inside = false;
  for (const std::string& line : manual()) {
    if (inside && line.starts_with("| ")) {
      Strings& cells = rows.emplace_back(absl::StrSplit(line.substr(2, line.size() - 4), " | "));
      for (std::string& cell : cells) {
        if (cell.starts_with('`')) cell = cell.substr(1, cell.size() - 2);
        absl::StrReplaceAll({{"\\|", "|"}}, &cell);
      }
    }
    inside = line == header || (inside && !line.empty());
  }
  return rows;
}

TEST(Manual, ShowsEveryStepWithItsTrueResult) {
  auto parts = std::make_shared<Reference>("parts", Strings{"code", "name", "price"});
  for (const Strings& row : rows_under("| code | name | price |")) {
    parts->add(std::vector<std::string_view>(row.begin(), row.end()));
  }
  const std::array<std::shared_ptr<const Reference>, 1> references{parts};
  std::set<const text::Operator*> shown;
  for (const Strings& row : rows_under("| Rule | x | Result |")) {
    const Rule rule = Rule::parse(row[0]).with(references);
    EXPECT_EQ(answer(rule, {row[1]}).value.value_or("-"), row[2]) << row[0];
    EXPECT_EQ(rule.notation(), row[0]);
    text::each_step(rule.model().program,
                    [&](const text::Piece&, const text::Step& step) { shown.insert(step.op); });
  }
  for (const text::Operator& op : text::operators()) EXPECT_TRUE(shown.contains(&op)) << op.name;
}

TEST(Manual, ShowsEveryClassWithItsTrueMatch) {
  const std::vector<Strings> rows = rows_under("| Class | Matches | In | First match |");
  EXPECT_EQ(rows.size(), text::token_classes().size());
  for (const Strings& row : rows) {
    EXPECT_EQ(result("x.take(1st " + row[0] + ")", row[2]), row[3]) << row[0];
  }
}

TEST(Manual, RulesAreInTheirPrintedForm) {
  int count = 0;
  bool inside = false;
  for (const std::string& line : manual()) {
    if (line.starts_with("```")) {
      inside = line == "```rule";
    } else if (inside) {
      EXPECT_EQ(Rule::parse(line).notation(), line);
      ++count;
    }
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace ostend::testing
