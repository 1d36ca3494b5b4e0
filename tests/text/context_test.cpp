// Rules that read beyond their own row: in reference tables, and in the rows before.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <thread>

#include "core/random.hpp"
#include "ostend/derived.hpp"
#include "ostend/error.hpp"
#include "ostend/reference.hpp"
#include "tasks.hpp"
#include "text/values/indexed_table.hpp"

namespace ostend::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;
using References = std::vector<std::shared_ptr<const Reference>>;
using Kind = DerivedColumn::Kind;
using Views = std::vector<std::string_view>;

std::shared_ptr<const Reference> reference(const std::string& name,
                                           const std::vector<Strings>& rows) {
  auto table = std::make_shared<Reference>(name, rows[0]);
  for (const Strings& row : std::span(rows).subspan(1)) table->add(Views(row.begin(), row.end()));
  return table;
}

const auto parts = reference("parts", {{"code", "name", "price", "maker"},
                                       {"AX-10", "Hex bolt", "0.25", "m1"},
                                       {"BQ-22", "Wing nut", "0.40", "m2"},
                                       {"CT-31", "Spring washer", "0.15", "m1"},
                                       {"DL-47", "O'Ring, 12 mm (black)", "1.10", "m3"},
                                       {"EM-58", "Split pin", "0.05", "m2"},
                                       {"EM-58", "Cotter pin", "0.05", "m2"},
                                       {"FN-63", "Rivet", "0.08", "m3"}});

Rule rule_with(const References& references, const std::vector<Strings>& examples) {
  TextTask task = task_of(examples);
  task.references = references;
  const LearnedRule learned = learn_rule(task);
  EXPECT_EQ(learned.outcome.status, Status::solved);
  return learned.rule.value();
}

const std::vector<Strings> part_names{
    {"AX-10", "Hex bolt"}, {"BQ-22", "Wing nut"}, {"CT-31", "Spring washer"}};

TEST(References, AKeyMatchesInAnyCaseAndSpacing) {
  const Rule rule = rule_with({parts}, part_names);
  EXPECT_EQ(rule.notation(), R"(x.fetch("name" by "code" in "parts"))");
  EXPECT_EQ(sure_result(rule, {"DL-47"}), "O'Ring, 12 mm (black)");
  EXPECT_EQ(sure_result(rule, {" fn - 63"}), "Rivet");
}

TEST(References, AKeyThatIsMissingOrAmbiguousIsADoubt) {
  const Rule rule = rule_with({parts}, part_names);
  EXPECT_EQ(answer(rule, {"ZZ-99"}).doubt, Doubt::unseen_key);
  EXPECT_EQ(answer(rule, {"EM-58"}).doubt, Doubt::ambiguous_key);
  const auto run = [](const std::string& notation) {
    return answer(Rule::parse(notation).with({&parts, 1}), {"EM-58"}).doubt;
  };
  EXPECT_EQ(run(R"(x.fetch("price" by "code" in "parts"))"), Doubt::none);
  EXPECT_EQ(run(R"(x.fetch("name" by "code" in "parts") or "?")"), Doubt::ambiguous_key);
}

TEST(References, TheExactSpellingDecidesBetweenKeysThatDifferInCase) {
  const References ids{
      reference("ids", {{"id", "n"}, {"aB", "1"}, {"Ab", "2"}, {"É", "3"}, {"", "4"}})};
  const Rule rule = Rule::parse(R"(x.fetch("n" by "id" in "ids"))").with(ids);
  EXPECT_EQ(sure_result(rule, {"Ab"}), "2");
  EXPECT_EQ(sure_result(rule, {"e\u0301"}), "3");
  EXPECT_EQ(answer(rule, {"ab"}).doubt, Doubt::ambiguous_key);
  EXPECT_EQ(answer(rule, {" "}).doubt, Doubt::unseen_key);
}

TEST(References, TheKeyMayBePartOfACellAndTheValuePartOfTheResult) {
  const Rule rule = rule_with({parts}, {{"2024/AX-10/a", "Ann", "Ann: HEX BOLT"},
                                        {"2023/CT-31/bb", "Bo", "Bo: SPRING WASHER"},
                                        {"2024/BQ-22/c", "Cy", "Cy: WING NUT"}});
  EXPECT_EQ(answer(rule, {"2022/FN-63/d", "Di"}).value, "Di: RIVET") << rule.notation();
}

