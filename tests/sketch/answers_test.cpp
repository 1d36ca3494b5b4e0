// What is asked of an answer and said about it: its text, its size and the examples that it gives
// up.
#include <nlohmann/json.hpp>

#include "core/json.hpp"
#include "random_sketch.hpp"

namespace ostend::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// `op` is 1, `at` is 2, and `spare` is not read.
const std::string pinned_down = R"(
OPS = ["inc", "dec"]
op = Param(OPS)
at = Param(3)
spare = Param(["same", "same"])[2]
op.observe_value(1)
at.observe_value(2)
)";

std::string printed(const std::string& body, std::vector<std::string>* warnings = nullptr) {
  return solve(sketch_of(pinned_down + "@Print()\ndef Show():\n" + body))
      .programs.at(0)
      .text(warnings);
}

TEST(Printing, TablesShowNamesAndMarkWhatIsNotRead) {
  const SketchProgram program = solve(sketch_of(pinned_down)).programs.at(0);
  EXPECT_EQ(program.text(), "op    = dec\nat    = 2\nspare = same? same?\n");
  EXPECT_THAT(program.unread(), ElementsAre("spare_0", "spare_1"));
  EXPECT_EQ(SketchProgram::load(program.save()).text(), program.text());

  Json saved = Json::parse(program.save());
  saved.erase("unread");
  EXPECT_EQ(SketchProgram::load(saved.dump()).text(),
            "op    = dec\nat    = 2\nspare = same same\n");
  saved["unread"] = {4};
  EXPECT_THROW(SketchProgram::load(saved.dump()), Error);
}

TEST(Printing, IsPythons) {
  EXPECT_EQ(printed(R"( print(op, at + 1, "a\tb", OPS[0], ['x', 'y'][op]))"), "dec 3 a\tb inc y\n");
  EXPECT_EQ(printed(R"( print(f"{{{op:<5}}}|{at * 5:>3}|{'a' if at == 2 else 'b'}\"", f''))"),
            "{dec  }| 10|a\" \n");
  EXPECT_EQ(
      printed(" for i in range(at): print(i, end=', ')\n print()\n p = op\n print(p, end='')"),
      "0, 1, \ndec\n");
  EXPECT_EQ(printed(R"( print(f"{spare[0]} {0 * spare[1] + at}.", spare[1], op))"),
            "same? 2?. same? dec\n");
  EXPECT_EQ(printed(" print('\x1b')").find('\x1b'), std::string::npos);
}

TEST(Printing, AFailureLeavesTheTables) {
  for (const auto& [body, cause] :
       std::map<std::string, std::string>{{" print(opp)", "did you mean 'op'"},
                                          {" print(1 / (at - 2))", "division by zero"},
                                          {" print(OPS[at])", "out of the list's range"},
                                          {" print(y)\ny = Var(2)", "sees only Params"},
                                          {" print(op, sep='')", "the only keyword"},
                                          {" op.set_to(1)", "only compute and print"},
                                          {" print(spare)", "a number or a string"}}) {
    std::vector<std::string> warnings;
    EXPECT_THAT(printed(body, &warnings), HasSubstr("op    = dec"));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(cause)));
  }
}

TEST(Printing, MistakesAreNamed) {
  for (const auto& [model, cause] : std::map<std::string, std::string>{
           {"p = Param(['a', 1])", "only plain strings"},
           {"p = Param('a')", "expected a number"},
           {"print(1)", "a statement of a @Print function"},
           {"x = f'{1'", "expected '}'"},
           {"x = f'1}'", "closes no field"},
           {"x = f'{1:5}'", "is padded as in"},
           {"x = '\\q'", "the escapes are"},
           {"n = ['a']\nv = Var(2)\nv.set_to(n)", "a list of names"},
           {"@Print()\ndef A(x): pass", "takes no arguments"},
           {"@Print()\ndef A(): pass\n@Print()\ndef B(): pass", "only one @Print"}}) {
    EXPECT_THAT(error_of(sketch_of(model)), HasSubstr(cause));
  }
}

TEST(Printing, UnreadParamsMayTakeAnyValues) {
  Random random(1);
  std::size_t marked = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const auto [sketch, expected] = random_sketch(seed);
    if (expected.empty()) continue;
    Values values;
    for (const SketchCell& param : solve(sketch, by("sat")).programs.at(0).params()) {
      values.push_back(param.unread ? random.below(param.size) : *param.value);
      marked += param.unread ? 1 : 0;
    }
    ASSERT_TRUE(expected.contains(values)) << sketch.model.text << sketch.data->text;
  }
  EXPECT_GT(marked, 100);
}

