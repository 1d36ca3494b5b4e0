// Finds the header among a sheet's first rows.
#include "table/workbook/open_sheet.hpp"

#include <fmt/core.h>

#include <map>

#include "table/batch.hpp"

namespace ostend::table::workbook {
namespace {

constexpr std::size_t most_title_rows = 30;
constexpr std::size_t rows_compared = 100;
constexpr std::size_t longest_header = 1 << 20;

/// A row that shows something.
struct Line {
  std::uint32_t number = 0;
  std::size_t end = 0;

  /// By column. Only rows that may be the header keep their text.
  std::map<std::uint32_t, std::string> cells;

  /// Whether all its cells are text, and none is a label such as "Printed:".
  bool is_names = true;

  std::uint32_t style = 0;  ///< Of its first cell.
};

/// A name that is merged downwards stands in the header's lower rows too.
void spread_merged(std::vector<Line>& lines, const std::vector<Range>& merged) {
  for (const Range& range : merged) {
    auto line = std::ranges::lower_bound(lines, range.rows.first, {}, &Line::number);
    if (line == lines.end()) return;
    const auto name = line->cells.find(range.columns.first);
    if (line->number != range.rows.first || name == line->cells.end()) continue;
    while (++line != lines.end() && line->number <= range.rows.last) line->cells.insert(*name);
  }
}

std::vector<Line> first_lines(const OpenSheet& sheet, std::size_t header_row) {
  std::vector<Line> lines;
  SheetReader reader(sheet.part());
  Stretch stretch;
  std::string buffer;
  for (std::string piece; reader.position() < longest_piece && reader.read(piece, stretch);) {
    for (const Row& row : stretch.rows) {
      if (row.number + most_title_rows < header_row) continue;
      Line line{row.number, reader.position() - (piece.data() + piece.size() - row.xml.end())};
      std::size_t room = lines.size() <= most_title_rows ? longest_header : 0;
      for (const Cell& cell : stretch.cells(row)) {
        const std::string_view text = sheet.values.show(cell, buffer).text;
        if (is_blank(text)) continue;
        const std::string_view kept = text.size() <= room ? text : "";
        room -= kept.size();
        if (line.cells.empty()) line.style = cell.style;
        line.cells.emplace(cell.column, kept);
        line.is_names &= cell.type != Cell::Type::number && !text.ends_with(':');
      }
      if (!line.cells.empty()) lines.push_back(std::move(line));
      if (lines.size() == rows_compared) return lines;
    }
  }
  if (lines.empty() && reader.position() < sheet.part().size) {
    throw Refusal(past_size_limit("what comes before the first row", longest_piece));
  }
  return lines;
}

class Finder {
 public:
  explicit Finder(std::span<const Line> lines) : lines_(lines) {}

  /// The first that passes, of those that may be the header.
  template <class Test>
  const Line* first(const Test& test) const {
    for (std::size_t at = 0; at < std::min(lines_.size(), most_title_rows); ++at) {
      if (test(at)) return &lines_[at];
    }
    return nullptr;
  }

  bool has_names(std::size_t at, std::span<const std::string> expected) const {
    std::vector<std::string> names;
    for (const auto& [column, text] : lines_[at].cells) names.push_back(key_of(text));
    const auto is_there = [&](const std::string& name) {
      return std::ranges::count(names, key_of(name)) > 0;
    };
    // A title may be the name of a column.
    return !expected.empty() && std::ranges::all_of(expected, is_there) &&
           (names.size() > 1 ||
            first([&](std::size_t other) { return is_likely(other); }) == nullptr);
  }

  bool is_likely(std::size_t at) const {
    return lines_[at].cells.size() > 1 && heads_the_rest(at) && !is_preamble(at) && !is_in_list(at);
  }

  /// The columns that most of the rows below use.
  std::vector<std::uint32_t> columns_under(std::size_t at) const {
    std::map<std::uint32_t, std::size_t> counts;
    for (const Line& line : lines_.subspan(at + 1)) {
      for (const auto& [column, text] : line.cells) ++counts[column];
    }
    std::vector<std::uint32_t> columns;
    for (const auto& [column, count] : counts) {
      if (2 * count >= lines_.size() - at) columns.push_back(column);
    }
    return columns;
  }

 private:
  static std::string key_of(std::string_view name) {
    name.remove_prefix(std::min(name.find_first_not_of(" \t\n"), name.size()));
    return folded(name.substr(0, name.find_last_not_of(" \t\n") + 1));
  }

  bool follows_gap(std::size_t at) const {
    return at > 0 && lines_[at].number > lines_[at - 1].number + 1;
  }