TEST(References, AValueIsComputedWithAsACellIs) {
  const Rule rule = rule_with(
      {parts}, {{"AX-10", "13", "3.25"}, {"BQ-22", "7", "2.80"}, {"CT-31", "110", "16.50"}});
  EXPECT_EQ(answer(rule, {"DL-47", "3"}).value, "3.30") << rule.notation();
}

TEST(References, OneTableMayGiveTheKeyOfAnother) {
  const auto makers =
      reference("makers", {{"id", "town"}, {"m1", "Ghent"}, {"m2", "Leeds"}, {"m3", "Turin"}});
  const Rule rule =
      rule_with({parts, makers}, {{"AX-10", "Ghent"}, {"BQ-22", "Leeds"}, {"CT-31", "Ghent"}});
  EXPECT_EQ(rule.references(), (Strings{"parts", "makers"}));
  EXPECT_EQ(answer(rule, {"FN-63"}).value, "Turin");
}

TEST(References, TwinColumnsAreRivals) {
  const auto staff = reference("staff", {{"id", "old id", "home", "office"},
                                         {"e1", "e1", "Ghent", "Ghent"},
                                         {"e2", "e2", "Leeds", "Leeds"},
                                         {"e3", "e3", "Turin", "Turin"},
                                         {"e4", "e4", "Porto", "Porto"},
                                         {"e5", "e5", "Basel", "Berne"},
                                         {"e6", "e7", "Malmo", "Malmo"},
                                         {"e7", "e6", "Delft", "Delft"}});
  const Rule rule = rule_with({staff}, {{"e1", "Ghent"}, {"e2", "Leeds"}, {"e3", "Turin"}});
  EXPECT_EQ(sure_result(rule, {"e4"}), "Porto");
  EXPECT_EQ(answer(rule, {"e5"}).doubt, Doubt::rivals);
  EXPECT_EQ(answer(rule, {"e6"}).doubt, Doubt::rivals);
}

TEST(References, AnAnswerForAMissingKeySettlesThatKeyAlone) {
  TextTask task = task_of(part_names);
  task.references = {parts};
  for (const Strings& row : {Strings{"ZZ-01", "Hinge"},
                             {"ZZ-02", "Latch"},
                             {"EM-58", "Cotter pin"},
                             {"YY-07", "Hook"}}) {
    task.examples.push_back({{row[0]}, row[1], /*trusted=*/true});
    const LearnedRule learned = learn_rule(task);
    ASSERT_EQ(learned.outcome.status, Status::solved) << row[0];
    EXPECT_EQ(sure_result(*learned.rule, {row[0]}), row[1]) << learned.rule->notation();
    EXPECT_EQ(sure_result(*learned.rule, {"FN-63"}), "Rivet") << learned.rule->notation();
    EXPECT_EQ(answer(*learned.rule, {"ZZ-03"}).doubt, Doubt::unseen_key);
  }
}

TEST(References, ASavedRuleNamesItsTableAndHoldsNoneOfIt) {
  const std::string saved = rule_with({parts}, part_names).save();
  for (const char* text : {"Rivet", "FN-63", "Wing nut"}) EXPECT_THAT(saved, Not(HasSubstr(text)));
  const Rule loaded = Rule::load(saved);
  EXPECT_EQ(loaded.references(), Strings{"parts"});
  EXPECT_THAT([&] { RuleRunner{loaded}; },
              ThrowsMessage<Error>(HasSubstr("needs the reference table 'parts'")));
  const References next{reference("next year", {{"name", "code"}, {"Pop rivet", "FN-63"}})};
  EXPECT_EQ(sure_result(loaded.with(next), {"FN-63"}), "Pop rivet");
  const References other{reference("parts", {{"code", "names"}})};
  EXPECT_THAT([&] { loaded.with(other); }, ThrowsMessage<Error>(HasSubstr("column 'name'")));
  EXPECT_THAT([&] { loaded.with(References{parts, parts}); },
              ThrowsMessage<Error>(HasSubstr("two reference tables")));
}

