#include "tokens/domains/abridge.hpp"

#include <gmock/gmock.h>

#include "core/random.hpp"
#include "ostend/task.hpp"

namespace ostend::tokens {
namespace {

TEST(Abridge, LeavesAnExampleThatCanBeSolved) {
  Random random(3);
  const std::u32string alphabet = U"aab cÉ1-";
  for (int trial = 0; trial < 200; ++trial) {
    PlainString example;
    for (std::size_t stretch = 0, kept = random.below(2); stretch < 4; ++stretch, kept ^= 1) {
      std::u32string text(random.between(1, 400), 0);
      for (char32_t& code : text) code = random.pick(alphabet);
      example.start.codes += text;
      if (kept != 0) example.goal += random.chance(0.5) ? cell::upper(text) : text;
    }
    const std::optional<PlainString> brief = abridge(example, 2);
    ASSERT_TRUE(brief);
    EXPECT_EQ(brief->obstacle({}), "");
    EXPECT_LT(brief->start.codes.size(), example.start.codes.size());
  }
}

TEST(Abridge, MakesLongStringsAsEasyAsShortOnes) {
  Random random(5);
  StringExamples examples;
  for (int example = 0; example < 5; ++example) {
    std::string text;
    std::string word;
    for (std::size_t count = random.between(500, 600); count > 0; --count) {
      word.resize(random.between(3, 9));
      for (char& letter : word) letter = static_cast<char>('a' + random.below(26));
      text += word + " ";
    }
    word[0] = static_cast<char>(word[0] - 'a' + 'A');
    examples.emplace_back(text + std::string(random.between(2, 6), 'z'), word);
  }
  const Learned learned =
      learn(*string_task(examples),
            Options().set("evaluations", 600'000).set("threads", 2).set("time", 100));
  EXPECT_EQ(learned.outcome.status, Status::solved);
}

}  // namespace
}  // namespace ostend::tokens
