#include "table/workbook/records.hpp"

#include <algorithm>

namespace ostend::table::workbook {
namespace {

/// Its XML is several times as long as the cells.
constexpr std::size_t sample_length = 3 * usual_piece;
constexpr std::size_t most_batch_cells = 1 << 17;

}  // namespace

std::string SheetBatch::in_full(const Record& record, std::size_t column) const {
  const Row& row = *std::ranges::lower_bound(stretch.rows, record.line, {}, &Row::number);
  const Cell& cell = *std::ranges::lower_bound(
      stretch.cells(row), sheet->placement.first_column + column, {}, &Cell::column);
  std::string buffer;
  return std::string(sheet->values.show(cell, buffer, /*in_full=*/true).text);
}

std::string_view SheetBatch::keep(std::string_view text) {
  char* const copy = static_cast<char*>(kept.allocate(text.size() + 1, 1));
  return {copy, text.copy(copy, text.size())};
}

RecordReader::RecordReader(const OpenSheet& sheet, std::string_view missing, Findings& findings)
    : sheet_(sheet),
      missing_(missing),
      findings_(findings),
      span_(sheet.placement.columns()),
      reader_(sheet.part()),
      columns_(sheet.placement.names.size()),
      last_line_(sheet.placement.header_row) {
  for (const TablePart& table : sheet.tables) {
    if (table.range.rows.first == last_line_ && table.range.columns == span_) table_ = &table;
  }
}

double RecordReader::share_read() const {
  return static_cast<double>(reader_.position()) / static_cast<double>(sheet_.part().size);
}

bool RecordReader::read(Batch& batch) {
  if (dynamic_cast<SheetBatch*>(batch.attachment.get()) == nullptr) {
    batch.attachment = std::make_unique<SheetBatch>();
  }
  auto& attached = static_cast<SheetBatch&>(*batch.attachment);
  attached.sheet = &sheet_;
  attached.kept.release();
  batch.records.clear();
  batch.all_cells.clear();
  batch.marks.clear();

  const Placement& placement = sheet_.placement;
  const bool is_first = reader_.position() == 0;
  const std::size_t most_rows =
      most_batch_cells / columns_.size() + (is_first ? placement.header_row : 0);
  if (!reader_.read(batch.bytes, attached.stretch,
                    is_first ? placement.header_end + sample_length : usual_piece, most_rows)) {
    findings_.is_complete = true;
    return false;
  }
  if (sheet_.book.has_placeholders) look_for_values(attached.stretch);
  for (Column& column : columns_) column.cover.kept = {};
  for (const Row& row : attached.stretch.rows) add_row(row, batch, attached);
  if (!batch.marks.empty()) batch.marks.resize(batch.all_cells.size());
  return true;
}

void RecordReader::look_for_values(const Stretch& stretch) {
  for (const Cell& cell : stretch.all_cells) {
    if (!cell.has_formula() || !cell.has_value() || cell.value == "0" ||
        !span_.contains(cell.column))
      continue;
    columns_[cell.column - span_.first].is_calculated = true;
  }
}

/// The range's first cell, in `own_column` of this row, is not covered.
void RecordReader::cover(const Range& range, bool is_merged, const Row& row,
                         std::uint32_t own_column) {
  const std::uint32_t last = std::min(range.columns.last, span_.last);
  for (std::uint32_t column = std::max(range.columns.first, span_.first); column <= last;
       ++column) {
    Cover& cover = columns_[column - span_.first].cover;
    // Ranges do not overlap in a sound file.
    if (cover.rows.contains(row.number)) return;
    cover = {{row.number + (column == own_column), range.rows.last}, is_merged};
    covered_to_ = std::max(covered_to_, range.rows.last);
  }
}

void RecordReader::add_row(const Row& row, Batch& batch, SheetBatch& attached) {
  const std::vector<Range>& merged = sheet_.outline.merged;
  for (; next_merged_ < merged.size() && merged[next_merged_].rows.first <= row.number;
       ++next_merged_) {
    const Range& range = merged[next_merged_];
    cover(range, /*is_merged=*/true, row, range.rows.first == row.number ? range.columns.first : 0);
  }
  const bool is_below = row.number > sheet_.placement.header_row;
  const bool is_new = row.number > findings_.last_row;
  findings_.last_row = std::max(findings_.last_row, row.number);

  const auto first_cell = static_cast<std::uint32_t>(batch.all_cells.size());
  batch.all_cells.resize(first_cell + columns_.size());
  const auto mark = [&](std::size_t at) -> Mark& {
    batch.marks.resize(batch.all_cells.size());
    return batch.marks[first_cell + at];
  };
  bool shows_something = false;
  for (const Cell& cell : attached.stretch.cells(row)) {
    if (cell.has_formula()) {
      findings_.has_formulas = true;
      if (const auto array = cell.array()) {
        cover(*array, /*is_merged=*/false, row, cell.column);
        if (array->rows.last >= sheet_.placement.header_row) findings_.usage.occupy(array->columns);
      }
    }
    if (!span_.contains(cell.column)) {
      if (row.number >= sheet_.placement.header_row && (cell.has_value() || cell.has_formula())) {
        findings_.usage.occupy({cell.column, cell.column});
      }
      continue;
    }
    const std::size_t at = cell.column - span_.first;
    Column& column = columns_[at];
    const bool is_covered = column.cover.rows.contains(row.number);
    if (!is_below || (is_covered && column.cover.is_merged)) continue;

    auto [text, is_rounded, hides_century] = sheet_.values.show(cell, buffer_);
    if (text.data() == buffer_.data()) text = attached.keep(text);
    if (cell.has_formula() || is_covered) {
      const bool is_placeholder =
          sheet_.book.has_placeholders && !column.is_calculated && cell.value == "0";
      if (is_placeholder || !cell.has_value()) text = uncalculated;
      mark(at).is_formula = true;
    }
    if (is_rounded) mark(at).is_rounded = true;
    if (hides_century) mark(at).hides_century = true;
    batch.all_cells[first_cell + at] = text;
    if (is_blank(text)) continue;
    shows_something = true;
    if (column.cover.rows.first == row.number + 1) column.cover.text = text;
    if (is_new && text != missing_ && text != uncalculated) findings_.usage.add(cell, text);
  }
  if (!shows_something) {
    batch.all_cells.resize(first_cell);
    batch.marks.resize(std::min<std::size_t>(batch.marks.size(), first_cell));
    return;
  }

  for (std::size_t at = 0; row.number <= covered_to_ && at < columns_.size(); ++at) {
    Cover& cover = columns_[at].cover;
    if (!cover.rows.contains(row.number)) continue;
    if (cover.is_merged) {
      if (cover.kept.data() == nullptr) cover.kept = attached.keep(cover.text);
      batch.all_cells[first_cell + at] = cover.kept;
      mark(at).is_merged = true;
    } else if (batch.all_cells[first_cell + at].data() == nullptr) {
      batch.all_cells[first_cell + at] = uncalculated;
      mark(at).is_formula = true;
    }
  }

  add_record(row, first_cell, batch);
}

void RecordReader::add_record(const Row& row, std::uint32_t first_cell, Batch& batch) {
  const auto begin = static_cast<std::uint32_t>(row.xml.data() - batch.bytes.data());
  // However many rows show nothing, they make one gap.
  const bool follows_gap = row.number > last_line_ + 1;
  if (follows_gap) {
    batch.records.push_back({last_line_ + 1, 0, begin, begin, first_cell, 0, Role::gap});
  }
  last_line_ = row.number;
  Role role = Role::data;
  // A program may have added rows right under a table without widening its range.
  if (table_ != nullptr && row.number >= table_->range.rows.last) {
    is_past_table_ |= row.number > table_->range.rows.last && follows_gap;
    const bool is_totals = table_->has_totals && row.number == table_->range.rows.last;
    role = is_past_table_ ? Role::comment : is_totals ? Role::totals : Role::data;
  }
  batch.records.push_back({row.number, ++rows_, begin,
                           static_cast<std::uint32_t>(begin + row.xml.size()), first_cell,
                           static_cast<std::uint32_t>(columns_.size()), role});
}

}  // namespace ostend::table::workbook
