// A new workbook of one sheet, in which everything is text.
#include <fmt/format.h>

#include <array>

#include "core/utf8.hpp"
#include "table/workbook/cell_writer.hpp"
#include "table/workbook/workbook.hpp"

namespace ostend::table::workbook {
namespace {

// Rows are rendered before their numbers are known. No UTF-8 has these bytes.
constexpr char next_row = '\xFE';
constexpr char same_row = '\xFF';

constexpr std::string_view sheet_part = "xl/worksheets/sheet1.xml";

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> fixed_parts{{
    {"[Content_Types].xml", R"(<Types xmlns="{package}/content-types">
<Default Extension="rels" ContentType="{type}-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{type}-officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{type}-officedocument.spreadsheetml.styles+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{type}-officedocument.spreadsheetml.worksheet+xml"/>
</Types>)"},
    {"_rels/.rels", R"(<Relationships xmlns="{package}/relationships">
<Relationship Id="rId1" Type="{links}/officeDocument" Target="xl/workbook.xml"/>
</Relationships>)"},
    {"xl/workbook.xml", R"(<workbook xmlns="{main}" xmlns:r="{links}">
<bookViews><workbookView/></bookViews>
<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>
</workbook>)"},
    {"xl/_rels/workbook.xml.rels", R"(<Relationships xmlns="{package}/relationships">
<Relationship Id="rId1" Type="{links}/worksheet" Target="worksheets/sheet1.xml"/>
<Relationship Id="rId2" Type="{links}/styles" Target="styles.xml"/>
</Relationships>)"},
    {"xl/styles.xml", R"(<styleSheet xmlns="{main}">
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>)"},
}};

constexpr std::string_view sheet_head = R"(<worksheet xmlns="{main}">
<sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols><col min="1" max="16384" width="22" style="1" customWidth="1"/></cols>
<sheetData>)";

std::string document(std::string_view xml) {
  const std::string site = "http://schemas.openxmlformats.org/";
  return "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n" +
         fmt::format(fmt::runtime(xml), fmt::arg("package", site + "package/2006"),
                     fmt::arg("links", site + "officeDocument/2006/relationships"),
                     fmt::arg("main", site + "spreadsheetml/2006/main"),
                     fmt::arg("type", "application/vnd.openxmlformats"));
}

class NewBook final : public RowWriter {
 public:
  explicit NewBook(const std::string& path) : path_(path), file_(path) {
    sheet_.write(document(sheet_head));
  }

  void render(Cells cells, Bytes& out) const override {
    if (cells.size() > last_column)
      throw Error({path_}, past_limit("a row of a sheet", last_column, "column"));
    out.append("<row r=\"");
    out.append(next_row);
    out.append("\">");
    for (std::uint32_t at = 0; at < cells.size(); ++at) {
      const std::string_view text = cells[at];
      if (!fits_in_cell(text))
        throw Error({path_}, past_limit("the cell " + quote(text), longest_cell, "character"));
      if (!is_utf8(text))
        throw Error({path_},
                    "the cell " + quote(text) + " is not UTF-8; name the table's encoding");
      out.append("<c r=\"");
      out.append(column_name(at + 1));
      out.append(same_row);
      out.append("\" s=\"1\"");
      if (text.empty()) {
        out.append("/>");
      } else {
        append_text_and_close(out, "", text);
      }
    }
    out.append("</row>");
  }

  void write(std::string_view rendered) override {
    Bytes out;
    Patch patch(rendered, out);
    std::string number;
    for (const char& byte : rendered) {
      if (byte == next_row) {
        if (++rows_ > last_row)
          throw Error({path_}, past_limit("the sheet", last_row, "row") + "; write CSV");
        number = std::to_string(rows_);
        patch.replace({&byte, 1}).append(number);
      } else if (byte == same_row) {
        patch.replace({&byte, 1}).append(number);
      }
    }
    patch.finish();
    sheet_.write(out.view());
  }

  void commit() override {
    Archive archive;
    for (const auto& [name, xml] : fixed_parts) archive.put(name, pack(document(xml)));
    sheet_.write("</sheetData></worksheet>");
    archive.put(sheet_part, sheet_.finish());
    archive.write(file_);
    file_.commit();
  }

 private:
  std::string path_;
  OutputFile file_;
  PartWriter sheet_;
  std::uint32_t rows_ = 0;
};

}  // namespace

std::unique_ptr<RowWriter> create(const std::string& path) {
  return std::make_unique<NewBook>(path);
}

}  // namespace ostend::table::workbook
