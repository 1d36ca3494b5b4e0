#include "table/workbook/sheet_reader.hpp"

#include <fmt/core.h>

#include <cstring>

namespace ostend::table::workbook {
namespace {

constexpr std::size_t most_merged = 2'000'000;

Cell::Type type_named(std::string_view name) {
  using enum Cell::Type;
  if (name == "s") return shared;
  if (name == "inlineStr" || name == "str") return text;
  return name == "b" ? boolean : name == "e" ? error : name == "d" ? date : number;
}

/// Takes all up to the cell's end. False if the tags end first.
bool take_contents(Tags& tags, Cell& cell) {
  const char* runs = nullptr;
  int texts = 0;
  for (Tag tag; tags.next(tag);) {
    if (tag.is_end) {
      if (tag.name == "c") return true;
      // Most inline strings are one run, which needs no second look.
      if (tag.name == "is" && runs != nullptr && texts > 1) {
        cell.type = Cell::Type::runs;
        cell.value = {runs, tags.position()};
      }
    } else if (tag.name == "v" || tag.name == "t") {
      const auto content = tags.content(tag);
      if (!content) return false;
      cell.value = *content;
      texts += tag.name == "t";
    } else if (tag.name == "is") {
      runs = tags.position();
      cell.type = Cell::Type::text;
    } else if (tag.name == "f") {
      if (!tags.content(tag)) return false;
      cell.formula = {tag.xml.begin(), tags.position()};
    } else if (tag.name == "rPh") {
      ++texts;
    } else if (tag.name == "c" || tag.name == "row") {
      throw Damage("a cell is not closed");
    }
  }
  return false;
}

}  // namespace

std::optional<Range> Cell::array() const {
  Tag tag;
  bool is_array = false;
  Tags(formula).next(tag, [&](std::string_view name, std::string_view kind) {
    is_array |= name == "t" && (kind == "array" || kind == "dataTable");
  });
  return is_array ? Range::parse(tag["ref"]) : std::nullopt;
}

bool SheetReader::read(std::string& piece, Stretch& stretch, std::size_t length,
                       std::size_t most_rows) {
  const bool found = pieces_.next(piece, length, [&](std::string_view xml, bool is_last) {
    return take(xml, is_last, stretch, most_rows);
  });
  if (!found && stage_ != Stage::end) throw Damage("a sheet is cut short");
  require_utf8(piece);
  return found;
}

std::size_t SheetReader::take(std::string_view xml, bool is_last, Stretch& stretch,
                              std::size_t most_rows) {
  stretch.head = stretch.tail = xml.substr(0, 0);
  stretch.rows.clear();
  stretch.all_cells.clear();
  Tags tags(xml);
  const char* taken = xml.data();
  std::string_view number;
  const auto note_number = [&](std::string_view name, std::string_view value) {
    if (name == "r") number = value;
  };
  for (Tag tag; stretch.rows.size() < most_rows && tags.next(tag, note_number); number = {}) {
    if (stage_ == Stage::head) {
      stretch.head = {xml.begin(), tags.position()};
      if (tag.opens("sheetData")) stage_ = tag.is_empty ? Stage::tail : Stage::rows;
      stretch.tail = {tags.position(), tags.position()};
    } else if (stage_ != Stage::rows) {
      stretch.tail = {stretch.tail.begin(), tags.position()};
      if (tag.closes("worksheet")) stage_ = Stage::end;
    } else if (tag.closes("sheetData")) {
      stage_ = Stage::tail;
      stretch.tail = tag.xml;
    } else if (tag.opens("row") && !take_row(tags, tag, number, stretch)) {
      break;
    }
    taken = tags.position();
  }
  return is_last && stage_ == Stage::end ? xml.size() : taken - xml.data();
}

bool SheetReader::take_row(Tags& tags, const Tag& opening, std::string_view number,
                           Stretch& stretch) {
  Row row{opening.xml, opening, number.empty() ? row_ + 1 : whole_number(number)};
  if (row.number <= row_) throw Damage(fmt::format("the row after row {} is out of place", row_));
  if (row.number > last_row) throw Damage(past_limit("its sheet", last_row, "row"));
  row.first_cell = stretch.all_cells.size();
  std::uint32_t column = 0;
  for (Tag tag; !opening.is_empty;) {
    Cell cell{.column = column + 1};
    const bool found = tags.next(tag, [&](std::string_view name, std::string_view value) {
      if (name == "r") cell.column = take_column(value);
      if (name == "s") cell.style = whole_number(value);
      if (name == "t") cell.type = type_named(value);
    });
    if (!found) return false;
    if (tag.closes("row")) break;
    if (tag.opens("row")) throw Damage(fmt::format("row {} is not closed", row.number));
    if (!tag.opens("c")) continue;
    if (!tag.is_empty && !take_contents(tags, cell)) return false;
    if (cell.column > last_column) throw Damage(past_limit("its sheet", last_column, "column"));
    if (cell.column <= column) {
      throw Damage(fmt::format("a cell of row {} is out of place", row.number));
    }
    column = cell.column;
    cell.xml = {tag.xml.begin(), tags.position()};
    stretch.all_cells.push_back(cell);
  }
  row.xml = {opening.xml.begin(), tags.position()};
  row.cell_count = stretch.all_cells.size() - row.first_cell;
  row_ = row.number;
  stretch.rows.push_back(row);
  return true;
}

Outline::Outline(const Part& part) {
  std::string end_of_rows;  // Set while they are passed.
  bool in_views = false;
  const auto take = [&](std::string_view xml, bool is_last) -> std::size_t {
    if (!end_of_rows.empty()) {
      const void* found = memmem(xml.data(), xml.size(), end_of_rows.data(), end_of_rows.size());
      if (found == nullptr) return xml.size() - std::min(xml.size(), end_of_rows.size());
      end_of_rows.clear();
      return static_cast<const char*>(found) - xml.data() + 1;
    }
    Tags tags(xml);
    for (Tag tag; end_of_rows.empty() && tags.next(tag);) {
      if (tag.opens("sheetData") && !tag.is_empty) {
        end_of_rows = fmt::format("</{}sheetData", tag.prefix());
      } else if (tag.opens("col") && columns.size() < last_column) {
        columns.push_back(
            {{whole_number(tag["min"]), whole_number(tag["max"])}, whole_number(tag["style"])});
      } else if (tag.opens("mergeCell")) {
        if (const auto range = Range::parse(tag["ref"])) merged.push_back(*range);
      } else if (tag.name == "customSheetView") {
        in_views = !tag.is_end && !tag.is_empty;
      } else if (tag.opens("autoFilter") && !in_views) {
        filter = Range::parse(tag["ref"]);
      }
    }
    if (merged.size() > most_merged)
      throw Refusal(past_limit("the sheet", most_merged, "merged range"));
    return is_last && end_of_rows.empty() ? xml.size() : tags.position() - xml.data();
  };
  Pieces pieces(part);
  for (std::string piece; pieces.next(piece, usual_piece, take);) {
  }
  std::ranges::sort(merged, {}, [](const Range& range) { return range.rows.first; });
}

}  // namespace ostend::table::workbook
