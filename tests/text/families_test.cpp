// Each family is learned from a few examples, and its readers undo its writers.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/random.hpp"
#include "ostend/error.hpp"
#include "tasks.hpp"
#include "text/values/calendars.hpp"
#include "text/values/units.hpp"

namespace ostend::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Learns from all rows but the last, and expects that row's result from a rule with that part.
void expect_learned(const std::string& part, std::vector<Strings> rows) {
  const Strings unseen = rows.back();
  rows.pop_back();
  const std::optional<Rule> rule = learn_rule(task_of(rows), survey_of({unseen[0]})).rule;
  ASSERT_TRUE(rule) << part;
  EXPECT_THAT(rule->notation(), HasSubstr(part));
  EXPECT_EQ(result(rule->notation(), unseen[0]), unseen[1]) << rule->notation();
}

// clang-format off

TEST(Units, AConversionIsNamedAndExact) {
  expect_learned("convert(kilogram, pound)", {{"3", "6.61"}, {"12.5", "27.56"}, {"70", "154.32"}, {"9000", "19841.60"}});
  expect_learned("convert(fahrenheit, celsius)", {{"61", "16.1"}, {"75", "23.9"}, {"48", "8.9"}, {"-40", "-40.0"}});
  expect_learned("mile_per_gallon", {{"30", "7.84"}, {"22", "10.69"}, {"41", "5.74"}, {"55", "4.28"}});
}

TEST(Units, APlainFactorClaimsNoUnits) {
  EXPECT_THAT(rule_for({{"3", "36"}, {"14", "168"}, {"25", "300"}}).notation(), Not(HasSubstr("convert")));
  expect_learned("x / 1.19", {{"500", "420.17"}, {"12345", "10373.95"}, {"80", "67.23"}, {"1190000", "1000000.00"}});
}

TEST(Units, TheTextNamesThem) {
  expect_learned("measure(gram)", {{"2 kg", "2000"}, {"350 g", "350"}, {"1.2 kg", "1200"}, {"4000 mg", "4"}});
  expect_learned("measure(centimeter)", {{"5'11\"", "180.3"}, {"6'2\"", "188.0"}, {"4'9\"", "144.8"}, {"5 ft", "152.4"}});
}

TEST(Units, SeveralAreWrittenAtOnce) {
  expect_learned("format_units(minute", {{"142", "2h 22m"}, {"95", "1h 35m"}, {"200", "3h 20m"}, {"1511", "25h 11m"}});
  expect_learned("without zeros", {{"135", "2 hours 15 minutes"}, {"45", "45 minutes"}, {"180", "3 hours"}, {"61", "1 hour 1 minute"}});
  expect_learned("format_units(centimeter", {{"180", "5 ft 11 in"}, {"165", "5 ft 5 in"}, {"191", "6 ft 3 in"}, {"182.5", "6 ft 0 in"}});
  expect_learned("{NS}", {{"48.8583", "48°51'30\"N"}, {"-22.9519", "22°57'07\"S"}, {"1.2833", "1°17'00\"N"}, {"-0.5", "0°30'00\"S"}});
}

TEST(Numbers, OtherNotationsAreLearned) {
  expect_learned("@@@", {{"3.14159", "3.14"}, {"0.0271828", "0.0272"}, {"19.9803", "20.0"}, {"0.5", "0.500"}});
  expect_learned("@", {{"48211", "48000"}, {"1372", "1400"}, {"655900", "660000"}, {"917", "920"}});
  expect_learned("E+00", {{"52000", "5.2E+04"}, {"0.00731", "7.3E-03"}, {"118", "1.2E+02"}, {"9.99", "1.0E+01"}});
  expect_learned("abbreviate(", {{"1530", "1.5K"}, {"2480000", "2.5M"}, {"87200", "87.2K"}, {"4100000000", "4.1B"}});
  expect_learned("abbreviate_bytes(", {{"2048", "2.0 KB"}, {"5500000", "5.2 MB"}, {"90000", "87.9 KB"}, {"3221225472", "3.0 GB"}});
  expect_learned("from_fraction", {{"1 1/8", "1.125"}, {"3/4", "0.75"}, {"9", "9"}, {"2¼", "2.25"}});
  expect_learned("to_mixed_fraction", {{"1.125", "1 1/8"}, {"0.75", "3/4"}, {"6.5", "6 1/2"}, {"2.2", "2 1/5"}});
}