TEST(References, BadTablesAreRefused) {
  EXPECT_THROW(Reference("t", {}), Error);
  EXPECT_THROW(Reference("t", {"a", "a"}), Error);
  Reference table("t", {"a", "b"});
  EXPECT_THROW(table.add(Views{"1"}), Error);
  table.add(Views{"1", "2"});
  EXPECT_EQ(table.table()->row_of(0, "1"), 0);
  EXPECT_THROW(table.add(Views{"3", "4"}), Error);
}

TEST(References, OnlyColumnsThatMayHoldTheKeyAreIndexed) {
  auto table = std::make_shared<Reference>("t", Strings{"label", "id", "weight"});
  const auto label = [](int row) { return fmt::format("item {:x}", row * 7919); };
  const auto id = [](int row) { return fmt::format("K{:06}", row); };
  for (int row = 0; row < 5000; ++row) table->add(Views{label(row), id(row), std::to_string(row)});
  const Rule rule = rule_with({table}, {{id(7), label(7)}, {id(4100), label(4100)}});
  EXPECT_FALSE(table->table()->is_indexed(0) || table->table()->is_indexed(2));
  const auto check = [&] { EXPECT_EQ(answer(rule, {id(4999)}).value, label(4999)); };
  const std::jthread other(check);
  check();
}

/// The rows with the cells of the task's derived columns. The last cell of a row is its output.
struct Ledger {
  Ledger(const std::vector<Strings>& table, const std::vector<std::size_t>& given) {
    TextTask task = task_of(table);
    const TextTask whole = task;
    task.examples.clear();
    for (const std::size_t row : given) task.examples.push_back(whole.examples[row]);
    names = task.columns;
    for (const TextExample& example : whole.examples) rows.push_back(example.inputs);
    for (const DerivedColumn& derived : derived_columns(task)) {
      const auto own = std::ranges::find(names, derived.column) - names.begin();
      names.push_back(derived.name());
      Accumulator accumulator(derived.kind);
      for (Strings& row : rows) row.emplace_back(accumulator.next(row[own]));
    }
    task.columns = names;
    Survey survey(names.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto example = std::ranges::find(given, row);
      if (example == given.end()) survey.add(row + 1, Views(rows[row].begin(), rows[row].end()));
      if (example != given.end()) task.examples[example - given.begin()].inputs = rows[row];
    }
    const LearnedRule learned = learn_rule(task, survey);
    EXPECT_EQ(learned.outcome.status, Status::solved);
    rule = learned.rule;
  }

  Answer at(std::size_t row) const { return answer(rule.value(), rows[row], names); }

  Strings names;
  std::vector<Strings> rows;
  std::optional<Rule> rule;
};

const std::vector<Strings> meter{{"Mon", "1042", "0"},   {"Tue", "1179", "137"},
                                 {"Wed", "1420", "241"}, {"Thu", "1503", "83"},
                                 {"Fri", "1722", "219"}, {"Sat", "1890", "168"}};

TEST(EarlierRows, TheFirstRowOfADifferenceIsAQuestion) {
  const Ledger ledger(meter, {1, 2, 3});
  EXPECT_THAT(ledger.rule->notation(), HasSubstr("(y - previous(y)).format("));
  EXPECT_EQ(ledger.at(5).value, "168");
  EXPECT_EQ(ledger.at(0).doubt, Doubt::blank);
  EXPECT_THAT(ledger.at(0).explanation.reason, HasSubstr("'previous(y)' is blank"));
}

TEST(EarlierRows, AnExampleMayShowWhatTheFirstRowGets) {
  for (const char* first : {"0", "", "1042", "n/a"}) {
    std::vector<Strings> table = meter;
    table[0].back() = first;
    const Ledger ledger(table, {0, 1, 2});
    EXPECT_EQ(ledger.at(0).value, first) << ledger.rule->notation();
    EXPECT_EQ(ledger.at(4).value, "219") << ledger.rule->notation();
  }
}

