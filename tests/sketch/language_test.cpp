// What models mean.
#include "helpers.hpp"

namespace ostend::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// The values of `p` for which the statements can run.
Values allowed(std::size_t size, const std::string& statements, const std::string& data = "") {
  Values values;
  const std::string model = "p = Param(" + std::to_string(size) + ")\n" + statements;
  for (const Values& answer : answers(sketch_of(model, data))) values.push_back(answer[0]);
  return values;
}

long constant(const std::string& expression) {
  return static_cast<long>(allowed(200, "p.set_to(100 + (" + expression + "))").at(0)) - 100;
}

std::vector<std::string> warnings_of(const std::string& model) {
  return solve(sketch_of(model), by("sat")).warnings;
}

TEST(Language, ArithmeticIsPythonTwos) {
  const std::map<std::string, long> expected{{"(0 - 1) % 6", 5},
                                             {"7 % -3", -2},
                                             {"(0 - 9) / 2", -5},
                                             {"9 // -2", -5},
                                             {"2 + 3 * 4", 14},
                                             {"-2 ** 2", -4},
                                             {"2 ** 3 ** 0", 2},
                                             {"1 | 6 ^ 3 & 2", 5},
                                             {"1 << 2 + 1", 8},
                                             {"-9 >> 1", -5},
                                             {"~5", -6},
                                             {"0 or 7", 7},
                                             {"3 and 4", 4},
                                             {"0 and 1 / 0", 0},
                                             {"not 3 == 4", 1},
                                             {"not 5", 0},
                                             {"3 > 2 > 1", 1},
                                             {"(3 > 2) > 1", 0},
                                             {"1 & 3 == 1", 1},
                                             {"4 if 0 else 5 if 1 else 6", 5},
                                             {"int(3 < 4)", 1},
                                             {"min(4, 2, 9)", 2},
                                             {"max(4, 9)", 9},
                                             {"abs(-3)", 3},
                                             {"0x1f + 010 + 0b11", 42},
                                             {"True + True", 2},
                                             {"2 in (1, 2)", 1},
                                             {"2 not in [1, 2]", 0},
                                             {"[5, 6, 7][-1]", 7},
                                             {"10 - 3 - 2", 5},
                                             {"10 ** 30 % 97", 85},
                                             {"5 <> 5", 0}};
  for (const auto& [expression, value] : expected)
    EXPECT_EQ(constant(expression), value) << expression;
}

TEST(Language, ReadsTextAsPeopleSaveIt) {
  const std::string model =
      "\xef\xbb\xbf\"\"\"A docstring.\"\"\"\r\nfrom dummy import Param, Var\r\n\r\n"
      "p = Param(  # caf\xc3\xa9\r\n  4)\r\ndir = 1 + \\\r\n  1\r\nfor i in range(1):\r\n"
      "\tif i == 0:\r\n  # a stray comment\r\n\t\tq = p; q.observe_value(dir)\r\n   ";
  EXPECT_THAT(answers(sketch_of(model)), ElementsAre(Values{2}));
}

TEST(Language, AnAliasTakesItsIndicesWhenItIsBound) {
  EXPECT_THAT(answers(sketch_of("a = Param(2)[2]\ni = 0\nx = a[i]\ni = 1\n"
                                "x.observe_value(1)\na[i].observe_value(0)")),
              ElementsAre(Values{1, 0}));
}

TEST(Language, LoopsFollowRangeAndKeepTheirCounter) {
  EXPECT_THAT(allowed(50,
                      "n = 0\nfor i in range(9, 0, -3):\n  for j in range(i, 7): n = n + 1\n"
                      "for k in range(0): n = 99\np.set_to(n * 10 - i)"),
              ElementsAre(47));
}

TEST(Language, ABranchThatIsNotSelectedIsNotChecked) {
  EXPECT_THAT(allowed(3, "a = Var(2)[0]\nif 1 > 2: a[5].set_to(nothing)\nelse: n = 2\np.set_to(n)"),
              ElementsAre(2));
}

