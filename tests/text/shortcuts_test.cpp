// Each shortcut of the learner and the judge, against the plain interpreter.
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <set>

#include "drawer.hpp"
#include "ostend/examples.hpp"
#include "tasks.hpp"
#include "text/doubt/judge.hpp"
#include "text/language/notation.hpp"
#include "text/learning/enumerator.hpp"

namespace ostend::text {
namespace {

using testing::Strings;
using Views = std::vector<std::string_view>;

constexpr std::size_t examples = 4;

/// So many of the everyday tables, drawn at random.
std::vector<TextTask> some_tables(Random& random, std::size_t count) {
  std::set<std::filesystem::path> all;
  for (const auto& entry : std::filesystem::directory_iterator(OSTEND_ROOT "/tests/text/tables")) {
    if (entry.path().extension() == ".csv") all.insert(entry.path());
  }
  std::vector<TextTask> tables;
  while (tables.size() < count && !all.empty()) {
    const auto path = all.extract(std::next(all.begin(), random.below(all.size()))).value();
    tables.push_back(std::get<TextTask>(read_examples(path, {.format = {',', 1}})));
  }
  return tables;
}

/// Other letters and digits of the same kinds in some places, so that the shape stays.
std::string of_same_shape(std::string text, Random& random, double share) {
  for (char& byte : text) {
    if (!random.chance(share)) continue;
    if (byte >= '0' && byte <= '9') byte = static_cast<char>('0' + random.below(10));
    if (byte >= 'a' && byte <= 'z') byte = static_cast<char>('a' + random.below(26));
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>('A' + random.below(26));
  }
  return text;
}

/// The enumerator at work on a table's first rows.
struct Enumeration {
  explicit Enumeration(const TextTask& table) : spec(spec_of(table)) {}

  Specification spec_of(const TextTask& table) {
    Specification made{.names = table.columns, .statistics = statistics, .effort = effort};
    for (const TextExample& row : std::span(table.examples).first(examples)) {
      made.goals.emplace_back(row);
    }
    made.take_stock();
    return made;
  }

