#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <set>

#include "drawing.hpp"
#include "search/search.hpp"
#include "tokens/library.hpp"
#include "tokens/simplify.hpp"

namespace ostend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Options with_search(std::string_view name) {
  return Options().set("search", name).set("time", 100);
}

TEST(Learn, EverySearchSolvesEveryDomain) {
  Random random(1);
  const std::string robot = drawing::robot(random, 9);
  const std::string blank = drawing::picture(random, 8, 6, 0);
  const std::array tasks{
      parse_facts(drawing::fact(robot, drawing::robot(random, 9))),
      parse_facts(drawing::fact(blank, drawing::picture(random, 8, 6, 0.4))),
      parse_facts(
          drawing::fact(drawing::picture(random, 3, 3, 1), "w(_,_,3,3,[1,0,1,0,1,0,1,0,1])")),
      string_task({{"12 otters", "Otters"}, {"7 ёжиков", "Ёжиков"}, {"1024 bats", "Bats"}})};
  for (const std::string_view name : search::search_names()) {
    for (const auto& task : tasks) {
      const Learned learned = learn(*task, with_search(name));
      EXPECT_EQ(learned.outcome.status, Status::solved) << name << task->vocabulary->domain;
      EXPECT_EQ(learned.cost, 0);
    }
  }
}

