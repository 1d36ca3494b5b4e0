// A sheet may have a million formulas, but few kinds. So dependence is followed between columns:
// what changed in each is one interval of rows, which may take in a few formulas too many.
#include "table/workbook/stale.hpp"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <map>

#include "table/workbook/references.hpp"
#include "table/workbook/sheet_reader.hpp"

namespace ostend::table::workbook {
namespace {

/// With more, every formula is taken to be stale.
constexpr std::size_t most_kinds = 20'000;

struct Area {
  std::uint32_t sheet = 0;
  Range range;
};

/// Says what the formulas of one sheet read. They have to come in their order.
class Formulas {
 public:
  Formulas(const References& references, std::uint32_t sheet)
      : references_(references), sheet_(sheet) {}

  /// Lasts until the next call.
  const std::vector<Area>& read_by(const Cell& cell, std::uint32_t row) {
    Tags tags(cell.formula);
    Tag tag;
    tags.next(tag);
    text_.clear();
    append_unescaped(text_, tags.content(tag).value_or(""));
    // Of the cells that share a formula, only the first has its text.
    Formula& formula = tag["t"] == "shared" ? shared_[whole_number(tag["si"])] : own_;
    if (!text_.empty() || &formula == &own_) {
      formula.column = cell.column;
      formula.row = row;
      formula.references.clear();
      references_.find(text_, sheet_, formula.references);
      if (text_.empty()) formula.references.emplace_back();
    }
    areas_.clear();
    for (const Reference& reference : formula.references) {
      areas_.push_back(
          {reference.sheet, reference.range(cell.column - formula.column, row - formula.row)});
    }
    return areas_;
  }

 private:
  struct Formula {
    std::int64_t column = 0;
    std::int64_t row = 0;
    std::vector<Reference> references;
  };

  const References& references_;
  std::uint32_t sheet_;
  absl::flat_hash_map<std::uint32_t, Formula> shared_;
  Formula own_;
  std::string text_;
  std::vector<Area> areas_;
};

/// The cells that were filled, and those that depend on them.
class Changes {
 public:
  explicit Changes(std::size_t sheets) : rows_(sheets) {}

  void add(const Area& area) {
    for (std::uint32_t column = area.range.columns.first; column <= area.range.columns.last;
         ++column) {
      rows_[area.sheet][column].include(area.range.rows);
    }
  }

  void add_everything() { everything_ = true; }

  bool meet(const Area& area) const {
    if (everything_) return true;
    const auto meet_in = [&](const std::map<std::uint32_t, Interval>& sheet) {
      const Range& range = area.range;
      return std::any_of(sheet.lower_bound(range.columns.first),
                         sheet.upper_bound(range.columns.last),
                         [&](const auto& column) { return column.second.meets(range.rows); });
    };
    return area.sheet == any_sheet ? std::ranges::any_of(rows_, meet_in)
                                   : meet_in(rows_[area.sheet]);
  }

