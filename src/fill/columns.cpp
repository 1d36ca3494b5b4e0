#include "fill/columns.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend::filling {
namespace {

std::string trimmed(std::string name) {
  absl::StripAsciiWhitespace(&name);
  return name;
}

[[noreturn]] void fail_on_one_column(const Header& header) {
  const bool from_file = header.line > 0;
  throw Error(
      {header.file, header.line},
      fmt::format("the table needs a column to read beside the one to fill{}",
                  from_file ? "; if it has more than one, give --delimiter or --header-row" : ""));
}

struct Usage {
  std::size_t filled = 0;
  std::size_t empty = 0;
  std::size_t last_filled_row = 0;
  std::size_t first_empty_row = ~std::size_t{0};
  bool holds_given_input = false;

  void add(const Usage& other) {
    filled += other.filled;
    empty += other.empty;
    last_filled_row = std::max(last_filled_row, other.last_filled_row);
    first_empty_row = std::min(first_empty_row, other.first_empty_row);
    holds_given_input |= other.holds_given_input;
  }

  /// A few cells at the top and nothing below, as someone types examples.
  bool looks_typed() const {
    return filled <= std::max<std::size_t>(empty, 10) && last_filled_row < first_empty_row;
  }
};

/// Counts the filled and the empty cells of every column.
class Census final : public Visitor {
 public:
  Census(std::vector<Usage>& total, const FillSettings& settings)
      : total_(total), own_(total.size()), settings_(settings) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      const bool ragged = cells.size() > own_.size() || cells.size() + 1 < own_.size();
      if (ragged || table::all_blank(cells)) continue;
      for (std::size_t column = 0; column < own_.size(); ++column) {
        count(own_[column], column < cells.size() ? cells[column] : "", record.row);
      }
    }
  }

  void commit() override {}

  void finish() override {
    for (std::size_t column = 0; column < own_.size(); ++column) total_[column].add(own_[column]);
  }

 private:
  void count(Usage& usage, std::string_view cell, std::size_t row) const {
    if (table::is_blank(cell)) {
      ++usage.empty;
      usage.first_empty_row = std::min(usage.first_empty_row, row);
      return;
    }
    ++usage.filled;
    usage.last_filled_row = row;
    for (const auto& example : settings_.given) usage.holds_given_input |= cell == example.first;
  }

  std::vector<Usage>& total_;
  std::vector<Usage> own_;
  const FillSettings& settings_;
};

/// The width of the header if the examples are all given and no column waits for them.
std::size_t find_target(const Header& header, const std::vector<Usage>& usage,
                        const FillSettings& settings) {
  const bool given = !settings.given.empty();
  const auto is_input = [&](std::size_t column) {
    return usage[column].holds_given_input ||
           std::ranges::any_of(settings.from,
                               [&](const auto& name) { return header.find(name) == column; });
  };
  std::vector<std::size_t> candidates;
  bool any_sparse = false;
  for (std::size_t column = 0; column < usage.size(); ++column) {
    const Usage& use = usage[column];
    if (use.empty == 0 || (use.filled == 0 && !given) || is_input(column)) continue;
    candidates.push_back(column);
    any_sparse |= use.filled <= use.empty || use.looks_typed();
  }
  if (given && (!any_sparse || usage.size() == 1)) return usage.size();
  if (usage.size() == 1) fail_on_one_column(header);
  if (candidates.size() == 1) return candidates[0];
  for (const std::size_t column : candidates) {
    const auto is_data_with_gaps = [&](std::size_t other) {
      return other == column ||
             usage[other].empty < std::min(usage[other].filled, usage[column].empty);
    };
    if (usage[column].looks_typed() && std::ranges::all_of(candidates, is_data_with_gaps))
      return column;
  }

  if (candidates.empty()) {
    throw Error({header.file},
                "no column has both filled and empty cells; type two or three examples into the "
                "column to fill, or name that column");
  }
  std::string list;
  for (const std::size_t column :
       std::span(candidates).first(std::min<std::size_t>(candidates.size(), 20))) {
    list += fmt::format("\n  {} ({} filled, {} empty)", quote(header.names[column]),
                        usage[column].filled, usage[column].empty);
  }
  throw Error({header.file, header.line},
              "more than one column could be the one to fill; name the column:" + list);
}

Columns with_target(const Header& header, std::size_t target, const std::string& new_name) {
  const std::size_t width = header.names.size();
  if (target < width) require_unique(header, target);
  return {width, target, target < width ? rule_names(header)[target] : new_name};
}

/// By its name, or by what a rule calls a column that has none.
std::optional<std::size_t> find_column(const Header& header, const std::string& name) {
  if (const auto column = header.find(name)) return column;
  const std::vector<std::string> names = rule_names(header);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return {};
  return found - names.begin();
}

void add_inputs(Columns& columns, const Header& header, const std::vector<std::string>& from) {
  for (const std::string& name : from) {
    const std::size_t column = header.require(name);
    if (column == columns.target) {
      throw Error(fmt::format("{} cannot be both read and filled", quote(name)));
    }
    if (std::ranges::count(columns.inputs, column) == 0) columns.inputs.push_back(column);
  }
  for (std::size_t column = 0; from.empty() && column < columns.width; ++column) {
    if (column != columns.target) columns.inputs.push_back(column);
  }
  if (columns.inputs.empty()) fail_on_one_column(header);
  const std::vector<std::string> names = rule_names(header);
  for (const std::size_t column : columns.inputs) columns.input_names.push_back(names[column]);
}

