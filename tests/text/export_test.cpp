// The lowering against the interpreter. tests/cli/test_export.py runs the emitted code itself.
#include <gtest/gtest.h>
#include <re2/re2.h>

#include "drawer.hpp"
#include "ostend/export.hpp"
#include "text/doubt/model.hpp"
#include "text/export/emitter.hpp"
#include "text/export/translation.hpp"
#include "text/language/interpreter.hpp"
#include "text/language/notation.hpp"

namespace ostend::text {
namespace {

using core::Regex;

Regex random_regex(Random& random, int depth) {
  switch (depth == 0 ? 0 : random.below(4)) {
    case 0: return core::one_of(random.pick(core::Texts{"a", "b", "ab", "bc"}));
    case 1: return random_regex(random, depth - 1) + random_regex(random, depth - 1);
    case 2: return core::either({random_regex(random, depth - 1), random_regex(random, depth - 1)});
    default:
      return repeat(random_regex(random, depth - 1), random.chance(0.5),
                    random.chance(0.5) ? 2 : Regex::unbounded);
  }
}

TEST(Export, WhatIsDecidedOfAFormHoldsForItsTexts) {
  Random random(1);
  int decided = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Regex form = random_regex(random, 3);
    const Regex part = random_regex(random, 2);
    const Regex sought = random.chance(0.5)   ? part
                         : random.chance(0.5) ? whole(part)
                                              : part + core::text_end;
    const std::optional<bool> verdict = decide(sought, form, core::chars_of("abc"));
    const RE2 finder(print(sought, core::Engine::re2));
    const RE2 matcher(print(form, core::Engine::re2));
    decided += verdict ? 1 : 0;
    for (int count = 0; count < 20; ++count) {
      const std::string text = instance(form, random);
      ASSERT_TRUE(RE2::FullMatch(text, matcher)) << matcher.pattern();
      if (verdict) {
        ASSERT_EQ(RE2::PartialMatch(text, finder), *verdict)
            << finder.pattern() << " in " << matcher.pattern();
      }
    }
  }
  EXPECT_GT(decided, 100);
}

std::string awkward_text(Random& random) {
  static const core::Texts bits{
      "a",        "Zoë",         "Zoe\u0308", "STRAßE", " ",     " ",         "\"", "\\",
      "\n",       "12",          "007",       "-3.5",   "0.125", "1,234.5",   ",",  "-",
      "7/3/24",   "2024-02-29",  "9:05",      "(",      ")",     "[x]",       "'",  "a@b.c",
      "HTMLText", "👩‍🚀", "ΟΔΟΣ",      "İ",      "$",     "3 May 2021"};
  std::string text;
  for (std::size_t count = random.chance(0.4) ? 1 : random.below(6); count > 0; --count)
    text += random.pick(bits);
  return text;
}

TEST(Export, ARandomRuleIsLoweredToWhatItMeansOrIsRefused) {
  const core::Texts names{"x", "y"};
  Random random(1);
  int lowered = 0;
  int values = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    const Rule rule(std::make_shared<const Model>(Model{names, "", Drawer(seed).program(2)}));
    std::vector<Specimen> rows(12);
    for (Specimen& row : rows)
      row = {{awkward_text(random), awkward_text(random)}, true, Specimen::Origin::table};
    core::Expr code;
    try {
      code = translate(rule, names, rows, true);
    } catch (const Untranslatable&) {
      continue;
    }
    ++lowered;
    core::Evaluator evaluator;
    Interpreter interpreter;
    for (std::size_t count = 0; count < 60; ++count) {
      const core::Texts row = count < rows.size()
                                  ? rows[count].cells
                                  : core::Texts{awkward_text(random), awkward_text(random)};
      const std::optional<std::string> value = evaluator.get<std::string>(code, {names, row});
      if (!value) continue;
      ++values;
      const std::vector<std::string_view> cells(row.begin(), row.end());
      interpreter.load(cells);
      ASSERT_EQ(value, interpreter.run(rule.model().program))
          << rule.notation() << " on " << quoted(row[0]) << ", " << quoted(row[1]);
    }
  }
  EXPECT_GT(lowered, 200);
  EXPECT_GT(values, 3000);
}

TEST(Export, AStepWithoutATranslationIsNamed) {
  try {
    export_rule(Rule::parse("x.number().to_roman()"), {ExportTarget::duckdb});
    FAIL();
  } catch (const Untranslatable& refusal) {
    EXPECT_STREQ(refusal.what(), "the step 'to_roman' has no faithful translation");
  }
}

}  // namespace
}  // namespace ostend::text