TEST(Language, GatesTakeElifElseAndOr) {
  const std::string gate =
      "y = Output(3)\nif p == 0 or p == 3: y.set_to(0)\nelif 1 == p: y.set_to(1)\nelse: "
      "y.set_to(2)";
  EXPECT_THAT(allowed(5, gate, R"({"y": 0})"), ElementsAre(0, 3));
  EXPECT_THAT(allowed(5, gate, R"({"y": 1})"), ElementsAre(1));
  EXPECT_THAT(allowed(5, gate, R"({"y": 2})"), ElementsAre(2, 4));
}

TEST(Language, WithHidesANameOnlyInsideItsBlock) {
  EXPECT_THAT(allowed(4, "v = 3\nx = Var(8)\nwith p as v: x.set_to(v + 1)\nx.observe_value(v)"),
              ElementsAre(2));
  EXPECT_THAT(allowed(4, "x = Var(8)\nwith p: x.set_to(p * 2)\nx.observe_value(6)"),
              ElementsAre(3));
}

TEST(Language, AMacroDecidesItsIfsAtEachExpansion) {
  EXPECT_THAT(allowed(2, R"(
@Inline()
def Flip(a, out):
    if a == 0: out.set_to(offset + 1)
    else: out.set_to(offset)
x = Var(9)[2]
offset = 2
Flip(p, x[0])
offset = 5
Flip(0, x[1])
x[0].observe_value(2)
x[1].observe_value(6))"),
              ElementsAre(1));
}

TEST(Language, AFunctionSeesTheConstantsBoundBeforeIt) {
  EXPECT_THAT(allowed(8, R"(
n = 3
@CompileMe([], 8)
def Two(): return 2
@Runtime([8], 8)
def Shift(p): return (p + n + Two()) % 8
n = 0
x = Var(8)
x.set_to(Shift(p))
x.observe_value(0))"),
              ElementsAre(3));
}

TEST(Language, AFunctionMayLoopAndRecurse) {
  EXPECT_THAT(allowed(8, R"(
@Runtime([8], 8)
def Bits(n):
    count = 0
    while n:
        count += n & 1
        n >>= 1
    for i in range(9):
        if i < 1: continue
        break
    return Sum(count) + i
@Runtime([8], 8)
def Sum(n): return n + Sum(n - 1) if n else 0
x = Var(8)
x.set_to(Bits(p))
x.observe_value(4))"),
              ElementsAre(3, 5, 6));
}

TEST(Language, ElementsMayBeDeclaredOneByOne) {
  const SketchResult result =
      solve(sketch_of("for i in range(1, 3):\n  slot[i] = Param(i + 2)\n  slot[i].set_to(i + 1)"));
  EXPECT_EQ(result.programs[0].params()[1].name, "slot_2");
  EXPECT_EQ(result.programs[0].text(), "slot[1] = 2\nslot[2] = 3\n");
}

TEST(Language, APinAfterAReadStillHolds) {
  EXPECT_THAT(allowed(4, "x = Var(4)\nx.set_to(p)\np.set_to_constant(2)"), ElementsAre(2));
  EXPECT_THAT(allowed(4, "x = Var(4)\nx.set_to(p)\np.set_to_constant(2)\nx.observe_value(1)"),
              IsEmpty());
}

