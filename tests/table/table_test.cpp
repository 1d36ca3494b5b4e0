#include <gmock/gmock.h>

#include <filesystem>

#include "core/files.hpp"
#include "core/random.hpp"
#include "ostend/error.hpp"
#include "table/reader.hpp"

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
  Reader reader(Scratch(text).path, {format});
  Table table{reader.layout().header};
  for (Batch batch; reader.read(batch);) {
    for (const Record& record : batch.records) {
      const Cells cells = batch.cells(record);
      if (all_blank(cells)) continue;
      table.rows.emplace_back(cells.begin(), cells.end());
      table.lines.push_back(record.line);
    }
  }
  return table;
}

TEST(Reader, WritingThenReadingIsIdentityAcrossBatches) {
  Random random(1);
  constexpr std::array<std::string_view, 9> pieces{"a",  "é",  " ",  ",",   ";",
                                                   "\t", "\"", "\n", "\r\n"};
  for (const char delimiter : {',', ';', '\t'}) {
    for (const char* line_end : {"\n", "\r\n", "\r"}) {
      std::vector<Row> rows(25'000, Row(3));
      std::string text = std::string{'x', delimiter, 'y', delimiter, 'z'} + line_end;
      for (Row& row : rows) {
        for (std::string& cell : row) {
          while (random.chance(0.7)) cell += random.pick(pieces);
          append_field(text, cell, {delimiter});
          text += &cell == &row.back() ? line_end : std::string{delimiter};
        }
      }
      const Scratch scratch(text);
      Reader reader(scratch.path, {{delimiter, 1}});
      std::string copy = reader.layout().header_text + line_end;
      for (Batch batch; reader.read(batch);) {
        for (const Record& record : batch.records) {
          const Cells cells = batch.cells(record);
          ASSERT_EQ(Row(cells.begin(), cells.end()), rows.at(record.row - 1));
          for (std::size_t column = 0; column < 3; ++column) {
            copy += field_text(record, cells, column, {delimiter});
            copy += column == 2 ? std::string(record.line_end) : std::string{delimiter};
          }
        }
      }
      ASSERT_TRUE(copy == text);
    }
  }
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
  refused("a,b\n1,2\nZo\xEB,3\n",
          ":3: this is not UTF-8 text; name the file's encoding with --encoding");
  refused("PK\x03\x04", "save the sheet as CSV");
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