TEST(Numbers, OtherNumeralsAreLearned) {
  expect_learned("to_base(2)", {{"5", "00000101"}, {"77", "01001101"}, {"200", "11001000"}, {"0", "00000000"}});
  expect_learned("from_base(16)", {{"0x1f", "31"}, {"0xa0", "160"}, {"0x7", "7"}, {"0xffff", "65535"}});
  expect_learned("to_base(16)", {{"10.0.200.17", "0a00c811"}, {"172.16.4.1", "ac100401"}, {"1.2.3.255", "010203ff"}});
  expect_learned("to_roman", {{"14", "XIV"}, {"1990", "MCMXC"}, {"8", "VIII"}, {"449", "CDXLIX"}});
  expect_learned("from_roman", {{"Part XIV", "14"}, {"Part IX", "9"}, {"Part XL", "40"}, {"Part LXII", "62"}});
  expect_learned("to_code_point", {{"A", "65"}, {"z", "122"}, {"?", "63"}, {"é", "233"}});
  expect_learned("to_words", {{"12", "Twelve"}, {"340", "Three hundred forty"}, {"71", "Seventy-one"}, {"2005", "Two thousand five"}});
  expect_learned("to_words(in \"fr\")", {{"12", "douze"}, {"80", "quatre-vingts"}, {"31", "trente-et-un"}, {"5", "cinq"}});
  expect_learned("from_words", {{"twelve", "12"}, {"sixty-four", "64"}, {"nine hundred", "900"}, {"twenty thousand and six", "20006"}});
}

TEST(Lists, StatisticsAreLearned) {
  expect_learned("mean", {{"3;4;8", "5.0"}, {"10;15", "12.5"}, {"1;1;2;9", "3.3"}, {"7;8;8", "7.7"}});
  expect_learned("median", {{"30;4;8", "8"}, {"10;15", "12.5"}, {"9;1;2;40", "5.5"}, {"70;8;9;1;3", "8"}});
  expect_learned("standard_deviation", {{"2;4;9", "3.61"}, {"10;15", "3.54"}, {"1;1;2;9", "3.86"}, {"5;7;9", "2.00"}});
}

TEST(Dates, TheCenturyFollowsTheColumn) {
  expect_learned("from 19", {{"17/03/41", "1941-03-17"}, {"25/11/68", "1968-11-25"}, {"30/06/02", "2002-06-30"}, {"14/01/37", "1937-01-14"}});
  EXPECT_THAT(rule_for({{"17/03/91", "1991-03-17"}, {"25/11/08", "2008-11-25"}}, {"14/01/15"}).notation(), Not(HasSubstr("from")));
}

TEST(Dates, YearsAndSerialNumbersAreLearned) {
  expect_learned("plus_months(11)", {{"2023-01-31", "FY2023"}, {"2023-02-01", "FY2024"}, {"2020-09-15", "FY2021"}, {"2019-01-05", "FY2019"}, {"2017-02-20", "FY2018"}});
  expect_learned("serial_number", {{"2023-03-15", "45000"}, {"2000-01-01", "36526"}, {"2024-02-29", "45351"}});
  expect_learned("in_leap_year", {{"2024", "leap"}, {"1900", "common"}, {"2023", "common"}, {"2000", "leap"}, {"1996", "leap"}, {"2010", "common"}, {"2100", "common"}});
}

TEST(Dates, ZonesAndCalendarsAreLearned) {
  expect_learned("America/New_York", {{"2024-01-10 15:00", "2024-01-10 10:00"}, {"2024-07-04 18:30", "2024-07-04 14:30"}, {"2023-11-20 02:15", "2023-11-19 21:15"}, {"2024-03-10 07:00", "2024-03-10 03:00"}});
  expect_learned("zoned_date", {{"2024-01-10 15:00 EST", "2024-01-10 20:00"}, {"2024-07-04 08:30 PDT", "2024-07-04 15:30"}, {"2024-02-01 09:00 CET", "2024-02-01 08:00"}, {"2024-06-01 23:00 CDT", "2024-06-02 04:00"}});
  expect_learned("date_in(japanese", {{"平成7年1月17日", "1995-01-17"}, {"平成23年3月11日", "2011-03-11"}, {"昭和39年10月10日", "1964-10-10"}});
  expect_learned("format_in(persian", {{"2024-03-20", "1403/01/01"}, {"2021-12-25", "1400/10/04"}, {"2019-07-14", "1398/04/23"}, {"2025-03-20", "1403/12/30"}});
}

TEST(Knowledge, NamesAndCodesAreLearned) {
  expect_learned("country(alpha_3)", {{"France", "FRA"}, {"Germany", "DEU"}, {"Japan", "JPN"}, {"Ivory Coast", "CIV"}});
  expect_learned("in \"es\"", {{"Germany", "Alemania"}, {"Sweden", "Suecia"}, {"Japan", "Japón"}, {"Switzerland", "Suiza"}});
  expect_learned("in \"de\"", {{"Frankreich", "FR"}, {"Schweden", "SE"}, {"Ungarn", "HU"}, {"Österreich", "AT"}});
  expect_learned("subdivision(code in \"US\")", {{"Alabama", "AL"}, {"California", "CA"}, {"Texas", "TX"}, {"New York", "NY"}});
  expect_learned("subdivision(name in \"CA\")", {{"Ottawa, ON", "Ontario"}, {"Banff, AB", "Alberta"}, {"Regina, SK", "Saskatchewan"}, {"Halifax, NS", "Nova Scotia"}});
  expect_learned("currency(name)", {{"CHF", "Swiss Franc"}, {"EUR", "Euro"}, {"INR", "Indian Rupee"}});
  expect_learned("language(name)", {{"sv", "Swedish"}, {"ja", "Japanese"}, {"el", "Greek"}});
}

