#include "fill/repeats.hpp"

#include <gtest/gtest.h>

namespace ostend::filling {
namespace {

TEST(Repeats, TellCellsApartByAnyOneByte) {
  Repeats repeats;
  for (std::size_t size = 1; size <= 40; ++size) {
    for (std::size_t at = 0; at < size; ++at) {
      std::string text(size, 'a');
      text[at] = 'b';
      const std::string_view cell = text;
      EXPECT_EQ(repeats.recall({&cell, 1}, [&] { return Guess{cell}; }).value, cell);
    }
  }
}

TEST(Repeats, GiveWhatWouldBeComputed) {
  using namespace std::string_view_literals;
  Random random(1);
  // Few rows are all remembered. More of them, or more verdicts, outgrow the room.
  for (const auto& [most_parts, verdicts] : {std::pair{2U, 5U}, {3U, 200U}, {9U, 5U}}) {
    Repeats repeats;
    std::size_t computed = 0;
    constexpr std::size_t rows = 40'000;
    for (std::size_t row = 0; row < rows; ++row) {
      std::array<std::string, 2> texts;
      for (std::string& text : texts) {
        for (std::size_t count = random.below(most_parts + 1); count > 0; --count) {
          text += random.pick(std::array{"a"sv, "é"sv, "\0"sv, "2024-03"sv});
        }
      }
      const std::string value = texts[0] + "|" + texts[1];
      const std::uint32_t cause = std::hash<std::string>()(value) % verdicts;
      const Guess plain{cause == 1 ? std::nullopt : std::optional<std::string_view>(value),
                        cause == 0 ? Doubt::none : Doubt::rivals, cause, 1.0F / (1 + cause), cause};
      const Guess guess = repeats.recall(std::array<std::string_view, 2>{texts[0], texts[1]}, [&] {
        ++computed;
        return plain;
      });
      ASSERT_EQ(std::tie(guess.value, guess.doubt, guess.cause, guess.confidence, guess.signature),
                std::tie(plain.value, plain.doubt, plain.cause, plain.confidence, plain.signature));
    }
    EXPECT_LT(computed, rows);
  }
}

}  // namespace
}  // namespace ostend::filling