TEST(Learn, TheSameSeedAndEvaluationsGiveTheSameAnswer) {
  const auto task = string_task({{"Mr Abel Tasman, 1603", "ATasman3"},
                                 {"Dame Jo Eve Brand, 57", "JBrand7"},
                                 {"Sir Wil Yu, 99810", "WYu0"}});
  for (const std::string_view name : search::search_names()) {
    for (const int threads : {1, 3}) {
      Options options = with_search(name).set("threads", threads).set("evaluations", 150'000);
      const Learned first = learn(*task, options.set("seed", 7));
      for (int again = 0; again < 3; ++again) {
        const Learned second = learn(*task, options);
        EXPECT_EQ(second.program.notation(), first.program.notation()) << name << threads;
        EXPECT_EQ(second.outcome.evaluations, first.outcome.evaluations) << name << threads;
        EXPECT_EQ(second.outcome.status, first.outcome.status) << name << threads;
      }
    }
  }
}

/// What the program makes of up to four random inputs. Null if it fails on all that were drawn.
std::unique_ptr<Task> examples_of(const Program& hidden, Random& random) {
  const std::string& domain = hidden.vocabulary().domain;
  const bool irregular = random.chance(0.15);
  StringExamples pairs;
  for (int tries = 0; tries < 20 && pairs.size() < 4; ++tries) {
    const std::string input =
        domain == "robot"   ? drawing::robot(random, 6)
        : domain == "pixel" ? drawing::picture(random, 4, 3, 0.3)
                            : to_utf8(drawing::text(random, random.between(1, 12), irregular));
    const auto start = domain == "string" ? string_task({{input, ""}}) : parse_facts(input);
    const Replay replay = start->replay(hidden, 0);
    if (replay.failure.empty()) pairs.emplace_back(input, replay.result);
  }
  if (pairs.empty()) return nullptr;
  if (domain == "string") return string_task(pairs);
  std::string facts;
  for (const auto& [input, output] : pairs) facts += drawing::fact(input, output);
  return parse_facts(facts);
}

TEST(Learn, ARandomProgramIsLearnedFromItsExamplesAndSurvivesSaving) {
  Random random(2);
  for (const char* domain : {"string", "robot", "pixel"}) {
    int solved = 0;
    for (int tasks = 0; tasks < 40;) {
      const Program hidden = drawing::program(domain, random, 4, 1);
      const auto task = examples_of(hidden, random);
      if (!task) continue;
      ++tasks;
      const Learned learned = learn(*task, with_search("auto").set("evaluations", 400'000));
      ASSERT_NE(learned.outcome.status, Status::impossible) << hidden.notation();
      const Score loaded = score(Program::load(learned.program.save()), *task);
      EXPECT_EQ(loaded.correct, learned.train.correct);
      EXPECT_EQ(loaded.perfect(), learned.outcome.status == Status::solved);
      solved += loaded.perfect() ? 1 : 0;
    }
    EXPECT_GE(solved, 38) << domain;
  }
}

TEST(Learn, StopsBetweenLargeExamples) {
  Random random(3);
  std::string facts;
  for (int count = 0; count < 300; ++count) {
    facts +=
        drawing::fact(drawing::picture(random, 64, 64, 0.5), drawing::picture(random, 64, 64, 0.5));
  }
  const std::atomic<bool> interrupt = true;
  Options options = with_search("vlns");
  options.interrupt = &interrupt;
  const Learned learned = learn(*parse_facts(facts), options);
  EXPECT_EQ(learned.outcome.status, Status::interrupted);
  EXPECT_EQ(learned.outcome.evaluations, 0);
  EXPECT_EQ(learned.notes.at(0), "a limit came before all examples were scored");
}

TEST(Learn, NamesWhatCannotFitAndFitsTheRest) {
  const Learned learned = learn(
      *string_task({{"#one", "one"}, {"#two", "too"}, {"#six", "six"}, {"#six", "si"}, {"", ""}}));
  EXPECT_EQ(learned.outcome.status, Status::impossible);
  EXPECT_EQ(learned.program.notation(), "[Drop]");
  EXPECT_EQ(learned.train.correct, 2);
  EXPECT_THAT(learned.notes, ElementsAre(HasSubstr("example 2: 'too' is not a subsequence"),
                                         HasSubstr("example 4: it has the same input as example 3"),
                                         HasSubstr("example 5: every token fails")));
}

Options bounded() {
  return with_search("auto").set("evaluations", 2'000'000).set("auto.patience", 20'000);
}

/// What a program of strings makes of random inputs on which it does not fail.
StringExamples outputs_of(std::string_view notation, std::size_t count, Random& random) {
  const Program hidden = Program::parse(notation, vocabulary_of("string"));
  StringExamples pairs;
  while (pairs.size() < count) {
    std::string input(random.between(6, 14), ' ');
    for (char& each : input) each = random.pick(std::string_view("abcdeABCDE123 "));
    const Replay replay = replay_string(hidden, input);
    if (replay.failure.empty() && !replay.result.empty()) pairs.emplace_back(input, replay.result);
  }
  return pairs;
}

constexpr std::string_view swap_case =
    "[LoopWhile(NotAtEnd [If(IsUppercase [MakeLowercase] [MakeUppercase]), MoveRight]),"
    " If(IsUppercase [MakeLowercase] [MakeUppercase])]";
constexpr std::string_view last_word_up =
    "[LoopWhile(NotAtEnd [MoveRight]), LoopWhile(IsNotSpace [MakeUppercase, MoveLeft])]";

TEST(Growth, BuildsBodiesThatNoInventedTokenHas) {
  Random random(5);
  for (const std::string_view hidden : std::initializer_list<std::string_view>{
           swap_case,
           "[Drop, LoopWhile(NotAtEnd [If(IsNumber [MoveRight, MakeUppercase] [MoveRight])])]",
           "[LoopWhile(NotAtEnd [If(IsUppercase [Drop] [MakeUppercase, MoveRight])])]"}) {
    for (const int threads : {1, 3}) {
      const auto task = string_task(outputs_of(hidden, 10, random));
      const Learned learned = learn(*task, bounded().set("threads", threads));
      EXPECT_TRUE(score(learned.program, *string_task(outputs_of(hidden, 30, random))).perfect())
          << hidden << " became " << learned.program.notation();
    }
  }
}

TEST(Growth, RollsARepeatedPatternIntoALoop) {
  const auto stairs = [](int steps) {
    const int width = 2 * steps + 1;
    const std::vector<int> blank(static_cast<std::size_t>(width) * (steps + 1));
    std::vector<int> drawn = blank;
    for (int x = 0; x < 2 * steps; ++x) drawn[x / 2 * width + x] = 1;
    const auto state = [&](const std::vector<int>& cells) {
      return fmt::format("w(1,1,{},{},[{}])", width, steps + 1, fmt::join(cells, ","));
    };
    return drawing::fact(state(blank), state(drawn));
  };
  const Learned learned = learn(*parse_facts(stairs(2) + stairs(3) + stairs(5)), bounded());
  EXPECT_TRUE(score(learned.program, *parse_facts(stairs(9))).perfect())
      << learned.program.notation();
}

TEST(Growth, SpelledTokensAssembleIntoTheirProgram) {
  Random random(6);
  for (int count = 0; count < 100; ++count) {
    const Program program = drawing::program("string", random);
    search::Candidate candidate;
    std::ranges::transform(program.code(), std::back_inserter(candidate), tokens::spell);
    EXPECT_THAT(tokens::Library().assemble(candidate), testing::ElementsAreArray(program.code()));
  }
}

TEST(Outliers, WrongOutputsAreNamedAndTheRestLearned) {
  struct Case {
    std::string_view hidden;
    std::size_t examples;
    std::vector<std::size_t> wrong;
  };
  Random random(7);
  for (const auto& [hidden, examples, wrong] :
       {Case{last_word_up, 10, {7}}, Case{last_word_up, 40, {31}},
        Case{last_word_up, 40, {13, 17, 22}}}) {
    StringExamples pairs = outputs_of(hidden, examples, random);
    std::vector<testing::Matcher<std::string>> notes;
    for (const std::size_t example : wrong) {
      pairs[example].second.erase(2, 1);
      notes.push_back(testing::StartsWith(fmt::format("example {}: set aside", example + 1)));
    }
    const Learned learned = learn(*string_task(pairs), bounded().set("threads", 1));
    EXPECT_EQ(learned.outcome.status, Status::limit);
    EXPECT_EQ(learned.train.correct, examples - wrong.size());
    EXPECT_THAT(learned.notes, testing::ElementsAreArray(notes));
    EXPECT_TRUE(score(learned.program, *string_task(outputs_of(hidden, 30, random))).perfect());
  }
}

TEST(Outliers, ARareCaseWithAPlainProgramIsKept) {
  const auto task = string_task(
      {{"#a", "a"}, {"#bc", "bc"}, {"#d", "d"}, {"#ef", "ef"}, {"#g", "g"}, {"hi", "hi"}});
  EXPECT_EQ(learn(*task, with_search("auto")).outcome.status, Status::solved);
}

TEST(Outliers, NoneIsSetAsideUnlessAllowedOrAmongFewExamples) {
  Random random(8);
  StringExamples pairs = outputs_of(last_word_up, 6, random);
  pairs[0].second.erase(2, 1);
  Options options = with_search("auto").set("evaluations", 400'000);
  EXPECT_EQ(learn(*string_task(pairs), options).notes.size(), 1);
  EXPECT_TRUE(learn(*string_task({pairs.begin(), pairs.begin() + 4}), options).notes.empty());
  EXPECT_TRUE(learn(*string_task(pairs), options.set("tokens.outliers", "false")).notes.empty());
}

TEST(Learn, CharactersWithoutAOneToOneCaseWork) {
  const Learned learned =
      learn(*string_task({{"straße", "STRASSE"}, {"λόγος", "ΛΌΓΟΣ"}, {"ılık su", "ILIK SU"}}));
  EXPECT_EQ(learned.outcome.status, Status::solved);
  EXPECT_TRUE(
      score(learned.program, *string_task({{"weiß und grün", "WEISS UND GRÜN"}})).perfect());
}

TEST(Learn, SizesBeyondTheFastCaseWork) {
  Random random(3);
  StringExamples long_strings;
  for (int count = 0; count < 100; ++count) {
    const std::string tail = "a" + to_utf8(drawing::text(random, 900));
    long_strings.emplace_back(std::string(random.between(1, 99), '7') + tail, "A" + tail.substr(1));
  }
  const std::string blank = drawing::picture(random, 64, 64, 0);
  for (const auto& task :
       {string_task(long_strings),
        parse_facts("pos(w(3,996,871,40,0,1000),w(500,500,13,620,0,1000))."),
        parse_facts(drawing::fact(blank, drawing::picture(random, 64, 64, 0.4)))}) {
    EXPECT_EQ(learn(*task, with_search("auto")).outcome.status, Status::solved);
  }
}

TEST(Learn, VlnsDoesNotThrowALongProgramAway) {
  Random random(4);
  const std::string blank = drawing::picture(random, 64, 64, 0);
  const auto task = parse_facts(drawing::fact(blank, drawing::picture(random, 64, 64, 0.4)));
  const Options options = with_search("vlns").set("threads", 1).set("evaluations", 3'000'000);
  EXPECT_EQ(learn(*task, options).outcome.status, Status::solved);
}

TEST(Invention, LeavesOutUselessAndEquivalentTokens) {
  const auto task = string_task({{"Ada King, 36 years", "ADA"}, {"J. von Neumann 53", "J"}});
  const std::array<std::size_t, 2> examples{0, 1};
  const Budget budget(Options().set("tokens.sequence", 3), 100);
  const tokens::Library library = tokens::invent(*task, examples, 2, budget);
  std::set<std::string> texts;
  for (search::Choice choice = 0; choice < library.alphabet(2).size(); ++choice) {
    texts.insert(Program(task->vocabulary, library.assemble({choice})).notation());
  }
  for (const char* kept : {"[Drop, MoveRight, Drop]", "[LoopWhile(IsNotSpace [Drop])]",
                           "[If(IsSpace [Drop] [MoveRight])]",
                           "[LoopWhile(NotAtEnd [If(IsUppercase [MoveRight] [Drop])])]"}) {
    EXPECT_TRUE(texts.contains(kept)) << kept;
  }
  for (const char* gone :
       {"[MoveRight, MoveLeft]", "[MakeUppercase, Drop]", "[LoopWhile(AtEnd [MoveRight])]",
        "[LoopWhile(IsSpace [MakeUppercase])]", "[If(IsLowercase [MakeUppercase] [])]"}) {
    EXPECT_FALSE(texts.contains(gone)) << gone;
  }
}

TEST(Simplify, TakesOutNeedlessTokensAtAnyDepth) {
  const auto task = string_task({{"12abc", "abc"}, {"7de", "de"}});
  const Program padded = Program::parse(
      "[MoveRight, MoveLeft, If(AtStart [LoopWhile(IsNumber [MakeUppercase, Drop])] [Drop]),"
      " If(IsSpace [Drop] []), MoveRight]",
      task->vocabulary);
  const std::array<std::size_t, 2> examples{0, 1};
  std::vector simple(padded.code().begin(), padded.code().end());
  tokens::simplify(simple, *task->machine(examples, 0), Budget(Options(), 100));
  EXPECT_EQ(Program(task->vocabulary, simple).notation(), "[LoopWhile(IsNumber [Drop])]");
}

}  // namespace
}  // namespace ostend
