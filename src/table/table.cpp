#include "ostend/table.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "table/reader.hpp"

namespace ostend {
namespace {

constexpr std::size_t largest_table = 256 << 20;

icu::UnicodeString folded(std::string_view name) {
  return icu::UnicodeString::fromUTF8(name).trim().foldCase();
}

}  // namespace

std::optional<std::size_t> Header::find(std::string_view name) const {
  std::vector<std::size_t> found;
  for (const bool exact : {true, false}) {
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (exact ? names[column] == name : folded(names[column]) == folded(name)) {
        found.push_back(column);
      }
    }
    if (found.size() == 1) return found[0];
    if (found.size() > 1) {
      throw Error({file, line}, fmt::format("columns {} and {} are both named {}; rename one",
                                            found[0] + 1, found[1] + 1, quote(name)));
    }
  }
  return {};
}

std::size_t Header::require(std::string_view name) const {
  if (const auto column = find(name)) return *column;
  constexpr std::size_t most_listed = 20;
  std::string list;
  for (std::size_t column = 0; column < std::min(names.size(), most_listed); ++column) {
    list += (column > 0 ? ", " : "") + quote(names[column]);
  }
  throw Error({file, line}, fmt::format("there is no column {}; the header has {}{}", quote(name),
                                        list, names.size() > most_listed ? " and more" : ""));
}

Table read_table(const std::string& path, const TableFormat& format,
                 std::span<const std::string> expected) {
  table::Reader reader(path, {format, expected});
  Table whole{reader.layout().header};
  const std::size_t width = whole.header.names.size();
  std::size_t bytes = 0;
  for (table::Batch batch; reader.read(batch);) {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      if (table::all_blank(cells)) continue;
      if (cells.size() + 1 < width ||
          !table::all_blank(cells.subspan(std::min(width, cells.size())))) {
        throw Error({whole.header.file, record.line},
                    fmt::format("this row has {}, but the header has {}",
                                counted(cells.size(), "field"), width));
      }
      whole.rows.emplace_back(cells.begin(), cells.end()).resize(width);
      whole.lines.push_back(record.line);
      bytes += record.text.size() + (width + 1) * sizeof(std::string);
    }
    if (bytes > largest_table) {
      throw Error(
          {whole.header.file},
          fmt::format("a table of examples is over the limit of {} MiB", largest_table >> 20));
    }
  }
  return whole;
}

}  // namespace ostend