TEST(Hypers, ChangeInTheSetsThatAgreed) {
  Sketch sketch = example("turing-increment");
  sketch.hyper_values = {{"numHeadStates", 3}, {"numTimesteps", 7}};
  const SketchResult result = solve(sketch, by("auto"));
  ASSERT_EQ(result.scores.size(), 2);
  const SketchProgram loaded = SketchProgram::load(result.programs.at(0).save());
  EXPECT_EQ(loaded.params().size(), 3 * 3 * 3);
  const Json sets = Json::parse(Json::parse(loaded.save())["hypers"].get<std::string>());
  EXPECT_NE(sets.front()["numTimesteps"], sets.back()["numTimesteps"]);

  sketch.hyper_values["numHeadState"] = 1;
  EXPECT_THAT(error_of(sketch), HasSubstr("did you mean 'numHeadStates'"));
}

TEST(Minimize, ShowsEachAnswerAndProvesTheLast) {
  Sketch sketch = example("circuit-majority");
  sketch.hyper_values["numGates"] = 6;
  std::vector<std::size_t> params;
  const auto note = [&](const SketchResult& result) {
    params.push_back(result.programs.at(0).params().size());
  };
  const SketchResult result =
      solve(sketch, by("auto"), {.minimize = "numGates", .on_smaller = note});
  EXPECT_THAT(params, ElementsAre(24, 20, 16));
  EXPECT_EQ(result.outcome.status, Status::solved);
  EXPECT_EQ(result.least.value().value, 4);
  EXPECT_TRUE(result.least.value().proved);
  EXPECT_EQ(SketchProgram::load(result.programs.at(0).save()).params().size(), 16);

  const SketchResult cut =
      solve(sketch, by("chains").set("evaluations", 2e7), {.minimize = "numGates"});
  EXPECT_EQ(cut.outcome.status, Status::solved);
  EXPECT_EQ(cut.outcome.stop, Stop::evaluations);
  EXPECT_LE(cut.outcome.evaluations, 2e7);
  EXPECT_FALSE(cut.least.value().proved);

  sketch.hyper_values["numGates"] = 2;
  const SketchResult none = solve(sketch, by("auto"), {.minimize = "numGates"});
  EXPECT_EQ(none.outcome.status, Status::impossible);
  EXPECT_FALSE(none.least);
}

TEST(Minimize, EndsAtZeroOrWhereTheModelDoesNotApply) {
  const auto least = [](const std::string& model) {
    return solve(sketch_of("n = Hyper()\np = Param(2)[n]\n" + model, "", R"({"n": 4})"), by("sat"),
                 {.minimize = "n"});
  };
  EXPECT_EQ(least("").least.value().value, 0);
  const SketchResult result = least("p[1].observe_value(1)");
  EXPECT_EQ(result.least.value().value, 2);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("with n = 1 the model does not apply")));
}

TEST(WrongLabels, EverySearchNamesThem) {
  for (const std::string_view search : sketch_searches()) {
    const bool proves = search == "auto" || search == "sat";
    const Options options = by(search).set("evaluations", search == "chains" ? 3e6
                                                          : proves           ? 1e9
                                                                             : 1e5);
    const SketchResult result = solve(example("automaton-noisy"), options, {.errors = 5});
    ASSERT_EQ(result.outcome.status, Status::solved) << search;
    EXPECT_THAT(result.wrong.value().indices, ElementsAre(9, 22)) << search;
    EXPECT_EQ(result.wrong.value().fewest, proves) << search;
    EXPECT_EQ(result.scores.at(0).score.correct, 29);
  }
  EXPECT_EQ(solve(example("automaton-noisy"), by("auto"), {.errors = 1}).outcome.status,
            Status::impossible);
}

TEST(WrongLabels, TheFewestAreThoseOfExhaustiveSearch) {
  Random random(2);
  for (int round = 0; round < 100; ++round) {
    // The best constant is the commonest label.
    Json data = Json::array();
    Values votes(4);
    for (std::size_t count = random.between(1, round % 10 == 0 ? 300 : 12); count > 0; --count) {
      const std::size_t label = data.size() > 20 && random.chance(0.97) ? 3 : random.below(4);
      ++votes[label];
      data.push_back({{"y", label}});
    }
    const std::size_t most = std::ranges::max(votes);
    const std::size_t fewest = data.size() - most;
    const std::size_t errors = std::max<std::size_t>(2, fewest + random.below(4)) - 1;
    const SketchResult result =
        solve(sketch_of("p = Param(4)\ny = Output(4)\ny.set_to(p)", data.dump()),
              by("auto").set("threads", 1 + round % 2).set("sat.lazy", round % 3 > 0),
              {.solutions = 9, .errors = errors});
    ASSERT_EQ(result.outcome.status, fewest <= errors ? Status::solved : Status::impossible)
        << data;
    if (fewest > errors) continue;
    ASSERT_EQ(result.wrong.value().indices.size(), fewest) << data;
    ASSERT_TRUE(result.wrong.value().fewest);
    ASSERT_EQ(result.programs.size(), std::ranges::count(votes, most)) << data;
  }
}

}  // namespace
}  // namespace ostend::test