void keep_only(Columns& columns, std::size_t position) {
  columns.inputs = {columns.inputs[position]};
  columns.input_names = {columns.input_names[position]};
}

}  // namespace

std::vector<std::string> rule_names(const Header& header) {
  std::vector<std::string> names;
  absl::flat_hash_set<std::string> taken;
  for (const std::string& written : header.names) {
    std::string name = trimmed(written);
    if (name.empty() || taken.contains(name)) name = fmt::format("column {}", names.size() + 1);
    while (!taken.insert(name).second) name += '+';
    names.push_back(std::move(name));
  }
  return names;
}

void require_unique(const Header& header, std::size_t column) {
  const std::string name = trimmed(header.names[column]);
  for (std::size_t other = 0; !name.empty() && other < header.names.size(); ++other) {
    if (other == column || trimmed(header.names[other]) != name) continue;
    throw Error({header.file, header.line},
                fmt::format("columns {} and {} are both named {}; rename one",
                            std::min(column, other) + 1, std::max(column, other) + 1, quote(name)));
  }
}

Columns columns_to_learn(Sheet& sheet, const FillSettings& settings) {
  const Header& header = sheet.header();
  if (settings.lines) return {1, 1, "output", {0}, {"input"}};
  const bool given = !settings.given.empty();

  std::vector<Usage> usage(sheet.width());
  if (settings.column.empty() || (given && settings.from.empty())) {
    sheet.scan("reading", [&] { return std::make_unique<Census>(usage, settings); });
  }
  std::size_t target = 0;
  if (settings.column.empty()) {
    target = find_target(header, usage, settings);
    if (target == sheet.width()) target = header.find("output").value_or(target);
  } else {
    const auto named = find_column(header, settings.column);
    target = named ? *named : given ? sheet.width() : header.require(settings.column);
  }
  Columns columns =
      with_target(header, target, settings.column.empty() ? "output" : settings.column);
  add_inputs(columns, header, settings.from);

  if (given && columns.inputs.size() > 1) {
    const auto holds = [&](std::size_t column) { return usage[column].holds_given_input; };
    if (std::ranges::count_if(columns.inputs, holds) != 1) {
      throw Error({header.file}, "-e gives one input; say which column that is with --from");
    }
    keep_only(columns, std::ranges::find_if(columns.inputs, holds) - columns.inputs.begin());
  }
  return columns;
}

Columns columns_to_run(const Header& header, const FillSettings& settings, const Rule& rule) {
  const std::vector<std::string> needed = rule.columns_in_notation();
  const std::vector<std::string>& from = settings.lines ? header.names : settings.from;
  if (!from.empty() && from.size() < needed.size()) {
    throw Error(fmt::format("the rule reads {}, but {} gives {}", counted(needed.size(), "column"),
                            settings.lines ? "--lines" : "--from", from.size()));
  }
  const std::string& name = !settings.column.empty() ? settings.column
                            : rule.target().empty()  ? "output"
                                                     : rule.target();
  const std::size_t width = header.names.size();
  Columns columns =
      with_target(header, settings.lines ? width : find_column(header, name).value_or(width), name);
  for (const std::string& input : rule.columns()) {
    const auto position =
        static_cast<std::size_t>(std::ranges::find(needed, input) - needed.begin());
    const bool is_needed = position < needed.size();
    const std::string& here = is_needed && !from.empty() ? from[position] : input;
    const auto column = find_column(header, here);
    columns.inputs.push_back(column ? *column : is_needed ? header.require(here) : Columns::absent);
    columns.input_names.push_back(column ? rule_names(header)[*column] : input);
    if (is_needed && column == columns.target) {
      throw Error(fmt::format("{} cannot be both read and filled; give --column", quote(here)));
    }
  }
  return columns;
}

Columns columns_for_strings(const Header& header, const FillSettings& settings) {
  const std::size_t width = header.names.size();
  const std::string name = settings.column.empty() ? "output" : settings.column;
  const bool is_pair =
      width == 2 && settings.column.empty() && settings.from.empty() && header.find("input") != 1;
  Columns columns = with_target(header, header.find(name).value_or(is_pair ? 1 : width), name);
  add_inputs(columns, header, settings.from);
  keep_one_input(columns, header);
  return columns;
}

Columns columns_of_examples(const Header& header, const std::string& column,
                            const std::vector<std::string>& from) {
  // A separator at the end of each line makes a column with no name.
  std::size_t last = header.names.size() - 1;
  while (last > 1 && table::is_blank(header.names[last])) --last;
  const std::size_t target =
      column.empty() ? header.find("output").value_or(last) : header.require(column);
  Columns columns = with_target(header, target, "");
  add_inputs(columns, header, from);
  return columns;
}

void keep_one_input(Columns& columns, const Header& header) {
  if (columns.inputs.size() == 1) return;
  const auto named = std::ranges::find(columns.inputs, header.find("input"));
  if (named == columns.inputs.end()) {
    throw Error({header.file, header.line},
                "the string domain reads one column; say which with --from");
  }
  keep_only(columns, named - columns.inputs.begin());
}

}  // namespace ostend::filling
