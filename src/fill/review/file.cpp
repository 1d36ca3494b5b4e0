#include "fill/review/file.hpp"

#include <absl/strings/numbers.h>

#include <filesystem>

#include "fill/columns.hpp"
#include "fill/review/cells.hpp"

namespace ostend::filling::review {
namespace {

using std::size_t;

constexpr const char* column_heading = "column to fill";

}  // namespace

LineReader::LineReader(const std::string& path, const Header& table) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing) || std::filesystem::is_empty(path)) return;
  const std::vector<std::string> expected{"answer"};
  source_ = table::open({path}, {expected, /*rereads=*/true});
  const Header& header = source_->header();

  if (header.sheets.size() > 1) {
    throw Error({path}, "a review file is written anew with one sheet; move the others elsewhere");
  }

  // An input may have the name of one of the file's own columns, so `row` is looked for at the left
  // and the others from the right.
  std::vector<bool> taken(header.names.size());
  const auto take_last = [&](const char* name) {
    for (size_t column = taken.size(); column-- > 0;) {
      if (!is_word(header.names[column], name)) continue;
      taken[column] = true;
      return column;
    }
    return none;
  };
  answer_ = take_last("answer");
  check_ = take_last("check");
  reason_ = take_last("reason");
  candidates_ = take_last("candidates");
  column_ = take_last(column_heading);
  if (answer_ == none) {
    throw Error({header.file, header.line},
                "this is not a review file: it has no column 'answer'. Name a new file");
  }
  const Header known{table.file, table.line, rule_names(table)};
  for (size_t column = 0; column < taken.size(); ++column) {
    if (taken[column]) continue;
    std::string name = is_workbook() ? header.names[column] : unguarded(header.names[column]);
    if (row_ == none && is_word(name, "row")) {
      row_ = column;
    } else if (const auto found = known.find(name);
               found && column < std::min(candidates_, answer_)) {
      inputs_.push_back(column);
      layout_.inputs.push_back(*found);
    } else {
      notes_.push_back(column);
      layout_.notes.push_back(std::move(name));
    }
  }
}

bool LineReader::is_workbook() const {
  return source_ && source_->format() == table::Source::Format::workbook;
}

void LineReader::each(const std::function<void(Line&)>& visit) {
  if (!source_) return;
  if (!std::exchange(fresh_, false)) source_->rewind();
  const Header& header = source_->header();
  for (table::Batch batch; source_->read(batch);) {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      if (table::all_blank(cells)) continue;
      if (!table::all_blank(cells.subspan(std::min(header.names.size(), cells.size())))) {
        throw Error({header.file, record.line},
                    "this row has too many fields; put an answer with a separator in quotes");
      }
      const auto cell = [&](size_t column) {
        const std::string_view written = table::cell_at(cells, column);
        return is_workbook() ? std::string(written) : unguarded(written);
      };
      Line line{
          0, {}, cell(column_), cell(candidates_), cell(reason_), cell(check_), cell(answer_)};
      if (!absl::SimpleAtoi(cell(row_), &line.row)) line.row = 0;
      std::ranges::transform(inputs_, std::back_inserter(line.inputs), cell);
      std::ranges::transform(notes_, std::back_inserter(line.notes), cell);
      line.line = record.line;
      visit(line);
    }
  }
}

LineWriter::LineWriter(const std::string& path, Layout layout, const Header& table)
    : layout_(std::move(layout)),
      rows_(table::create(path)),
      guards_(!table::names_workbook(path)) {
  const std::vector<std::string> names = rule_names(table);
  std::vector<std::string> cells{"row"};
  for (const size_t column : layout_.inputs) cells.push_back(names[column]);
  cells.insert(cells.end(), {column_heading, "candidates", "reason", "check", "answer"});
  cells.insert(cells.end(), layout_.notes.begin(), layout_.notes.end());
  Bytes out;
  render(std::move(cells), out);
  write(out.view());
}

void LineWriter::render(const Line& line, Bytes& out) const {
  std::vector<std::string> cells;
  cells.reserve(layout_.inputs.size() + layout_.notes.size() + 6);
  cells.push_back(std::to_string(line.row));
  cells.insert(cells.end(), line.inputs.begin(), line.inputs.end());
  cells.resize(1 + layout_.inputs.size(), std::string(not_read));
  for (const std::string* own :
       {&line.column, &line.candidates, &line.reason, &line.check, &line.answer}) {
    cells.push_back(*own);
  }
  for (size_t at = 0; at < layout_.notes.size(); ++at) {
    cells.push_back(at < line.notes.size() ? line.notes[at] : "");
  }
  render(std::move(cells), out);
}

void LineWriter::render(std::vector<std::string> cells, Bytes& out) const {
  for (std::string& cell : cells) {
    if (guards_) cell = guarded(cell);
  }
  rows_->render(std::vector<std::string_view>(cells.begin(), cells.end()), out);
}

}  // namespace ostend::filling::review
