#include <gtest/gtest.h>

#include <ctime>

#include "core/random.hpp"
#include "tasks.hpp"
#include "text/values/languages.hpp"
#include "text/values/layout.hpp"
#include "text/values/numbers.hpp"

namespace ostend::testing {
namespace {

using namespace text;

using Cases = std::vector<std::pair<std::string, std::string>>;

void expect_results(const std::string& rule, const Cases& cases) {
  for (const auto& [input, wanted] : cases) {
    EXPECT_EQ(result(rule, input).value_or("-"), wanted) << input;
  }
}

TEST(Characters, AreWhatAReaderSees) {
  expect_results(
      "x.left(1)",
      {{"e\u0301a", "e\u0301"}, {"🇩🇪🇫🇷", "🇩🇪"}, {"कि क", "कि"}, {"\xffz", "\xff"}, {"", ""}});
  EXPECT_EQ(result("x.reverse()", "ne\u0301"), "e\u0301n");
  EXPECT_EQ(result("x.pad_left(3, \"_\")", "e\u0301"), "__e\u0301");
  EXPECT_EQ(result("x.compose_accents()", "e\u0301"), "\u00e9");
}

TEST(Characters, KeepTheirVowelsWhenAccentsGo) {
  expect_results("x.strip_accents()", {{"हिन्दी", "हिन्दी"}, {"Việt", "Viet"}, {"がぎ", "がぎ"}});
}

TEST(Numbers, AreReadAsPeopleWriteThem) {
  expect_results("x.number().format(\"0.#*\")", {{"1,234,567.80", "1234567.8"},
                                                 {"12,34,567", "1234567"},
                                                 {"1 234.5", "1234.5"},
                                                 {"1'250", "1250"},
                                                 {"1\u00a0000", "1000"},
                                                 {"-$5", "-5"},
                                                 {"−5", "-5"},
                                                 {"5-", "-5"},
                                                 {"ERR-7", "7"},
                                                 {".5", "0.5"},
                                                 {"No.5", "5"},
                                                 {"1e-3", "0.001"},
                                                 {"0,5", "0.5"},
                                                 {"1.2.3", "-"},
                                                 {"1,23,4", "-"},
                                                 {"3 of 4", "-"},
                                                 {"none", "-"},
                                                 {"1e99", "-"},
                                                 {std::string(37, '9'), "-"}});
}

TEST(Numbers, RoundHalvesAwayFromZeroAndHaveNoNegativeZero) {
  expect_results("x.number().format(\"0.00\")",
                 {{"1.005", "1.01"}, {"-1.005", "-1.01"}, {"-0.004", "0.00"}, {"9.995", "10.00"}});
  expect_results("x.number().round(10).format(\"0\")", {{"25", "30"}, {"-25", "-30"}, {"-4", "0"}});
  expect_results("x.number().round_down(10).format(\"0\")", {{"-1", "-10"}, {"20", "20"}});
}

TEST(Numbers, HaveNoResultPastTheLimitOnDigits) {
  EXPECT_EQ(result("x.number().multiply(x.number()).format(\"0\")", std::string(30, '9')),
            std::nullopt);
  EXPECT_EQ(result("x.number().divided_by(0).format(\"0\")", "1"), std::nullopt);
  EXPECT_EQ(result("x.number().round(0).format(\"0\")", "1"), std::nullopt);
}

TEST(Numbers, ComeBackFromEveryFormatThatKeepsTheirDecimals) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const Decimal number{static_cast<std::int64_t>(random.bits()) >> random.below(60),
                         static_cast<int>(random.below(9))};
    const char mark = random.chance(0.5) ? '.' : ',';
    const NumberFormat format{
        .least_decimals = static_cast<int>(random.below(3)),
        .mark = mark,
        .group = std::array{"", " ", "'", mark == '.' ? "," : "."}[random.below(4)],
        .sign = static_cast<NumberFormat::Sign>(random.below(4))};
    EXPECT_EQ(NumberFormat::parse(format.notation()), format);
    std::string written;
    format.write(number, written);
    Notes notes = 0;
    ASSERT_TRUE(read_number(written, mark, notes) == number) << written;
  }
}