  /// A column of row labels often has no name, and a few others may lack theirs.
  bool heads_the_rest(std::size_t at) const {
    const std::vector<std::uint32_t> used = columns_under(at);
    const auto unnamed = [&](std::size_t line) {
      return std::ranges::count_if(used, [&](std::uint32_t column) {
        return column != used[0] && !lines_[line].cells.contains(column);
      });
    };
    if (unnamed(at) == 0) return true;
    // Under names of groups come those of their columns, and then what is not all text.
    const bool above_names = at + 2 < lines_.size() && lines_[at + 1].is_names &&
                             unnamed(at + 1) == 0 && !lines_[at + 2].is_names;
    return !above_names && 4 * unnamed(at) <= std::ssize(used);
  }

  /// Whether it has a style of its own, where the two rows below it share theirs.
  bool stands_out(std::size_t at) const {
    return at + 2 < lines_.size() && lines_[at].style != lines_[at + 1].style &&
           lines_[at + 1].style == lines_[at + 2].style;
  }

  /// Whether it is one of a few lines such as "Printed: | 4 May", above a better header.
  bool is_preamble(std::size_t at) const {
    constexpr std::size_t most_lines = 8;
    const Line& own = lines_[at];
    const std::size_t width = own.cells.size();
    for (std::size_t next = at + 1; next + 1 < lines_.size() && next <= at + most_lines; ++next) {
      const Line& line = lines_[next];
      const bool is_wider = line.cells.size() > width;
      const bool is_better =
          is_wider ||
          (line.cells.size() == width &&
           (!own.is_names || (stands_out(next) && line.style != own.style && !stands_out(at))));
      const bool ends_pairs = width == 2 && next > at + 1 && is_wider &&
                              lines_[next + 1].cells.size() > width && !stands_out(at);
      if (line.is_names && ((is_better && follows_gap(next)) || ends_pairs)) return true;
      if (is_wider && !follows_gap(next)) break;
    }
    return false;
  }

  /// Whether it is a row with a note beside it, some way down a table of one column.
  bool is_in_list(std::size_t at) const {
    return at > 2 && lines_[at].number == lines_[at - 3].number + 3 && columns_under(at).size() < 2;
  }

  std::span<const Line> lines_;
};

Placement place(const OpenSheet& sheet, std::optional<std::size_t> header_row,
                std::span<const std::string> expected) {
  std::vector<Line> lines = first_lines(sheet, header_row.value_or(0));
  spread_merged(lines, sheet.outline.merged);
  const Finder finder(lines);
  const Line* header = nullptr;
  if (header_row) {
    const auto found = std::ranges::find(lines, *header_row, &Line::number);
    if (found == lines.end()) {
      throw Error({sheet.file, *header_row},
                  fmt::format("this row of the sheet {} is empty, so it is no header",
                              quote(sheet.sheet().name)));
    }
    header = &*found;
  }
  if (lines.empty()) throw Refusal(fmt::format("the sheet {} is empty", quote(sheet.sheet().name)));
  const auto or_first = [&](const auto& test) {
    if (header == nullptr) header = finder.first(test);
  };
  or_first([&](std::size_t at) { return finder.has_names(at, expected); });
  or_first([&](std::size_t at) {
    const auto starts_here = [&](const Range& range) {
      return range.rows.first == lines[at].number;
    };
    return (sheet.outline.filter && starts_here(*sheet.outline.filter)) ||
           std::ranges::any_of(sheet.tables, [&](const TablePart& table) {
             return table.has_header && starts_here(table.range);
           });
  });
  or_first([&](std::size_t at) { return finder.is_likely(at); });
  or_first([](std::size_t) { return true; });

  Placement placement{header->number, header->cells.begin()->first, {}, header->end};
  const std::vector<std::uint32_t> used = finder.columns_under(header - lines.data());
  if (!used.empty()) placement.first_column = std::min(placement.first_column, used[0]);
  for (const auto& [column, name] : header->cells) {
    if (name.empty()) throw Refusal(past_size_limit("the header", longest_header));
    placement.names.resize(column - placement.first_column);
    placement.names.push_back(name);
  }
  return placement;
}

}  // namespace

OpenSheet::OpenSheet(File opened, std::string_view name, std::optional<std::size_t> header_row,
                     std::span<const std::string> expected)
    : file(opened.name()),
      book(std::move(opened)),
      index(book.find_sheet(name)),
      values(book),
      outline(part()),
      tables(book.tables_of(sheet())) {
  placement = place(*this, header_row, expected);
}

}  // namespace ostend::table::workbook
