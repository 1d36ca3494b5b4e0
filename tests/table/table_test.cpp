#include <gmock/gmock.h>

#include <filesystem>

#include "core/files.hpp"
#include "core/random.hpp"
#include "ostend/error.hpp"
#include "table/delimited/splitter.hpp"
#include "table/source.hpp"

namespace ostend::table {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Row = std::vector<std::string>;

/// A file that holds the text for as long as it lives.
struct Scratch {
  explicit Scratch(std::string_view text) { file.write(text); }

  File file = File::temporary();
  std::string path = "/proc/self/fd/" + std::to_string(file.descriptor());
};

struct Table {
  Header header;
  std::vector<Row> rows;
  std::vector<std::size_t> lines;
};

/// Without its empty rows.
Table table_of(std::string_view text, const TableFormat& format = {}) {
  const auto source = open({Scratch(text).path, format});
  Table table{source->header()};
  for (Batch batch; source->read(batch);) {
    for (const Record& record : batch.records) {
      const Cells cells = batch.cells(record);
      if (all_blank(cells) || record.role != Role::data) continue;
      table.rows.emplace_back(cells.begin(), cells.end());
      table.lines.push_back(record.line);
    }
  }
  return table;
}

/// The table written back, with `value` in the blank cells of the column.
std::string filled(std::string_view text, const TableFormat& format, std::size_t column,
                   std::string_view value) {
  const Scratch copy("");
  const auto source = open({Scratch(text).path, format});
  const auto sink = source->write_back(copy.path, {{column, "new"}});
  for (Batch batch; source->read(batch);) {
    Results results;
    for (const Record& record : batch.records) {
      const bool fills =
          record.role == Role::data && is_blank(cell_at(batch.cells(record), column));
      results.add(fills ? value : "");
    }
    Bytes rendered;
    sink->render(batch, {&results, 1}, rendered);
    sink->write(rendered.view());
  }
  std::string written;
  for (File file = File::open(copy.path); file.read(written, 1 << 20);) {
  }
  return written;
}

TEST(Reader, WritingThenReadingIsIdentityAcrossBatches) {
  Random random(1);
  constexpr std::array<std::string_view, 9> pieces{"a",  "é",  " ",  ",",   ";",
                                                   "\t", "\"", "\n", "\r\n"};
  for (const char delimiter : {',', ';', '\t'}) {
    for (const char* line_end : {"\n", "\r\n", "\r"}) {
      std::vector<Row> rows(25'000, {"k", "", ""});
      Bytes text;
      text.append(std::string{'x', delimiter, 'y', delimiter, 'z'} + line_end);
      for (Row& row : rows) {
        for (std::string& cell : row) {
          while (random.chance(0.7)) cell += random.pick(pieces);
          append_field(text, cell, {delimiter});
          text.append(&cell == &row.back() ? line_end : std::string{delimiter});
        }
      }
      const TableFormat format{delimiter, 1};
      ASSERT_TRUE(table_of(text.view(), format).rows == rows);
      ASSERT_TRUE(filled(text.view(), format, 1, "") == text.view());
      for (Row& row : rows) {
        if (is_blank(row[1])) row[1] = "\"a\",;\t\n";
      }
      ASSERT_TRUE(table_of(filled(text.view(), format, 1, "\"a\",;\t\n"), format).rows == rows);
    }
  }
}

TEST(Writer, ARowThatIsNotFilledKeepsItsBytes) {
  EXPECT_EQ(filled("a,b\nx,1\ny\nz,", {}, 1, ""), "a,b\nx,1\ny\nz,");
  EXPECT_EQ(filled("a,b\nx,1\ny\nz,\"\"", {}, 1, "2"), "a,b\nx,1\ny,2\nz,2");
}

TEST(Writer, ANewColumnComesBeforeASeparatorThatEndsTheLine) {
  EXPECT_EQ(filled("a,b,\n1,2\n3,4\n", {}, 2, "x"), "a,b,new,\n1,2,x\n3,4,x\n");
  EXPECT_EQ(filled("a,b\n1,2,\n3,4,\n", {}, 2, "x"), "a,b,new\n1,2,x,\n3,4,x,\n");
  EXPECT_EQ(filled("# by, me\na,b\n1,2\n# so, so\n3,4\n5,6\n", {}, 2, "x"),
            "# by, me\na,b,new\n1,2,x\n# so, so\n3,4,x\n5,6,x\n");
}

TEST(Writer, CharactersWithTwoSpellingsKeepTheirsAcrossBatches) {
  const auto rows = [](std::string_view head, std::string_view row) {
    std::string text(head);
    for (int count = 0; count < 40'000; ++count) text += row;
    return text;
  };
  // Each has one character in both of its spellings.
  for (const auto& [encoding, cell] : {std::pair{"cp932", "\x81\xE0\x87\x90"},
                                       {"big5", "\xA4\x51\xA2\xCC"},
                                       {"iso-2022-jp", "\x1B$B0!\x1B(Ba\x1B$@0!\x1B(B"}}) {
    const std::string row = std::string(cell) + ",";
    EXPECT_TRUE(filled(rows("a,b\n", row + "\r\n"), {.encoding = encoding}, 1, "x") ==
                rows("a,b\n", row + "x\r\n"))
        << encoding;
  }
  using namespace std::string_view_literals;
  const auto head = "\xFE\xFF\0a\0,\0b\0\n"sv;
  for (const char* named : {"", "utf-16"}) {
    EXPECT_TRUE(filled(rows(head, "\xD8\x3D\xDE\0\0k\0,\0\n"sv), {.encoding = named}, 1, "é") ==
                rows(head, "\xD8\x3D\xDE\0\0k\0,\0\xE9\0\n"sv));
  }
}

TEST(Spell, NumbersLoseTheNoiseOfBinaryArithmetic) {
  EXPECT_EQ(spell(7.800000000000001), "7.8");
  EXPECT_EQ(spell(42.0), "42");
  EXPECT_EQ(spell(14155550134.0), "14155550134");
  EXPECT_EQ(spell(-0.000012), "-0.000012");
  EXPECT_EQ(spell(1e300), "1e+300");
}

TEST(Spell, TimesHaveTheDecimalsAndTheZoneThatTheyNeed) {
  EXPECT_EQ(spell(Duration{130 * 3600 + 61, 250'000'000}), "130:01:01.25");
  EXPECT_EQ(spell(Duration{-1, 750'000'000}), "-00:00:00.25");
  EXPECT_EQ(spell(Duration{-3600}), "-01:00:00");
  EXPECT_EQ(spell(Timestamp{-1, 5}), "1969-12-31 23:59:59.000000005");
  EXPECT_EQ(spell(Timestamp{86'400}), "1970-01-02");
  EXPECT_EQ(spell(Timestamp{86'400}, Midnight::as_time), "1970-01-02 00:00:00");
  EXPECT_EQ(spell(Timestamp{0, 0, 0}), "1970-01-01 00:00:00Z");
  EXPECT_EQ(spell(Timestamp{0, 0, -12'600}), "1970-01-01 00:00:00-0330");
}

TEST(Layout, FilesAsPeopleSaveThemGiveTheCleanTable) {
  for (const char* text : {
           "name,sum\nAda,\"1,5\"\nBo,\"2,5\"\n",
           "\xEF\xBB\xBFname,sum\r\nAda,\"1,5\"\r\nBo,\"2,5\"",
           "name;sum\nAda;1,5\nBo;2,5\n",
           "\"name\";\"sum\"\n\"Ada\";\"1,5\"\n\"Bo\";\"2,5\"\n",
           "name\tsum\rAda\t1,5\rBo\t2,5\r",
           "name|sum\nAda|1,5\nBo|2,5\n",
           "name, sum\nAda, \"1,5\"\n\"Bo\",  \"2,5\"\n",
           "name; sum\nAda; 1,5\nBo; 2,5\n",
           "sep=|\nname|sum\nAda|1,5\nBo|2,5\n",
           "\n\nname;sum\n\nAda;1,5\n;\n  \nBo;2,5\n\n",
           "Quarterly sums\nname;sum\nAda;1,5\nBo;2,5\n",
           "Quarterly sums;\n;\nname;sum\nAda;1,5\nBo;2,5\n",
           "Sums, by name\nname,sum\nAda,\"1,5\"\nBo,\"2,5\"\n",
           "Sums,\nExported:,2024-03-01\n\nname,sum\nAda,\"1,5\"\nBo,\"2,5\"\n",
           "name,sum,\nAda,\"1,5\"\nBo,\"2,5\"\n",
           "name;sum\nAda;1,5;\nBo;2,5;\n",
           "Balance;;1.204,10\nname;sum\nAda;1,5\nBo;2,5\n",
           "Balance: 1.204,10\nname;sum\nAda;1,5\nBo;2,5\n",
           "# made: today\nname;sum\nAda;1,5\n#Al;3\n# say \"; \"when\nBo;2,5\n",
       }) {
    const Table table = table_of(text);
    EXPECT_THAT(table.header.names, ElementsAre("name", "sum")) << text;
    EXPECT_THAT(table.rows, ElementsAre(Row{"Ada", "1,5"}, Row{"Bo", "2,5"})) << text;
  }
}

TEST(Layout, HeadersThatOnlyLookOddAreKept) {
  EXPECT_THAT(table_of(",name\n0,Ada\n1,Bo\n").header.names, ElementsAre("", "name"));
  EXPECT_THAT(table_of("name,2023\nAda,1\nBo,2\n").header.names, ElementsAre("name", "2023"));
  EXPECT_THAT(table_of("a,b,\nx,y,z\nu,v,\n").header.names, ElementsAre("a", "b", ""));
  EXPECT_THAT(table_of("name,short\nAda,A\nBo\nCy\nDi\n").header.names,
              ElementsAre("name", "short"));
  EXPECT_THAT(table_of("name\nAda\nBo\n").rows, ElementsAre(Row{"Ada"}, Row{"Bo"}));
}

TEST(Layout, SpacesAndBarsInCellsAreKept) {
  EXPECT_THAT(table_of("a,b\nx, y\nu, v\n").rows, ElementsAre(Row{"x", " y"}, Row{"u", " v"}));
  EXPECT_THAT(table_of("tags\nx|y\nu|v\nw|z\n").header.names, ElementsAre("tags"));
}

TEST(Reader, QuotesInsideAFieldAreText) {
  EXPECT_THAT(table_of("a,b\n5\" disk,\"Dune\" by Herbert\n").rows,
              ElementsAre(Row{"5\" disk", "\"Dune\" by Herbert"}));
}

TEST(Reader, OtherEncodingsAreReadWhenNamed) {
  EXPECT_THAT(table_of("a,b\nZo\xEB,\x80\n", {.encoding = "windows-1252"}).rows,
              ElementsAre(Row{"Zoë", "€"}));
}

TEST(Reader, WhatIsUnclearIsRefusedWithItsLine) {
  const auto refused = [](std::string_view text, const char* message) {
    EXPECT_THAT([&] { table_of(text); }, ThrowsMessage<Error>(HasSubstr(message))) << text;
  };
  refused("a,b\n1,2\n\"3,4\n5,6\n", ":3: a quote opens");
  refused("a,b\n\"1\n1\",2\n\"3,4\n\"5\",6\n", ":4: a quote opens");
  refused("a,b;c\n1,2;3\n", ":1: the separator is unclear");
  refused("a,b\n1,2\nZo\xEB,3\n", ":3: this is not UTF-8 text");
  refused("PAR1\x15\x04", "Parquet");
  refused("\n", "empty");
}

TEST(Header, FindsNamesLooselyAndRefusesDuplicates) {
  const Header header{"t.csv", 2, {" Name ", "id", "ID", "x", "x"}};
  EXPECT_EQ(header.find("name"), 0);
  EXPECT_EQ(header.find("ID"), 2);
  EXPECT_EQ(header.find("y"), std::nullopt);
  EXPECT_THAT([&] { header.find("x"); },
              ThrowsMessage<Error>(HasSubstr("t.csv:2: columns 4 and 5")));
}

}  // namespace
}  // namespace ostend::table
