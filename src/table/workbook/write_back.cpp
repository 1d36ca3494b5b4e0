#include "table/workbook/write_back.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <array>
#include <mutex>

#include "table/workbook/cell_writer.hpp"
#include "table/workbook/stale.hpp"
#include "table/workbook/widening.hpp"

namespace ostend::table::workbook {
namespace {

/// Excel does not open a workbook under the other suffix.
void require_same_kind(const OpenSheet& sheet, const std::string& path) {
  const std::string_view types = "[Content_Types].xml";
  if (path == sheet.file || !names_workbook(path) || !sheet.book.archive.has(types)) return;
  const bool has_macros = absl::StrContains(sheet.book.archive.text(types), "macroEnabled.main");
  if (has_macros == absl::EndsWithIgnoreCase(path, ".xlsm")) return;
  throw Error({path}, has_macros ? "the workbook is one for macros; name it .xlsm"
                                 : "the workbook has no macros; name it .xlsx");
}

class Patcher final : public Sink {
 public:
  Patcher(std::shared_ptr<const OpenSheet> sheet, const Findings& findings, const std::string& path,
          const std::vector<Target>& targets)
      : sheet_(std::move(sheet)),
        has_formulas_(findings.has_formulas),
        widening_(*sheet_, findings.usage),
        added_styles_(sheet_->values.styles()),
        file_(path) {
    const Placement& placement = sheet_->placement;
    for (const Target& target : targets) {
      const bool is_new = target.column >= placement.names.size();
      const std::uint32_t number =
          is_new ? widening_.append(target.name) : placement.first_column + target.column;
      columns_.push_back({target,
                          is_new,
                          number,
                          style_of(number),
                          {sheet_->values.styles(), number, findings.usage.formats(number)}});
      changed_.push_back({{number, number}});
    }
  }

  void render(const Batch& batch, std::span<const Results> results, Bytes& out) const override {
    const Stretch& stretch = dynamic_cast<const SheetBatch&>(*batch.attachment).stretch;
    Patch patch(batch.bytes, out);
    widening_.patch_head(patch, stretch.head);
    std::vector<std::string_view> texts(columns_.size());
    std::vector<Interval> filled(columns_.size());
    std::size_t index = 0;
    for (const Row& row : stretch.rows) {
      while (index < batch.records.size() &&
             (batch.records[index].line < row.number || batch.records[index].role == Role::gap))
        ++index;
      const bool is_header = row.number == sheet_->placement.header_row;
      if (!is_header && (index == batch.records.size() || batch.records[index].line != row.number))
        continue;
      for (std::size_t at = 0; at < columns_.size(); ++at) {
        const Column& column = columns_[at];
        texts[at] = is_header ? std::string_view(column.target.name) : results[at][index];
        if (is_header ? !column.is_new
                      : !batch.mark(batch.records[index], column.target.column).can_be_filled())
          texts[at] = {};
        if (!texts[at].empty()) filled[at].include(row.number);
      }
      patch_row(patch, row, stretch.cells(row), texts);
    }
    widening_.patch_tail(patch, stretch.tail);
    patch.finish();

    const std::scoped_lock lock(changing_);
    for (std::size_t at = 0; at < columns_.size(); ++at) changed_[at].rows.include(filled[at]);
  }

  void write(std::string_view rendered) override {
    CellWriter::write(rendered, added_styles_, writer_);
  }

  void commit() override {
    naming(sheet_->file, [&] {
      const Book& book = sheet_->book;
      Archive archive = book.archive;
      std::erase_if(changed_, [](const Range& range) { return range.rows.empty(); });
      if (!changed_.empty()) {
        archive.put(sheet_->sheet().part, writer_.finish());
        added_styles_.write(book, archive);
        widening_.write_tables(archive);
        write_main_part(archive,
                        forget_stale_values(book, archive, sheet_->index, has_formulas_, changed_));
      }
      archive.write(file_);
    });
    file_.commit();
  }

 private:
  struct Column {
    Target target;
    bool is_new;
    std::uint32_t number;
    std::uint32_t style;  ///< Of its cells that the sheet leaves out.
    CellWriter writer;
  };

  std::uint32_t style_of(std::uint32_t column) const {
    for (const auto& [columns, style] : sheet_->outline.columns) {
      if (columns.contains(column)) return style;
    }
    return 0;
  }

