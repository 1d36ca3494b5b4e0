// Bad input gets a message that names the place and the cause.
#include "core/random.hpp"
#include "helpers.hpp"

namespace ostend::test {
namespace {

using ::testing::HasSubstr;

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Errors, ShowTheLineAndPointAtTheColumn) {
  EXPECT_EQ(error_of(sketch_of("a = Var(2)[3]\r\nfor i in range(4):\r\n\ta[i].set_to(0)\r\n")),
            "model.py:3:2: the index of a[3] is out of range: the array is a[3]\n"
            "   a[i].set_to(0)\n"
            "   ^");
}

TEST(Errors, InModels) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a = Var(2)[3]\na[-1].set_to(0)", "2:1: the index of a[-1] is out of range"},
      {"a = Var(2)[3, 3]\na[1][1].set_to(0)", "a has 2 dimensions but is indexed in 1"},
      {"p = Param(2)\na = Var(2)[3]\na[p].set_to(0)", "3:3: p is a cell"},
      {"x = Var(2)\nx.set_to(0)\nx.set_to(0)", "3:1: x is set twice"},
      {"p = Param(2)\nx = Var(2)\nwith p as v:\n x.set_to(0)\n x.set_to(v)", "5:2: x is set twice"},
      {"p = Param(2)\nx = Var(2)\nif p == 0: x.set_to(0)\nelse: pass\nx.set_to(1)", "set twice"},
      {"x = Var(2)\nx.set_to(2)", "2:10: 2 is outside the range of x"},
      {"n = Hyper()", "1:1: the hyper 'n' is missing"},
      {"size = 2\nx = Var(sise)", "'sise' is not defined; did you mean 'size'?"},
      {"p = Param(2)\np = Param(3)", "a second cell has the name 'p'"},
      {"p = Param(2)\nq = Param(2)\np.set_to(q)", "can only be set to a constant"},
      {"p = Param(2)\nx = Var(3)\nx.set_to(p + 1)", "use `with`, or a @Runtime function"},
      {"p = Param(2)\nq = Param(2)\nif p == 0: pass\nelif q == 0: pass", "cannot also test q"},
      {"p = Param(2)\n@Runtime([], 2)\ndef F(): return p\nx = Var(2)\nx.set_to(F())", "sees only"},
      {"@Runtime([2], 2)\ndef F(a, b): return a", "2 arguments, but @Runtime gives 1 size"},
      {"@Inline()\ndef F(a): pass\nF(1, 2)", "F takes 1 argument, not 2"},
      {"def F(a): return a", "a def needs @Runtime"},
      {"x = Var(2)\nx.setTo(1)", "no method 'setTo'"},
      {"x = Var(2)[2]\nx[0] = 1", "a cell is set by .set_to()"},
      {"n = 1 / 0", "1:7: division by zero"},
      {"n = 1.5", "whole numbers only"},
      {"n = (1 +\n2", "1:5: this bracket is never closed"},
      {"n = 1\n  m = 2", "2:3: unexpected indent"},
      {"if 1:\n    n = 1\n  m = 2", "matches no outer block"},
      {"n = 2 \xe2\x88\x92 1", "U+2212"},
      {"for i in [1]: pass", "runs over range"},
      {"# nothing", "no statements"},
      {"x = Param(60000)[200]", "sizes add up past the limit"},
      {"y = Output(2)", "so it needs examples"}};
  for (const auto& [model, cause] : cases)
    EXPECT_THAT(error_of(sketch_of(model)), HasSubstr(cause));
}