TEST(EarlierRows, FillsDownOverAnyGap) {
  const Ledger ledger({{"North", "7", "North"},
                       {"", "12", "North"},
                       {"South", "3", "South"},
                       {"", "9", "South"},
                       {"", "4", "South"},
                       {"", "6", "South"},
                       {"West", "8", "West"}},
                      {0, 1, 2, 3});
  EXPECT_EQ(ledger.rule->notation(), "last_filled(x)");
  EXPECT_EQ(ledger.at(5).value, "South");
}

TEST(EarlierRows, ABalanceStartsFromItsOpeningAmount) {
  const Ledger ledger({{"12.50", "512.50"},
                       {"-80.25", "432.25"},
                       {"7.10", "439.35"},
                       {"", "439.35"},
                       {"160.65", "600.00"}},
                      {0, 1, 2});
  EXPECT_EQ(ledger.rule->notation(), R"((running_total(x) + 500).format("0.00"))");
  EXPECT_EQ(ledger.at(4).value, "600.00");
}

TEST(EarlierRows, ATotalIsNotSureInAGroupThatNoExampleIsIn) {
  const Ledger ledger({{"Ann", "120", "120"},
                       {"Ann", "345", "465"},
                       {"Ann", "218", "683"},
                       {"Ann", "104", "787"},
                       {"Bob", "150", "150"},
                       {"Bob", "260", "410"}},
                      {0, 1, 2});
  EXPECT_EQ(ledger.at(3).value, "787");
  EXPECT_NE(ledger.at(4).doubt, Doubt::none);
}

TEST(EarlierRows, APlainColumnIsPreferredAndNeedsNoOrder) {
  const Ledger ledger(
      {{"a1", "a1", "<a1>"}, {"b2", "a1", "<a1>"}, {"c3", "b2", "<b2>"}, {"d4", "c3", "<c3>"}},
      {1, 2, 3});
  EXPECT_EQ(ledger.rule->columns_in_notation(), Strings{"y"});
}

TEST(EarlierRows, NamesPrintParseAndClashWithNoColumn) {
  const Rule rule = Rule::parse(
      "previous + `previous(x)` + previous(x) + last_filled(`a b`) + running_total(x, decimal "
      "comma)");
  EXPECT_EQ(Rule::load(rule.save()).notation(), rule.notation());
  const std::span<const std::string> names = rule.columns();
  ASSERT_EQ(names.size(), 5);
  EXPECT_FALSE(DerivedColumn::named(names[0]) || DerivedColumn::named(names[1]));
  EXPECT_EQ(DerivedColumn::named(names[2]), (DerivedColumn{Kind::previous, "x"}));
  EXPECT_EQ(DerivedColumn::named(names[3]), (DerivedColumn{Kind::last_filled, "a b"}));
  EXPECT_EQ(column_label(names[4]), "running_total(x, decimal comma)");
}

TEST(EarlierRows, TotalsAreExactAndStopAtWhatIsNoNumber) {
  Accumulator total(Kind::running_total);
  EXPECT_EQ(total.next("0.10"), "0.10");
  EXPECT_EQ(total.next(" "), "0.10");
  EXPECT_EQ(total.next("$9,007,199,254,740,993.2"), "9007199254740993.30");
  EXPECT_EQ(total.next("n/a"), "");
  EXPECT_EQ(total.next("1"), "");
  EXPECT_EQ(Accumulator(Kind::running_total).next("1,5"), "");
  EXPECT_EQ(Accumulator(Kind::running_total_with_comma).next("1.200"), "1200");
}

TEST(EarlierRows, BatchesMergeToTheSameCells) {
  Random random(1);
  const Strings some{"", "", "1.5", "-20", "0.125", "7"};
  for (const Kind kind : {Kind::previous, Kind::last_filled, Kind::running_total}) {
    Accumulator whole(kind);
    Accumulator before(kind);
    for (int batch = 0; batch < 60; ++batch) {
      Accumulator own(kind);
      Accumulator resumed = before;
      for (std::size_t rows = random.below(4); rows > 0; --rows) {
        const std::string& cell = random.pick(some);
        own.add(cell);
        EXPECT_EQ(resumed.next(cell), whole.next(cell));
      }
      before.merge(own);
    }
  }
}

}  // namespace
}  // namespace ostend::testing