  void patch_row(Patch& patch, const Row& row, std::span<const Cell> cells,
                 std::span<const std::string_view> texts) const {
    Interval written;
    for (std::size_t at = 0; at < texts.size(); ++at) {
      if (!texts[at].empty()) written.include(columns_[at].number);
    }
    if (written.empty()) return;
    const std::optional<std::uint32_t> row_style = patch_row_tag(patch, row.tag, written);
    for (std::size_t at = 0; at < texts.size(); ++at) {
      const Column& column = columns_[at];
      if (texts[at].empty()) continue;
      if (!fits_in_cell(texts[at])) {
        throw Error(
            {sheet_->file, row.number},
            past_limit("the result for " + quote(column.target.name), longest_cell, "character"));
      }
      const auto cell = std::ranges::lower_bound(cells, column.number, {}, &Cell::column);
      const bool is_there = cell != cells.end() && cell->column == column.number;
      Bytes& out = is_there              ? patch.replace(cell->xml)
                   : cell != cells.end() ? patch.before(cell->xml)
                                         : patch.after(cells.back().xml);
      if (row.number == sheet_->placement.header_row) {
        const auto beside =
            std::ranges::upper_bound(cells, sheet_->placement.columns().last, {}, &Cell::column);
        column.writer.append_name(out, row.tag.prefix(), row.number, texts[at],
                                  beside == cells.begin() ? 0 : beside[-1].style);
      } else {
        column.writer.append(out, row.tag.prefix(), row.number, texts[at],
                             is_there ? cell->style : row_style.value_or(column.style));
      }
    }
  }

  /// Makes its `spans` take in the columns. Gives the row's own style, if it has one.
  static std::optional<std::uint32_t> patch_row_tag(Patch& patch, const Tag& tag,
                                                    Interval columns) {
    std::uint32_t style = 0;
    bool has_style = false;
    Tag again;
    Tags(tag.xml).next(again, [&](std::string_view name, std::string_view value) {
      if (name == "s") style = whole_number(value);
      if (name == "customFormat") has_style = value == "1" || value == "true";
      if (name != "spans") return;
      const Interval spans{whole_number(value.substr(0, value.find(':')), 1),
                           whole_number(value.substr(value.rfind(':') + 1))};
      columns.include(spans);
      if (columns != spans)
        patch.replace(value).append(fmt::format("{}:{}", columns.first, columns.last));
    });
    return has_style ? std::optional(style) : std::nullopt;
  }

  void write_main_part(Archive& archive, bool recalculates) const {
    // The elements that the schema puts before `calcPr`.
    constexpr std::array<std::string_view, 4> earlier{"sheets", "functionGroups",
                                                      "externalReferences", "definedNames"};
    const std::string xml = archive.text(sheet_->book.main_part);
    Bytes out;
    Patch patch(xml, out);
    std::string_view prefix;
    std::string_view last_earlier;
    Tags tags(xml);
    for (Tag tag; tags.next(tag) && !tag.opens("extLst");) {
      if (tag.opens("sheets")) prefix = tag.prefix();
      if (std::ranges::count(earlier, tag.name) > 0) last_earlier = tag.xml;
      if (tag.opens("definedName")) widening_.patch_name(patch, tag, tags);
      if (tag.opens("calcPr") && std::exchange(recalculates, false) &&
          !tag.is_set("fullCalcOnLoad")) {
        patch.set(tag, {{"fullCalcOnLoad", "1"}});
      }
    }
    if (recalculates && !last_earlier.empty()) {
      patch.after(last_earlier).append(fmt::format(R"(<{}calcPr fullCalcOnLoad="1"/>)", prefix));
    }
    patch.finish();
    if (out.view() != xml) archive.put(sheet_->book.main_part, pack(out.view()));
  }

  std::shared_ptr<const OpenSheet> sheet_;
  bool has_formulas_;
  Widening widening_;
  AddedStyles added_styles_;
  std::vector<Column> columns_;
  OutputFile file_;
  PartWriter writer_;

  mutable std::mutex changing_;
  mutable std::vector<Range> changed_;  ///< For each column.
};

}  // namespace

std::unique_ptr<Sink> write_back(std::shared_ptr<const OpenSheet> sheet, const Findings& findings,
                                 const std::string& path, const std::vector<Target>& targets) {
  require_same_kind(*sheet, path);
  return std::make_unique<Patcher>(std::move(sheet), findings, path, targets);
}

}  // namespace ostend::table::workbook