TEST(Errors, ForWhatIsEndlessOrHuge) {
  const std::vector<std::string> models{
      "for i in range(10 ** 18): pass",
      "@Inline()\ndef F(n): F(n + 1)\nF(0)",
      "@Runtime([2], 2)\ndef F(n): return F(n)\nx = Var(2)\nx.set_to(F(0))",
      "@Runtime([], 2)\ndef F():\n  while True: pass\nx = Var(2)\nx.set_to(F())",
      "@Runtime([999] , 2)\ndef F(a): return 2 ** a\np = Param(999)\nx = Var(2)\nx.set_to(F(p))",
      "@Runtime([9, 9], 2)\ndef F(a, b): return 0\np = Param(9999)\nx = Var(2)\nx.set_to(F(p, p))",
      "x = Var(2)[10 ** 9, 10 ** 9, 10 ** 30]",
      "x = Param(2)[2000000]",
      "x = Param(70000)",
      "n = " + repeated("(", 10'000),
      "n = " + repeated("-", 10'000) + "1",
      "n = 1" + repeated(" + 1", 10'000),
      "n = a" + repeated("[0]", 10'000),
      "n = 1" + repeated(" if 1 else 1", 10'000),
      repeated("n", 1000) + " = 1"};
  for (const std::string& model : models) {
    EXPECT_THAT(error_of(sketch_of(model)), HasSubstr("the limit of")) << model.substr(0, 60);
  }
}

TEST(Errors, InDataAndHypers) {
  const std::string model =
      "n = Hyper()\np = Param(2)\nword = Input(n)[2]\ny = Output(2)\ny.set_to(p)";
  const auto error = [&](const std::string& data,
                         const std::string& hypers = R"({"a": {"n": 3}})") {
    return error_of(sketch_of(model, data, hypers));
  };
  EXPECT_THAT(error("[{\"y\": 1},\n {\"wrod\": [0, 1]}]"),
              HasSubstr("data.json:2:3: unknown name 'wrod'"));
  EXPECT_THAT(error(R"({"word": [0, 3]})"), HasSubstr("1:14: 3 is outside the range of 'word_1'"));
  EXPECT_THAT(error(R"({"y": -1})"), HasSubstr("-1 is outside the range"));
  EXPECT_THAT(error(R"({"word": [0, 1, 2]})"), HasSubstr("no cell 'word_2'"));
  EXPECT_THAT(error(R"({"word": 1})"), HasSubstr("does not fit the shape"));
  EXPECT_THAT(error(R"({"word": [0, 1], "word_0": 1})"), HasSubstr("two different values"));
  EXPECT_THAT(error(R"({"y": "1"})"), HasSubstr("expected a whole number"));
  EXPECT_THAT(error(R"({"y": 0.5})"), HasSubstr("expected a whole number"));
  EXPECT_THAT(error(R"({"p": 1})"), HasSubstr("'p' is a Param"));
  EXPECT_THAT(error(R"({"y": 1,})"), HasSubstr("1:9: bad JSON"));
  EXPECT_THAT(error(repeated("[", 100'000)), HasSubstr("nesting is past the limit"));
  EXPECT_THAT(error("[]"), HasSubstr("no instances"));
  EXPECT_THAT(
      error(R"([{"batch_name": "a", "instances": []}, {"batch_name": "b", "instances": []}])"),
      HasSubstr("no batch 'train', only a or b"));
  EXPECT_THAT(
      error(
          R"([{"batch_name": "train", "instances": [{}]}, {"batch_name": "b", "instances": [{"z": 0}]}])"),
      HasSubstr("unknown name 'z'"));
  EXPECT_THAT(error(R"({"hypers": "b", "instances": [{}]})"), HasSubstr("has no set 'b'"));
  EXPECT_THAT(error("{}", R"({"a": {"m": 3}})"), HasSubstr("'n' is missing from the set 'a'"));
  EXPECT_THAT(error("{}", R"({"a": {"n": "3"}})"), HasSubstr("'n' is not a whole number"));
  EXPECT_THAT(error("{}", R"({"a": {"n": 3}, "b": {}})"), HasSubstr("does not choose a set"));
}

TEST(Errors, AreAllThatDamagedFilesCause) {
  Random random(1);
  const Sketch whole = example("turing-increment");
  std::size_t refused = 0;
  for (int round = 0; round < 1500; ++round) {
    Sketch sketch = whole;
    std::string& text = (round % 4 == 0 ? *sketch.data : sketch.model).text;
    const std::string piece = text.substr(random.below(text.size()), random.below(12));
    text.replace(random.below(text.size()), random.below(6), piece);
    try {
      solve(sketch, by("auto").set("evaluations", 2000));
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("examples/sketches/turing"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace ostend::test
