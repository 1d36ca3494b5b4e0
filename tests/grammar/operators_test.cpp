#include <gtest/gtest.h>

#include <array>

#include "core/budget.hpp"
#include "grammar/specification/prover.hpp"

namespace ostend::grammar {
namespace {

/// Random operators and values, most of them at some edge.
class Draw {
 public:
  explicit Draw(std::uint64_t seed) : random(seed) {}

  OperatorPtr instance_of(const Declaration& declaration) {
    const std::string_view letters = declaration.signature;
    for (;;) {
      const Sort bits = bits_sort(random.pick(std::array{1U, 3U, 8U, 31U, 32U, 63U, 64U}));
      const Sort any = random.pick(std::array{boolean_sort, integer_sort, string_sort, bits});
      std::vector<unsigned> indices;
      std::vector<Sort> sorts;
      for (const char letter : letters.substr(0, letters.find(':'))) {
        switch (letter) {
          case '#': indices.push_back(random.below(2 * bits.width + 1)); break;
          case 'b': sorts.push_back(boolean_sort); break;
          case 'i': sorts.push_back(integer_sort); break;
          case 's': sorts.push_back(string_sort); break;
          case 'w': sorts.push_back(bits_sort(random.between(1, 63))); break;
          default: sorts.push_back(letter == 'v' ? bits : any);
        }
      }
      if (OperatorPtr made = instantiate(declaration, indices, sorts)) return made;
    }
  }

  Word value_of(Sort sort) {
    if (sort.is_string()) {
      return word_of(random.pick(std::array<Text, 15>{L"", L"a", L"b", L"ab", L"abab", L"aab", L"0",
                                                      L"7", L"007", L"42", L"-1", L"1a", L"é",
                                                      L"\"\\u{41}", L"a😀b"}));
    }
    const Word small = random.below(9) - 3;
    const Word sign = Word{1} << (sort.is_bits() ? sort.width - 1 : 63);
    return sort.mask() & random.pick(std::array{small, small, small, sign, sign - 1,
                                                sort.width + small, Word{97}, random.bits()});
  }

  std::vector<Term> literals_for(const Operator& callee) {
    std::vector<Term> literals;
    literals.reserve(callee.parameters.size());
    for (const Sort sort : callee.parameters) literals.push_back(literal(sort, value_of(sort)));
    return literals;
  }

  Random random;
};

TEST(Operators, MeanWhatZ3Says) {
  Draw draw(1);
  Arena arena;
  const Budget budget({}, 600);
  for (const Declaration& declaration : declarations()) {
    std::vector<Term> equations;
    for (int trial = 0; trial < 300; ++trial) {
      const OperatorPtr callee = draw.instance_of(declaration);
      const Term term = call(callee, draw.literals_for(*callee));
      if (const std::optional<Word> value = evaluate(term, {}, arena)) {
        equations.push_back(call("=", {term, literal(term->sort, *value)}));
      }
    }
    EXPECT_GT(equations.size(), 100) << declaration.name;
    const Signature none{"f", {}, boolean_sort};
    const std::array<Variable, 1> unused{{{"x", boolean_sort}}};
    const Refutation found =
        refute({none, literal(boolean_sort, 0), unused, equations}, 60, budget, arena);
    EXPECT_FALSE(found.point) << declaration.name;
    EXPECT_EQ(found.obstacle, "") << declaration.name;
  }
}

TEST(Operators, GiveTheSameOnManyLanesAsOnOne) {
  constexpr std::size_t lanes = 19;
  Draw draw(2);
  Arena arena;
  for (const Declaration& declaration : declarations()) {
    for (int trial = 0; trial < 20; ++trial) {
      const OperatorPtr callee = draw.instance_of(declaration);
      std::array<std::vector<Word>, 3> columns;
      std::vector<Term> terms;
      while (terms.size() < lanes) {
        const Term term = call(callee, draw.literals_for(*callee));
        if (!evaluate(term, {}, arena)) continue;
        terms.push_back(term);
        for (std::size_t i = 0; i < term->arguments.size(); ++i) {
          columns[i].push_back(term->arguments[i]->value);
        }
      }
      const std::array<const Word*, 3> arguments{columns[0].data(), columns[1].data(),
                                                 columns[2].data()};
      std::array<Word, lanes> results{};
      ASSERT_TRUE(callee->meaning(*callee, {arguments.data(), results.data(), lanes, arena}));
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        EXPECT_TRUE(same(callee->result, results[lane], *evaluate(terms[lane], {}, arena)))
            << print(terms[lane]);
      }
    }
  }
}

TEST(Operators, InversesAdmitOnlyWhatGivesTheWantedResult) {
  Draw draw(3);
  Arena arena;
  for (const Declaration& declaration : declarations()) {
    if (declaration.traits.inverse == nullptr) continue;
    int inverted = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      const OperatorPtr callee = draw.instance_of(declaration);
      std::vector<Term> arguments = draw.literals_for(*callee);
      const Term original = call(callee, arguments);
      const Sort sort = callee->result;
      Want wanted = Want::exactly(sort, evaluate(original, {}, arena).value_or(0));
      if (trial % 3 == 0) wanted.value = draw.value_of(sort);
      if (sort.is_bits() && trial % 2 == 0) wanted.value &= wanted.care &= draw.value_of(sort);
      if (sort == integer_sort && wanted.value + 9 < 99) wanted.extent = draw.random.below(3);

      const unsigned unknown = draw.random.below(arguments.size());
      const Sort own = callee->parameters[unknown];
      Want want = wanted;
      if (!callee->traits.inverse(*callee, unknown,
                                  arguments[arguments.size() - 1 - unknown]->value, want)) {
        continue;
      }
      ++inverted;
      const Word free_bits = own.is_string() ? 0 : draw.random.bits() & ~want.care & own.mask();
      arguments[unknown] =
          literal(own, want.value + draw.random.below(want.extent + 1) + free_bits);
      const Term term = call(callee, arguments);
      const std::optional<Word> result = evaluate(term, {}, arena);
      ASSERT_TRUE(result) << print(term);
      EXPECT_TRUE(sort.is_string() ? same(sort, *result, wanted.value) : wanted.admits(*result))
          << print(term);
    }
    EXPECT_GT(inverted, 100) << declaration.name;
  }
}

TEST(Operators, HaveNoValueWhereAnIntegerDoesNotFit) {
  Arena arena;
  const auto number = [](std::int64_t value) { return literal(integer_sort, value); };
  for (const Term& term :
       {call("+", {number(INT64_MAX), number(1)}), call("-", {number(INT64_MIN), number(1)}),
        call("*", {number(1LL << 32), number(1LL << 31)}), call("-", {number(INT64_MIN)}),
        call("abs", {number(INT64_MIN)}), call("div", {number(INT64_MIN), number(-1)}),
        call("div", {number(1), number(0)}), call("mod", {number(1), number(0)}),
        call("str.to_int", {literal(string_sort, word_of(L"9223372036854775808"))})}) {
    EXPECT_EQ(evaluate(term, {}, arena), std::nullopt) << print(term);
  }
}

}  // namespace
}  // namespace ostend::grammar
