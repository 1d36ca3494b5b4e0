#include "table/workbook/widening.hpp"

#include <fmt/core.h>

namespace ostend::table::workbook {

Widening::Widening(const OpenSheet& sheet, Usage usage) : sheet_(sheet), usage_(std::move(usage)) {
  const Placement& placement = sheet.placement;
  const auto occupy = [&](const Range& range) {
    if (range.rows.last >= placement.header_row && range.columns.last > placement.columns().last) {
      usage_.occupy(range.columns);
    }
  };
  std::ranges::for_each(sheet.outline.merged, occupy);
  std::ranges::for_each(sheet.tables, occupy, &TablePart::range);
}

std::uint32_t Widening::append(const std::string& name) {
  std::uint32_t column =
      (added_.empty() ? sheet_.placement.columns().last : added_.back().column) + 1;
  while (usage_.is_occupied(column)) ++column;
  if (column > last_column)
    throw Refusal(past_limit("the sheet with " + quote(name), last_column, "column"));
  added_.push_back({column, name});
  return column;
}

std::optional<Range> Widening::widened(std::optional<Range> range) const {
  if (!range || range->rows.first != sheet_.placement.header_row) return {};
  const std::uint32_t last = range->columns.last;
  for (const Added& added : added_) range->columns.last += added.column == range->columns.last + 1;
  return range->columns.last > last ? range : std::nullopt;
}

void Widening::patch_head(Patch& patch, std::string_view head) const {
  if (added_.empty()) return;
  // In a column of the usual width, a number of nine digits would show as ####.
  std::vector<std::uint32_t> narrow;
  for (const Added& added : added_) {
    const auto has_it = [&](const Outline::Columns& some) {
      return some.columns.contains(added.column);
    };
    if (std::ranges::none_of(sheet_.outline.columns, has_it)) narrow.push_back(added.column);
  }
  std::string_view prefix;
  const auto widths_before = [&](std::uint32_t end) {
    std::string xml;
    for (; !narrow.empty() && narrow[0] < end; narrow.erase(narrow.begin())) {
      xml += fmt::format(R"(<{0}col min="{1}" max="{1}" width="18" customWidth="1"/>)", prefix,
                         narrow[0]);
    }
    return xml;
  };
  Tags tags(head);
  for (Tag tag; tags.next(tag);) {
    if (!tag.is_end) prefix = tag.prefix();
    if (auto range = tag.opens("dimension") ? Range::parse(tag["ref"]) : std::nullopt) {
      range->columns.include(added_.back().column);
      patch.set(tag, {{"ref", range->name()}});
    } else if (tag.opens("col") || tag.closes("cols")) {
      patch.before(tag.xml).append(widths_before(whole_number(tag["min"], UINT32_MAX)));
    } else if (tag.name == "cols" && tag.is_empty) {
      patch.replace(tag.xml);
    } else if (tag.opens("sheetData") && !narrow.empty()) {
      patch.before(tag.xml).append(
          fmt::format("<{0}cols>{1}</{0}cols>", prefix, widths_before(UINT32_MAX)));
    }
  }
}

void Widening::patch_tail(Patch& patch, std::string_view tail) const {
  if (!widened(sheet_.outline.filter)) return;
  for_each_element(tail, [&](const Tag& tag, Tags&) {
    if (tag.name != "autoFilter") return;
    if (const auto range = widened(Range::parse(tag["ref"])))
      patch.set(tag, {{"ref", range->name()}});
  });
}

void Widening::patch_name(Patch& patch, const Tag& tag, Tags& tags) const {
  if (tag["name"] != "_xlnm._FilterDatabase" ||
      whole_number(tag["localSheetId"], UINT32_MAX) != sheet_.index)
    return;
  const std::string_view formula = tags.content(tag).value_or("");
  const std::string_view cells = formula.substr(formula.rfind('!') + 1);
  if (const auto range = widened(Range::parse(cells)))
    patch.replace(cells).append(range->name("$"));
}

void Widening::write_tables(Archive& archive) const {
  for (const TablePart& table : sheet_.tables) {
    const auto range = widened(table.range);
    if (!range || !table.has_header || !table.is_plain) continue;
    const std::string xml = archive.text(table.part);
    Bytes out;
    Patch patch(xml, out);
    std::string_view prefix;
    std::uint32_t id = 0;
    Tags tags(xml);
    for (Tag tag; tags.next(tag);) {
      if (tag.opens("table") || tag.opens("autoFilter")) {
        if (const auto own = widened(Range::parse(tag["ref"])))
          patch.set(tag, {{"ref", own->name()}});
      } else if (tag.opens("tableColumns")) {
        prefix = tag.prefix();
        patch.set(tag, {{"count", std::to_string(range->columns.last - range->columns.first + 1)}});
      } else if (tag.opens("tableColumn")) {
        id = std::max(id, whole_number(tag["id"]));
      } else if (tag.closes("tableColumns")) {
        for (const Added& added : added_) {
          if (!range->columns.contains(added.column)) continue;
          patch.before(tag.xml).append(
              fmt::format(R"(<{}tableColumn id="{}" name=")", prefix, ++id));
          append_escaped(out, added.name);
          out.append("\"/>");
        }
      }
    }
    patch.finish();
    archive.put(table.part, pack(out.view()));
  }
}

}  // namespace ostend::table::workbook