  Budget budget{{}, 600};
  Effort effort{budget, false};
  Statistics statistics{0};
  Specification spec;
  Enumerator enumerator{spec};
};

std::string describe(const Piece& piece, const TextTask& table) {
  return table.file + ": " + print(DecisionList{{{}, {piece}}}, table.columns);
}

TEST(Shortcuts, EveryPieceOfANodeHasTheNodesValues) {
  Random random(1);
  Interpreter plain;
  std::size_t pieces = 0;
  for (const TextTask& table : some_tables(random, 40)) {
    Enumeration work(table);
    work.enumerator.grow(30'000);
    Graph& graph = work.enumerator.graph();
    for (NodeId node = 0; node < graph.size(); ++node) {
      if (graph[node].sort == Sort::list || graph.derivations(node).empty()) continue;
      const Piece piece = graph.piece(random.pick(graph.derivations(node)));
      const auto values = work.enumerator.values_of(node);
      const bool computes = std::ranges::any_of(
          piece.steps, [](const StepPtr& step) { return step->op->from == Type::number; });
      ++pieces;
      for (std::size_t row = 0; row < examples; ++row) {
        plain.load(work.spec.goals[row].inputs);
        Value value;
        const bool has_value = plain.evaluate(piece, value);
        ASSERT_EQ(values[row].has_value(), has_value) << describe(piece, table) << ' ' << row;
        if (!has_value) continue;
        // The store drops a number's idle zeros, so a quotient may have more digits there.
        const std::size_t compared = computes ? 15 : npos;
        if (graph[node].sort == Sort::text) {
          ASSERT_EQ(values[row]->text.substr(0, compared), value.text.substr(0, compared))
              << describe(piece, table);
        } else {
          const double number = value.number.approximate();
          ASSERT_NEAR(values[row]->number.approximate(), number, 1e-13 * (1 + std::abs(number)))
              << describe(piece, table);
        }
      }
    }
  }
  EXPECT_GT(pieces, 5000);
}

/// A proposer is what gets to see the catalogue.
struct Reader : Proposer {
  using Proposer::catalogue_;
  using Proposer::Proposer;
};

TEST(Shortcuts, OneScanForAllMovesOfALandmarkGivesWhatEachMoveGives) {
  Random random(2);
  Drawer drawer(2);
  Interpreter plain;
  std::size_t results = 0;
  for (const TextTask& table : some_tables(random, 40)) {
    Enumeration work(table);
    const Catalogue& catalogue = Reader(work.enumerator).catalogue_;
    Store store(work.spec, catalogue);
    const std::string& cell = random.pick(random.pick(table.examples).inputs);
    for (const std::string& text :
         {cell, cell.substr(random.below(cell.size() + 1)), drawer.text(), std::string()}) {
      for (const Section section : {Section::picks, Section::rewrites, Section::tests}) {
        const Id* id = store.results(store.text(0, text), section);
        for (const Move& move : catalogue[section]) {
          plain.load(work.spec.goals[0].inputs);
          Value value{text};
          const bool has_value = plain.apply(move.steps, value);
          results += has_value ? 1 : 0;
          ASSERT_TRUE(has_value ? *id != failed && store[*id].text == value.text : *id == failed)
              << describe({{0}, move.steps}, table) << " on " << text;
          ++id;
        }
      }
    }
  }
  EXPECT_GT(results, 5000);
}

TEST(Shortcuts, AStencilOfAnyRuleThatGoesByShapeGivesTheRulesResult) {
  Random random(3);
  Drawer drawer(3);
  Interpreter plain;
  const Strings parts{"Ab", "xyz", "Q", "120", "7", "0", "3.75",
                      " ",  " ",   "-", ",",   "/", "(", "'s"};
  std::size_t served = 0;
  for (int trial = 0; trial < 8000; ++trial) {
    const DecisionList program = drawer.program(1);
    if (!goes_by_shape(program)) continue;
    std::string model;
    for (std::size_t count = random.between(1, 6); count > 0; --count) model += random.pick(parts);
    const std::optional<Stencil> stencil = Stencil::cut(program, Views{model});
    for (int row = 0; stencil && row < 10; ++row) {
      const std::string text = of_same_shape(model, random, 1);
      const Views cells{text};
      PaddedCells padded;
      ASSERT_TRUE(padded.load(cells));
      const std::optional<std::string_view> value = stencil->apply(padded);
      if (!value) continue;
      ++served;
      plain.load(cells);
      ASSERT_EQ(value, plain.run(program)) << print(program, Strings{"x"}) << " on " << text;
    }
  }
  EXPECT_GT(served, 1000);
}

TEST(Shortcuts, AJudgeThatHasSeenManyRowsJudgesAsANewOneDoes) {
  Random random(4);
  std::size_t rules = 0;
  for (const TextTask& table : some_tables(random, 40)) {
    TextTask task = table;
    task.examples.resize(examples);
    const std::optional<Rule> rule = learn_rule(task).rule;
    if (!rule) continue;
    ++rules;
    Judge seasoned(*rule);
    for (int row = 0; row < 300; ++row) {
      const Strings& model = random.pick(table.examples).inputs;
      Strings cells;
      for (const std::string& column : rule->columns()) {
        const auto at = std::ranges::find(table.columns, column) - table.columns.begin();
        std::string& cell = cells.emplace_back(of_same_shape(model.at(at), random, 0.2));
        // Long cells are told apart by a rougher shape, in which a word's length does not count.
        if (random.chance(0.2)) cell.insert(random.below(cell.size() + 1), random.below(3), 'e');
      }
      const Views views(cells.begin(), cells.end());
      Judge fresh(*rule);
      const Guess quick = seasoned.apply(views);
      const Guess slow = fresh.apply(views);
      const auto fields = [](const Guess& guess) {
        return std::tuple(guess.value, guess.doubt, guess.cause, guess.confidence, guess.signature);
      };
      ASSERT_EQ(fields(quick), fields(slow))
          << table.file << ": " << rule->notation() << " on " << ::testing::PrintToString(cells);
    }
  }
  EXPECT_GT(rules, 15);
}

TEST(Shortcuts, TraitsThatFollowTheShapeAreTheSameForAllTextsOfIt) {
  Random random(6);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (std::size_t count = random.between(1, 4); count > 0; --count) {
      text +=
          random.pick(std::array{"1", "25", ",250", ".125", ".50", "-", " ", "'000", "Ab", "e"});
    }
    const std::string other = of_same_shape(text, random, 1);
    ASSERT_EQ(shape_traits_of(whole(text)), shape_traits_of(whole(other)))
        << text << " and " << other;
  }
}

TEST(Shortcuts, AnIsoDateIsReadAsItIsWithASpaceBeforeIt) {
  Random random(1);
  const auto two = [&](std::size_t most) {
    return std::to_string(100 + random.below(most)).substr(1);
  };
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = two(30) + two(100) + "-" + two(14) + "-" + two(33);
    if (random.chance(0.7))
      text += random.pick(Strings{" ", "T"}) + two(26) + ":" + two(62) + ":" + two(62);
    const DateReading reading{DateOrder(random.below(3))};
    const auto read = [&](const std::string& spelled) {
      Notes notes = 0;
      const Moment moment = read_moment(spelled, reading, notes).value_or(Moment());
      return std::tuple(moment.seconds.approximate(), moment.known, notes);
    };
    ASSERT_EQ(read(text), read(" " + text)) << text;
  }
}

TEST(Shortcuts, ASurveyPassesOverNoCellThatShowsAConvention) {
  Random random(5);
  std::size_t witnesses = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string cell;
    for (std::size_t count = random.between(1, 6); count > 0; --count) {
      cell += random.pick(std::array{"1", "03", "25", "250", "2024", ".", ",", "/", "-", " ", "'"});
    }
    const std::array wanted{std::pair(std::size_t{0}, Convention(random.below(4)))};
    const auto shows = [&](std::string_view text) {
      Statistics statistics(1);
      statistics.want_only(wanted);
      statistics.add(1, {&text, 1});
      return statistics.witness(0, wanted[0].second) == 1;
    };
    // A cell this long is read without the quick count of its signs.
    const bool in_full = shows(cell + std::string(256, '\n'));
    ASSERT_EQ(shows(cell), in_full) << cell;
    witnesses += in_full ? 1 : 0;
  }
  EXPECT_GT(witnesses, 200);
}

}  // namespace
}  // namespace ostend::text