 private:
  std::vector<std::map<std::uint32_t, Interval>> rows_;  ///< By sheet and column.
  bool everything_ = false;
};

/// All the formulas of a column that read the same columns.
struct Dependence {
  Area formulas;
  Area read;
  bool has_values = false;
};

using Dependences = absl::flat_hash_map<std::array<std::uint32_t, 5>, Dependence>;

void gather(const Part& part, Formulas formulas, std::uint32_t sheet, Dependences& dependences) {
  SheetReader reader(part);
  Stretch stretch;
  for (std::string piece; reader.read(piece, stretch);) {
    for (const Row& row : stretch.rows) {
      for (const Cell& cell : stretch.cells(row)) {
        if (!cell.has_formula()) continue;
        if (dependences.size() > most_kinds) return;
        const Range own =
            cell.array().value_or(Range{{cell.column, cell.column}, {row.number, row.number}});
        for (const Area& read : formulas.read_by(cell, row.number)) {
          const Interval columns = read.range.columns;
          Dependence& dependence =
              dependences
                  .try_emplace({sheet, cell.column, read.sheet, columns.first, columns.last},
                               Dependence{{sheet, own}, read})
                  .first->second;
          dependence.formulas.range.columns.include(own.columns);
          dependence.formulas.range.rows.include(own.rows);
          dependence.read.range.rows.include(read.range.rows);
          dependence.has_values |= cell.has_value();
        }
      }
    }
  }
}

void leave_out_value(Patch& patch, const Cell& cell) {
  Tags tags(cell.xml);
  for (Tag tag; tags.next(tag);) {
    if (tag.opens("v") && tags.content(tag)) patch.replace({tag.xml.begin(), tags.position()});
  }
}

/// Nothing if no value is stale after all.
std::optional<Part> without_stale_values(const Part& part, Formulas formulas,
                                         const Changes& changes) {
  bool found = false;
  SheetReader reader(part);
  PartWriter writer;
  Stretch stretch;
  Bytes out;
  std::vector<Range> arrays;
  for (std::string piece; reader.read(piece, stretch); out.clear()) {
    Patch patch(piece, out);
    for (const Row& row : stretch.rows) {
      std::erase_if(arrays, [&](const Range& array) { return array.rows.last < row.number; });
      for (const Cell& cell : stretch.cells(row)) {
        const bool is_stale =
            cell.has_formula()
                ? std::ranges::any_of(formulas.read_by(cell, row.number),
                                      [&](const Area& area) { return changes.meet(area); })
                : std::ranges::any_of(arrays, [&](const Range& array) {
                    return array.columns.contains(cell.column);
                  });
        if (!is_stale) continue;
        if (const auto array = cell.array()) arrays.push_back(*array);
        found |= cell.has_value();
        leave_out_value(patch, cell);
      }
    }
    patch.finish();
    writer.write(out.view());
  }
  return found ? std::optional(writer.finish()) : std::nullopt;
}

/// The formulas of a workbook, and what has reached them of a change.
class Graph {
 public:
  /// The sheet `skipped` is known to have no formulas.
  Graph(const Book& book, const Archive& archive, std::optional<std::size_t> skipped)
      : references(book), changes(book.sheets.size()), has_stale_values(book.sheets.size()) {
    for (std::uint32_t at = 0; at < book.sheets.size(); ++at) {
      const std::string& part = book.sheets[at].part;
      if (part.empty() || at == skipped) continue;
      gather(archive.part(part), {references, at}, at, dependences_);
    }
  }

  bool is_complete() const { return dependences_.size() <= most_kinds; }

  /// Forgets what was only assumed, of formulas such as INDIRECT.
  void keep_certain() {
    absl::erase_if(dependences_,
                   [](const auto& entry) { return entry.second.read.sheet == any_sheet; });
  }

  /// Says whether the change reaches any formula.
  bool spread(std::size_t sheet, std::span<const Range> changed) {
    for (const Range& range : changed) changes.add({static_cast<std::uint32_t>(sheet), range});
    const std::size_t kinds = dependences_.size();
    for (std::size_t left = 0; left != dependences_.size();) {
      left = dependences_.size();
      absl::erase_if(dependences_, [&](const auto& entry) {
        const Dependence& dependence = entry.second;
        if (!changes.meet(dependence.read)) return false;
        changes.add(dependence.formulas);
        if (dependence.has_values) has_stale_values[dependence.formulas.sheet] = true;
        return true;
      });
    }
    return dependences_.size() < kinds;
  }

  const References references;
  Changes changes;
  std::vector<bool> has_stale_values;  ///< For each sheet.

 private:
  Dependences dependences_;  ///< That no change has reached.
};

}  // namespace

bool forget_stale_values(const Book& book, Archive& archive, std::size_t sheet, bool has_formulas,
                         std::span<const Range> changed) {
  Graph graph(book, archive, has_formulas ? std::nullopt : std::optional(sheet));
  const bool is_complete = graph.is_complete();
  if (!is_complete) graph.changes.add_everything();
  const bool reaches_any = graph.spread(sheet, changed);
  for (std::uint32_t at = 0; at < book.sheets.size(); ++at) {
    const std::string& name = book.sheets[at].part;
    if (name.empty() || (is_complete && !graph.has_stale_values[at])) continue;
    if (auto part =
            without_stale_values(archive.part(name), {graph.references, at}, graph.changes)) {
      archive.put(name, std::move(*part));
    }
  }
  return reaches_any;
}

std::vector<bool> depend_on(const Book& book, std::size_t sheet, std::span<const Range> changed,
                            std::span<const Range> asked) {
  Graph graph(book, book.archive, {});
  graph.keep_certain();
  graph.spread(sheet, changed);
  std::vector<bool> found;
  for (const Range& range : asked)
    found.push_back(graph.changes.meet({static_cast<std::uint32_t>(sheet), range}));
  return found;
}

}  // namespace ostend::table::workbook
