// The parts of reading a workbook that have laws of their own. tests/cli has whole files.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "ostend/table.hpp"
#include "table/workbook/number_format.hpp"
#include "table/workbook/values.hpp"

namespace ostend::table::workbook {
namespace {

std::string shown(std::string_view code, double number, bool in_full = false) {
  std::string text;
  NumberFormat(code).show(number, text, in_full);
  return text;
}

struct Case {
  const char* code;
  double number;
  const char* text;
};

constexpr const char* accounting = R"(_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_))";

const std::vector<Case> cases{
    {"General", 0.1 + 0.2, "0.3"},
    {"0", 2.5, "3"},
    {"0", -0.4, "0"},
    {"0.00", 1.005, "1.01"},
    {"0.00", 99.999, "100.00"},
    {"0.00", 0.004, "0.00"},
    {"0.0#", 3, "3.0"},
    {"#.##", 0.5, ".5"},
    {"00000", 6103, "06103"},
    {"000-00-0000", 12345678, "012-34-5678"},
    {"#,##0.00", -1234567.891, "-1,234,567.89"},
    {"#,##0,\"k\"", 1250000, "1,250k"},
    {"0.0,,\" M\"", 1250000, "1.3 M"},
    {"0%", 0.07, "7%"},
    {"0.0%", -0.1255, "-12.6%"},
    {"0\"%\"", 7, "7%"},
    {"0.00E+00", 0.00012345, "1.23E-04"},
    {"0.00E+00", 9999, "1.00E+04"},
    {"##0.0E+0", 12345, "12.3E+3"},
    {"# ?/?", 1.5, "1 1/2"},
    {"# ?/?", 0.75, "3/4"},
    {"# ?/?", 2, "2"},
    {"?/8", 1.25, "10/8"},
    {"[$€-407] #,##0.00", 1234.5, "€ 1,234.50"},
    {"\"Rs.\" 0.0 \"m2\"", 2.5, "Rs. 2.5 m2"},
    {"0.0;[Red](0.0);\"nil\"", -2, "(2.0)"},
    {"0.0;[Red](0.0);\"nil\"", 0, "nil"},
    {"[<=9999999]###-####;(###) ###-####", 5551234, "555-1234"},
    {"[<=9999999]###-####;(###) ###-####", 2125551234, "(212) 555-1234"},
    {accounting, -1234.5, "$(1,234.50)"},
    {accounting, 0, "$-"},
    {"General\" kg\"", 2.25, "2.25 kg"},
    {";;;", 4, "4"},
    {"yyyy-mm-dd", 45355.9, "2024-03-04"},
    {"d/m/yy h:mm", 45355.5, "4/3/24 12:00"},
    {"dd.mm.yyyy", 61, "01.03.1900"},
    {"dddd, mmmm d, yyyy", 45355, "Monday, March 4, 2024"},
    {"[$-407]d. mmmm yyyy", 45355, "4. März 2024"},
    {"[$-fr-FR]mmmm yyyy", 45352, "mars 2024"},
    {"[$-809]dd mmm yyyy;@", 45536, "01 Sep 2024"},
    {"[$-F800]dddd, mmmm dd, yyyy", 45355, "2024-03-04"},
    {"mmm-yy", 45352, "Mar-24"},
    {"h:mm AM/PM", 0.01, "12:14 AM"},
    {"h:mm:ss", 0.75 - 1e-9, "18:00:00"},
    {"[h]:mm", 1.5, "36:00"},
    {"mm:ss.00", 61.25 / 86400, "01:01.25"},
};

TEST(NumberFormat, ShowsWhatASpreadsheetDoes) {
  for (const auto& [code, number, text] : cases) EXPECT_EQ(shown(code, number), text) << code;
  EXPECT_EQ(shown("yyyy-mm-dd", 59), "1900-02-28");
  EXPECT_EQ(shown("yyyy-mm-dd", -1), "1899-12-29");
  EXPECT_EQ(shown("yyyy-mm-dd", 1e9), "1000000000");
}

TEST(NumberFormat, FindsANumberForWhatItShows) {
  for (const auto& [code, number, text] : cases) {
    const auto found = NumberFormat(code).number_for(text, {45'000, 45'000});
    ASSERT_TRUE(found) << code;
    EXPECT_EQ(shown(code, *found), text) << code;
  }
  EXPECT_EQ(NumberFormat("0.0%").number_for("5.7%"), 0.057);
  EXPECT_EQ(NumberFormat("yyyy-mm-dd", Epoch::of_1904).number_for("1904-01-03"), 2);
}

TEST(NumberFormat, FindsNoneForWhatItCannotShow) {
  for (const auto& [code, text] :
       std::vector<std::pair<const char*, const char*>>{{"General", "06103"},
                                                        {"General", "1234567890123456"},
                                                        {"General", "1e5"},
                                                        {"General", "nan"},
                                                        {"0.00", "1.234"},
                                                        {"0%", "7"},
                                                        {"@", "7"},
                                                        {"yyyy-mm-dd", "2023-02-29"},
                                                        {"yyyy-mm-dd", "1850-01-01"},
                                                        {"d-mmm", "4-Mar"},
                                                        {"dddd", "Monday"},
                                                        {"h:mm", "25:00"}}) {
    EXPECT_FALSE(NumberFormat(code).number_for(text)) << code << " " << text;
  }
}

TEST(NumberFormat, SaysWhenItRoundsAndCanLeaveThatOut) {
  std::string text;
  EXPECT_TRUE(NumberFormat("0.00").show(1.234, text));
  EXPECT_FALSE(NumberFormat("0.00").show(0.1 + 0.2, text));
  EXPECT_EQ(shown("#,##0 \"kg\"", 1234.25, true), "1,234.25 kg");
  EXPECT_EQ(shown("0.0%", 0.12345, true), "12.345%");
  EXPECT_EQ(shown("0.00", 1.5, true), "1.50");
}

TEST(NumberFormat, EveryDayComesBack) {
  for (const Epoch epoch : {Epoch::of_1900, Epoch::of_1904}) {
    const NumberFormat format("d mmm yyyy hh:mm", epoch);
    std::string text;
    for (int day = 61; day < 2'900'000; day += 997) {
      format.show(day + 0.25, text);
      ASSERT_EQ(format.number_for(text), day + 0.25) << text;
    }
  }
}

TEST(Values, APlainNumberNeedsNoSpelling) {
  std::mt19937 random(1);
  int plain = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (auto left = 1 + random() % 18; left > 0; --left)
      text += "000012345678999.-"[random() % 17];
    if (!is_plain_number(text)) continue;
    ++plain;
    ASSERT_EQ(spell(std::stod(text)), text);
  }
  EXPECT_GT(plain, 1000);
}

TEST(Xml, AnyTextComesBackFromItsEscapes) {
  const std::vector<std::string> parts{"_x0041", "_",  "x", "&amp;", "<![CDATA[", "\"",
                                       "\r\n",   "\1", "é", "😀",    "\uFFFF",    ">"};
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (int part = 0; part < 5; ++part) text += parts[random() % parts.size()];
    Bytes xml;
    append_escaped(xml, text);
    std::string back;
    append_unescaped(back, xml.view());
    ASSERT_EQ(back, text);
  }
}

