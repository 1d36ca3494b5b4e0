#include "table/workbook/styles.hpp"

#include <fmt/core.h>

#include <map>

#include "core/messages.hpp"
#include "table/workbook/xml.hpp"

namespace ostend::table::workbook {
namespace {

constexpr std::size_t most_formats = 5000;  // Excel allows about 250.
constexpr std::uint32_t last_built_in = 163;

/// Views of the text of the styles' part.
struct StyleSheet {
  explicit StyleSheet(std::string_view xml) {
    std::string_view list;
    Tags tags(xml);
    for (Tag tag; tags.next(tag);) {
      if (tag.opens("styleSheet")) {
        root = tag;
      } else if (tag.name == "numFmts" || tag.name == "cellXfs") {
        list = tag.is_end || tag.is_empty ? "" : tag.name;
        if (!tag.is_end) (tag.name == "numFmts" ? format_list : style_list) = tag;
      } else if (list == "numFmts" && tag.opens("numFmt")) {
        codes[whole_number(tag["numFmtId"])] = tag.text("formatCode");
        ++format_count;
      } else if (list == "cellXfs" && tag.opens("xf")) {
        styles.push_back({tag, tag.xml});
      } else if (list == "cellXfs" && tag.closes("xf") && !styles.empty()) {
        styles.back().xml = {styles.back().xml.begin(), tags.position()};
      }
    }
    if (!list.empty()) throw Damage("its styles are cut short");
  }

  struct Style {
    Tag tag;
    std::string_view xml;
  };

  Tag root;
  Tag format_list;
  Tag style_list;
  std::map<std::uint32_t, std::string> codes;
  std::size_t format_count = 0;
  std::vector<Style> styles;
};

}  // namespace

Styles::Styles(const Book& book) {
  formats_.emplace_back("General");
  if (book.styles_part.empty()) return;
  const std::string xml = book.archive.text(book.styles_part);
  require_utf8(xml);
  const StyleSheet sheet(xml);
  std::map<std::uint32_t, std::uint32_t> places;
  for (const StyleSheet::Style& style : sheet.styles) {
    const std::uint32_t id = whole_number(style.tag["numFmtId"]);
    const auto [place, is_new] = places.emplace(id, formats_.size());
    format_of_.push_back(place->second);
    if (!is_new) continue;
    if (places.size() > most_formats) {
      throw Refusal(past_limit("the workbook", most_formats, "number format"));
    }
    const auto code = sheet.codes.find(id);
    formats_.emplace_back(code != sheet.codes.end() ? code->second : built_in_format(id),
                          book.epoch);
  }
}

std::uint32_t AddedStyles::with_decimals(std::uint32_t style, std::uint32_t decimals) {
  const std::size_t at = std::ranges::find(added_, std::pair(style, decimals)) - added_.begin();
  if (at == added_.size()) added_.emplace_back(style, decimals);
  return first_ + at;
}

void AddedStyles::write(const Book& book, Archive& archive) const {
  if (added_.empty()) return;
  const std::string xml = book.archive.text(book.styles_part);
  const StyleSheet sheet(xml);
  if (sheet.root.xml.empty()) throw Damage("its styles have no root");
  const std::string_view prefix = sheet.root.prefix();
  std::uint32_t id = std::max(last_built_in, sheet.codes.empty() ? 0 : sheet.codes.rbegin()->first);
  // A style may name a format that is not there, and must not get a new one by that.
  for (const StyleSheet::Style& style : sheet.styles) {
    id = std::max(id, whole_number(style.tag["numFmtId"]));
  }
  std::map<std::uint32_t, std::uint32_t> ids;
  std::string formats;
  Bytes styles;
  for (const auto& [style, decimals] : added_) {
    if (ids.emplace(decimals, id + 1).second) {
      formats += fmt::format(R"(<{}numFmt numFmtId="{}" formatCode="{:.{}f}"/>)", prefix, ++id, 0.0,
                             decimals);
    }
    const StyleSheet::Style& original = sheet.styles.at(style);
    Patch copy(original.xml, styles);
    copy.set(original.tag,
             {{"numFmtId", std::to_string(ids[decimals])}, {"applyNumberFormat", "1"}});
    copy.finish();
  }

  Bytes out;
  Patch patch(xml, out);
  const Tag& list = sheet.format_list;
  (list.xml.empty() ? patch.after(sheet.root.xml) : patch.replace(list.xml))
      .append(fmt::format(R"(<{}numFmts count="{}">{})", prefix, sheet.format_count + ids.size(),
                          formats));
  if (list.xml.empty() || list.is_empty) out.append(fmt::format("</{}numFmts>", prefix));
  patch.set(sheet.style_list, {{"count", std::to_string(first_ + added_.size())}});
  patch.after(sheet.styles.back().xml).append(styles.view());
  patch.finish();
  archive.put(book.styles_part, pack(out.view()));
}

}  // namespace ostend::table::workbook