TEST(Characters, MapsAreLearned) {
  expect_learned("translate", {{"GATTACA", "CTAATGT"}, {"CCGTAAGT", "GGCATTCA"}, {"TTGACG", "AACTGC"}, {"ACGT", "TGCA"}});
  expect_learned("shift_letters(3)", {{"Attack", "Dwwdfn"}, {"at dawn", "dw gdzq"}, {"Xylophone", "Aborskrqh"}});
  expect_learned("to_latin", {{"Чехов", "Chekhov"}, {"Пушкин", "Pushkin"}, {"Жуков", "Zhukov"}});
  expect_learned("encode_url", {{"a b&c", "a%20b%26c"}, {"x/y z", "x%2Fy%20z"}, {"é?", "%C3%A9%3F"}});
}

// clang-format on

TEST(Readers, HaveNoResultWhereTheyAreNotCertain) {
  for (const auto& [steps, text] : std::vector<std::pair<std::string, std::string>>{
           {"measure(meter).to_fraction()", "5"},
           {"measure(meter).to_fraction()", "<5 m"},
           {"measure(meter).to_fraction()", "5 m or so"},
           {"measure(meter).to_fraction()", "5 kg"},
           {"measure(meter).to_fraction()", "3-5 m"},
           {"measure(meter).to_fraction()", "3 in 5 ft"},
           {"measure(celsius).to_fraction()", "25°"},
           {"number().convert(meter, gram).to_fraction()", "1"},
           {"from_fraction().to_fraction()", "1/0"},
           {"from_fraction().to_fraction()", "1/2/2024"},
           {"from_roman().to_fraction()", "IIII"},
           {"from_base(2).to_fraction()", "102"},
           {"from_words().to_fraction()", "five apples"},
           {"number().to_base(16)", "1.5"},
           {"currency(code)", "kr"},
           {"country(name)", "Atlantis"},
           {"decode_json()", "C:\\scans"},
           {R"(zoned_date(day first, "UTC").format("H"))", "2024-07-01 12:00 IST"},
           {R"(date_in(persian, "y/M/d").format("d"))", "1402/12/30"}}) {
    EXPECT_EQ(result("x." + steps, text), std::nullopt) << steps << " on " << text;
  }
}

TEST(Notation, RefusesArgumentsThatMeanNothing) {
  for (const char* rule :
       {"x.number().to_base(1)", "x.measure(cubit).to_roman()", "x.country(capital)",
        R"(x.subdivision(name in "XX"))", R"(x.date(day first, from 5).format("d"))",
        R"(x.number().format_units(inch, "{inch} {foot}"))",
        R"(x.date(day first).zone_abbreviation("Mars/Olympus"))",
        R"(x.date(day first).format_in(martian, "y"))"}) {
    EXPECT_THROW(Rule::parse(rule), Error) << rule;
  }
}

TEST(RoundTrip, ReadingAWrittenNumberGivesItBack) {
  Random random(1);
  for (const char* there_and_back :
       {"to_base(2).from_base(2)", "to_base(36).from_base(36)", "to_roman().from_roman()",
        "to_letters().from_letters()", "from_code_point().to_code_point()",
        "to_words().from_words()", "to_words_with_and().from_words()",
        "to_ordinal_words().from_words()", R"(to_words(in "de").from_words(in "de"))",
        "divided_by(64).to_mixed_fraction().from_fraction().times(64)",
        R"(format("0.000E+00").number())", R"(abbreviate("0.###", "|K|M").quantity())",
        R"(format_units(second, "{hour}h {minute}m {second}s", without zeros).measure(second))",
        "serial_to_date().serial_number()"}) {
    const Rule rule = Rule::parse(fmt::format(R"(x.number().{}.format("0.#*"))", there_and_back));
    for (int trial = 0; trial < 40; ++trial) {
      const std::string number = std::to_string(random.between(1, 3999));
      EXPECT_EQ(answer(rule, {number}).value, number) << there_and_back;
    }
  }
}

TEST(RoundTrip, ConvertingBackIsExact) {
  Random random(2);
  int pairs = 0;
  for (const text::Unit& from : text::all_units()) {
    for (const text::Unit& to : text::all_units()) {
      if (!from.common || !to.common || !from.converts_to(to)) continue;
      const text::Rational amount(random.between(1, 99'999), 100);
      EXPECT_TRUE(converted(converted(amount, from, to), to, from) == amount)
          << from.name << " to " << to.name;
      ++pairs;
    }
  }
  EXPECT_GT(pairs, 300);
}

TEST(RoundTrip, EachCalendarReadsTheDaysThatItWrites) {
  Random random(3);
  for (const text::OtherCalendar& calendar : text::other_calendars()) {
    const Rule rule = Rule::parse(fmt::format(
        R"(x.number().serial_to_date().format_in({0}, "d MMMM y G").date_in({0}, "d MMMM y G"))"
        R"(.serial_number().format("0"))",
        calendar.name));
    for (int trial = 0; trial < 40; ++trial) {
      const std::string day = std::to_string(random.between(15'000, 50'000));
      EXPECT_EQ(answer(rule, {day}).value, day) << calendar.name;
    }
  }
}

}  // namespace
}  // namespace ostend::testing