TEST(SheetReader, ReadsTheSameWhereverThePiecesEnd) {
  const std::string xml = R"(<?xml version="1.0"?><x:worksheet><x:sheetData><!-- <row> -->
    <x:row r = '2' note="a>b"><x:c r="B2" s="1"><x:f>1&gt;2</x:f><x:v>7</x:v></x:c><x:c/></x:row>
    <x:row/><x:row><x:c t="inlineStr"><x:is><x:t><![CDATA[</x:row>]]></x:t></x:is></x:c></x:row>
    </x:sheetData><x:mergeCells><x:mergeCell ref="A1:B1"/></x:mergeCells></x:worksheet> )";
  const Part part = pack(xml);
  for (std::size_t length = 1; length <= xml.size(); ++length) {
    SheetReader reader(part);
    Stretch stretch;
    std::string whole;
    std::string cells;
    for (std::string piece; reader.read(piece, stretch, length); whole += piece) {
      for (const Row& row : stretch.rows) {
        for (const Cell& cell : stretch.cells(row)) {
          cells += fmt::format("{}{}={} ", column_name(cell.column), row.number, cell.value);
        }
      }
    }
    ASSERT_EQ(whole, xml) << length;
    ASSERT_EQ(cells, "B2=7 C2= A4=<![CDATA[</x:row>]]> ") << length;
  }
}

}  // namespace
}  // namespace ostend::table::workbook