TEST(Durations, AreReadInUnitsOrFromAClock) {
  expect_results("x.duration().format(\"0.#*\")", {{"2 days 3 hrs", "183600"},
                                                   {"PT4M13S", "253"},
                                                   {"P1DT1H", "90000"},
                                                   {"1.5h", "5400"},
                                                   {"26:03:10", "93790"},
                                                   {"4:05.5", "245.5"},
                                                   {"3 apples", "-"},
                                                   {"12", "-"}});
}

TEST(Dates, AreFoundInAnyCommonLayout) {
  const Strings layouts{"2024-03-07",
                        "2024/3/7",
                        "07.03.2024",
                        "7/3/24",
                        "7 March 2024",
                        "Mar 7, 2024",
                        "07-MAR-24",
                        "7th of March 2024",
                        "07Mar2024",
                        "2024-067",
                        "2024-W10-4",
                        "Thu, week 10 of 2024",
                        "1st Thursday of March 2024",
                        "20240307",
                        "07032024",
                        "2024年3月7日",
                        "Thu Mar  7 10:00:00 2024",
                        "[07/Mar/2024:09:15:42 +0100]",
                        "May Street 5, on 7 Mar 2024"};
  for (const std::string& layout : layouts) {
    EXPECT_EQ(result("x.date(day first).format(\"yyyy-MM-dd\")", layout), "2024-03-07") << layout;
  }
}

TEST(Dates, MustExistAndHaveWhatIsAskedFor) {
  expect_results("x.date(day first).format(\"yyyy-MM-dd\")", {{"29/02/2023", "-"},
                                                              {"31/04/2020", "-"},
                                                              {"13/13/2020", "-"},
                                                              {"March 2024", "-"},
                                                              {"7 March", "-"},
                                                              {"10:30", "-"},
                                                              {"2023-366", "-"},
                                                              {"2021-W53-1", "-"},
                                                              {"5th Friday of April 2024", "-"},
                                                              {"192.168.1.10", "-"}});
}

TEST(Times, FollowTheTwelveHourClock) {
  expect_results("x.date(day first).format(\"HH:mm:ss.SSS\")", {{"12:00 AM", "00:00:00.000"},
                                                                {"12 p.m.", "12:00:00.000"},
                                                                {"9h05", "09:05:00.000"},
                                                                {"20240307T101502", "10:15:02.000"},
                                                                {"1:02:03.5pm", "13:02:03.500"},
                                                                {"5 amps", "-"},
                                                                {"25:00", "-"}});
}

TEST(Dates, ComeBackFromTheNamesOfEveryLanguage) {
  const Layout layout = *Layout::parse("d MMMM yyyy");
  for (const std::string_view code : language_codes()) {
    const Language* language = find_language(code);
    // These write a month as a number and a sign.
    if (code == "ja" || code == "ko" || code == "zh") continue;
    for (int month = 1; month <= 12; ++month) {
      const Moment moment =
          *Civil{.year = 2021, .month = month, .day = 9, .known = known::date}.moment();
      std::string written;
      ASSERT_TRUE(layout.write(moment, *language, written));
      Notes notes = 0;
      const auto read = read_moment(written, {DateOrder::day_first, language}, notes);
      EXPECT_TRUE(read && read->seconds == moment.seconds) << code << ": " << written;
    }
  }
}

TEST(Dates, HaveTheWeeksThatTheCLibraryGives) {
  const Rule rule =
      Rule::parse("x.number().seconds_to_time().format(\"YYYY ww e DDD yyyy MM dd HH\")");
  Random random(2);
  for (int round = 0; round < 2000; ++round) {
    const std::time_t seconds =
        static_cast<std::time_t>(random.below(8'000'000) * 1000) - 4'000'000'000;
    std::tm parts{};
    std::array<char, 64> wanted{};
    std::strftime(wanted.data(), wanted.size(), "%G %V %u %j %Y %m %d %H",
                  gmtime_r(&seconds, &parts));
    ASSERT_EQ(answer(rule, {std::to_string(seconds)}).value, wanted.data());
  }
}

}  // namespace
}  // namespace ostend::testing
