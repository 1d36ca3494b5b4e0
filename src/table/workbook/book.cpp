#include "table/workbook/book.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>
#include <unicode/unistr.h>

#include <filesystem>

#include "core/messages.hpp"
#include "table/workbook/xml.hpp"

namespace ostend::table::workbook {
namespace {

namespace fs = std::filesystem;

struct Link {
  std::string id;
  std::string kind;  ///< The last word of its type, which all editions of the format share.
  std::string part;
};

std::vector<Link> links_from(const Archive& archive, const fs::path& part) {
  const fs::path folder = part.parent_path();
  const std::string list = folder / "_rels" / (part.filename().string() + ".rels");
  std::vector<Link> links;
  if (!archive.has(list)) return links;
  for_each_element(archive.text(list), [&](const Tag& tag, Tags&) {
    if (tag.name != "Relationship" || tag["TargetMode"] == "External") return;
    const std::string_view type = tag["Type"];
    const fs::path target = ("/" / folder / tag.text("Target")).lexically_normal();
    links.push_back(
        {tag.text("Id"), std::string(type.substr(type.rfind('/') + 1)), target.relative_path()});
  });
  return links;
}

std::string part_of_kind(const Archive& archive, const std::vector<Link>& links,
                         std::string_view kind) {
  const auto found = std::ranges::find(links, kind, &Link::kind);
  return found != links.end() && archive.has(found->part) ? found->part : "";
}

[[noreturn]] void refuse_other_archive(const Archive& archive) {
  if (archive.has("xl/workbook.xml")) throw Damage("it does not say where its sheets are");
  const char* const format = archive.has("xl/workbook.bin") ? "an .xlsb workbook"
                             : archive.has("content.xml")   ? "an OpenDocument file, such as .ods"
                             : archive.has("Index/Document.iwa") ? "a file of Apple's Numbers"
                                                                 : nullptr;
  throw Refusal(format != nullptr ? fmt::format("this is {}; save it as .xlsx", format)
                                  : "this is a zip archive, but no .xlsx workbook");
}

TablePart read_table(const Archive& archive, const std::string& part) {
  TablePart table{part};
  for_each_element(archive.text(part), [&](const Tag& tag, Tags&) {
    if (tag.name == "tableColumn") table.columns.push_back(tag.text("name"));
    if (tag.name != "table" || !table.range.rows.empty()) return;
    table.name = tag.text("displayName");
    table.range = Range::parse(tag["ref"]).value_or(Range());
    table.has_header = tag["headerRowCount"] != "0";
    table.has_totals = whole_number(tag["totalsRowCount"]) > 0;
    table.is_plain = tag["tableType"].empty() || tag["tableType"] == "worksheet";
  });
  return table;
}

}  // namespace

Book::Book(File file)
    : archive(std::move(file)),
      main_part(part_of_kind(archive, links_from(archive, ""), "officeDocument")) {
  if (!main_part.ends_with(".xml")) refuse_other_archive(archive);
  const std::vector<Link> links = links_from(archive, main_part);
  styles_part = part_of_kind(archive, links, "styles");
  strings_part = part_of_kind(archive, links, "sharedStrings");
  absl::flat_hash_map<std::string, std::string> worksheets;
  for (const Link& link : links) {
    if (link.kind == "worksheet") worksheets[link.id] = link.part;
  }

  const std::string xml = archive.text(main_part);
  require_utf8(xml);
  for_each_element(xml, [&](const Tag& tag, Tags& tags) {
    if (tag.name == "sheet") {
      const bool hidden = !tag["state"].empty() && tag["state"] != "visible";
      sheets.push_back({tag.text("name"), worksheets[tag.text("id")], hidden});
    } else if (tag.name == "definedName") {
      names.push_back({tag.text("name")});
      append_unescaped(names.back().formula, tags.content(tag).value_or(""));
    } else if (tag.name == "workbookPr" && tag.is_set("date1904")) {
      epoch = Epoch::of_1904;
    } else if (tag.name == "calcPr") {
      // Such libraries pose as Excel 2007, and ask to have everything calculated.
      has_placeholders = tag.is_set("fullCalcOnLoad") && tag["calcId"] == "124519";
    }
  });
  if (sheets.empty()) refuse_other_archive(archive);
}

std::size_t Book::find_sheet(std::string_view name) const {
  const std::string wanted = folded(name);
  const auto found = std::ranges::find_if(sheets, [&](const Sheet& sheet) {
    return name.empty() ? !sheet.hidden && !sheet.part.empty() : folded(sheet.name) == wanted;
  });
  if (found != sheets.end() && !found->part.empty()) return found - sheets.begin();
  if (name.empty()) throw Refusal("the workbook shows no sheet of cells");
  if (found != sheets.end()) throw Refusal(fmt::format("the sheet {} has no cells", quote(name)));
  std::string list;
  for (const std::string& shown : shown_sheets()) list += (list.empty() ? "" : ", ") + quote(shown);
  throw Refusal(fmt::format("there is no sheet {}; the workbook has {}", quote(name), list));
}

std::vector<std::string> Book::shown_sheets() const {
  std::vector<std::string> shown;
  for (const Sheet& sheet : sheets) {
    if (!sheet.hidden && !sheet.part.empty()) shown.push_back(sheet.name);
  }
  return shown;
}

std::vector<TablePart> Book::tables_of(const Sheet& sheet) const {
  std::vector<TablePart> tables;
  for (const Link& link : links_from(archive, sheet.part)) {
    if (link.kind == "table") tables.push_back(read_table(archive, link.part));
  }
  return tables;
}

std::string folded(std::string_view name) {
  std::string key;
  return icu::UnicodeString::fromUTF8(name).foldCase().toUTF8String(key);
}

}  // namespace ostend::table::workbook