TEST(Irregular, OnlyTheTargetsRangeCounts) {
  const std::string call = "@Runtime([6], 2)\ndef Same(a): return a\nx = Var(4)\nx.set_to(Same(p))";
  EXPECT_THAT(allowed(6, call), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(warnings_of("p = Param(6)\n" + call), Contains(HasSubstr("x has size 4")));
  EXPECT_THAT(allowed(6, "x = Var(2)\nx.set_to(p)"), ElementsAre(0, 1));
}

TEST(Irregular, AResultOutOfRangeIsHarmlessWhereItIsNotReached) {
  EXPECT_THAT(allowed(4,
                      "@Runtime([4], 4)\ndef Less(a): return a - 2\nx = Var(4)\n"
                      "if p == 0: x.set_to(0)\nelse: x.set_to(Less(p))"),
              ElementsAre(0, 2, 3));
}

TEST(Irregular, AFunctionWithoutAResultFailsTheRun) {
  EXPECT_THAT(allowed(4,
                      "@Runtime([4], 4)\ndef F(a):\n  if a < 3: return 2 / a\n"
                      "x = Var(4)\nx.set_to(F(p))"),
              ElementsAre(1, 2));
}

TEST(Irregular, AConstantThatDoesNotFitForbidsItsArm) {
  EXPECT_THAT(allowed(4, "x = Var(2)\nwith p as v: x.set_to(v)"), ElementsAre(0, 1));
}

TEST(Irregular, AMissingCaseFailsTheRun) {
  EXPECT_THAT(allowed(3, "if p == 0: pass\nelif p == 2: pass"), ElementsAre(0, 2));
}

TEST(Irregular, ACellSetInSomeArmsFailsOnlyWhereItIsRead) {
  const std::string partly = "x = Var(2)\ny = Output(2)\nif p == 1: x.set_to(1)\nelse: pass\n";
  EXPECT_THAT(allowed(3, partly + "y.set_to(1)", R"({"y": 1})"), ElementsAre(0, 1, 2));
  EXPECT_THAT(allowed(3, partly + "y.set_to(x)", R"({"y": null})"), ElementsAre(1));
  EXPECT_THAT(allowed(3, partly + "if p == 0: pass\nelse: y.set_to(x)", "{}"), ElementsAre(0, 1));
  EXPECT_THAT(allowed(3, partly + "if p == 0: pass\nelse: y.set_to(x)", R"({"y": 1})"),
              ElementsAre(1));
  EXPECT_THAT(allowed(3, partly + "if p == 0: pass\nelse: x.set_to(0)", "{}"), ElementsAre(0, 2));
}

TEST(Irregular, AGateOnAWholeArrayUsesItsFirstElement) {
  const std::string model =
      "a = Param(2)[2]\nif a == 0: a[1].observe_value(1)\nelse: a[1].observe_value(0)";
  EXPECT_THAT(answers(sketch_of(model)), ElementsAre(Values{0, 1}, Values{1, 0}));
  EXPECT_THAT(warnings_of(model), ElementsAre(HasSubstr("whole array")));
}

TEST(Irregular, AParamWithoutValuesIsIgnoredUnlessItIsRead) {
  EXPECT_THAT(allowed(2, "none = Param(0)\nunused = Var(3)[2, 0]"), ElementsAre(0, 1));
  EXPECT_THAT(allowed(2, "none = Param(0)\nif p == 0:\n  with none as v: pass\nelse: pass"),
              ElementsAre(1));
}

TEST(Data, NamesMayBeFlatAndValuesNull) {
  const std::string model =
      "g = Input(5)[2, 2]\ny = Output(5)[2]\ny[0].set_to(0)\nwith p as v: y[1].set_to(g[v / 2, v % "
      "2])";
  EXPECT_THAT(allowed(4, model, R"({"g_1": [3, 4], "g_0_1": 4, "y": [null, 4]})"),
              ElementsAre(1, 3));
  EXPECT_THAT(allowed(4, model, R"({"g": [[1, null], [2]], "y_1": 0})"), ElementsAre(1, 3));
  EXPECT_THAT(allowed(4, model, R"({"g": null, "y": null})"), ElementsAre(0, 1, 2, 3));
}

TEST(Data, OtherBatchesAreScoredAtTheirOwnSizes) {
  const SketchResult result = solve(sketch_of(
      "n = Hyper()\nm = Hyper()\np = Param(m)\ny = Output(m)[n]\nfor i in range(n): y[i].set_to(p)",
      R"([{"instances": [{"y": [1, 1]}, {"y": [1, 0]}], "hypers": "long", "batch_name": "test"},
          {"batch_name": "train", "hypers": "short", "instances": [{"y": [1]}]},
          {"batch_name": "other", "hypers": "wide", "instances": [{"y": [1]}]}])",
      R"({"short": {"n": 1, "m": 2, "spare": "x"}, "long": {"n": 2, "m": 2},
          "wide": {"n": 1, "m": 3}, "empty": {}})"));
  ASSERT_EQ(result.scores.size(), 2);
  EXPECT_EQ(result.scores[1].batch, "test");
  EXPECT_EQ(result.scores[1].score.correct, 1);
  EXPECT_EQ(result.scores[1].score.total, 2);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("'other' is not scored")));
}

}  // namespace
}  // namespace ostend::test
