#include "fill/columns.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "fill/column_usage.hpp"
#include "fill/marks.hpp"
#include "ostend/error.hpp"

namespace ostend::filling {
namespace {

std::string trimmed(std::string name) {
  absl::StripAsciiWhitespace(&name);
  return name;
}

[[noreturn]] void fail_on_one_column(const Header& header) {
  const bool from_file = header.line > 0;
  throw Error({header.file, header.line}, "the table needs a column to read beside the one to fill",
              from_file ? Remedy::layout : Remedy::none);
}

/// Columns that the table lacks are appended in their order.
std::vector<Columns> with_targets(const Header& header, const std::vector<std::string>& names) {
  const std::size_t width = header.names.size();
  std::vector<Columns> all;
  std::size_t appended = width;
  for (const std::string& name : names) {
    const std::optional<std::size_t> found = find_column(header, name);
    if (found) require_unique(header, *found);
    const std::string own = found ? rule_names(header)[*found] : name;
    if (std::ranges::count(all, own, &Columns::target_name) > 0) {
      throw Error(fmt::format("{} is named twice as a column to fill", quote(own)));
    }
    all.push_back({width, found ? *found : appended++, own});
  }
  std::size_t least_width = width;
  while (least_width > 1 && std::ranges::count(all, least_width - 1, &Columns::target) > 0) {
    --least_width;
  }
  for (Columns& columns : all) columns.least_width = least_width;
  return all;
}

bool is_target(const std::vector<Columns>& all, std::optional<std::size_t> column) {
  return std::ranges::count(all, column, &Columns::target) > 0;
}

void add_inputs(std::vector<Columns>& all, const Header& header,
                const std::vector<std::string>& from) {
  std::vector<std::size_t> inputs;
  for (const std::string& name : from) {
    const auto found = find_column(header, name);
    const std::size_t column = found ? *found : header.require(name);
    if (is_target(all, column)) {
      throw Error(fmt::format("{} cannot be both read and filled", quote(name)));
    }
    if (std::ranges::count(inputs, column) == 0) inputs.push_back(column);
  }
  for (std::size_t column = 0; from.empty() && column < header.names.size(); ++column) {
    if (!is_target(all, column)) inputs.push_back(column);
  }
  if (inputs.empty()) fail_on_one_column(header);
  const std::vector<std::string> names = rule_names(header);
  for (Columns& columns : all) {
    columns.inputs = inputs;
    for (const std::size_t column : inputs) columns.input_names.push_back(names[column]);
  }
}

void keep_only(Columns& columns, std::size_t position) {
  columns.inputs = {columns.inputs[position]};
  columns.input_names = {columns.input_names[position]};
}

/// Where someone has typed a block of rows at the top for several columns, such as names split in
/// three, a gap inside that block is an example too.
void find_empty_examples(std::vector<Columns>& all, const table::Batch& sample) {
  std::vector<const table::Record*> block;
  bool block_ended = false;
  const auto is_filled = [&](const Columns& columns, const table::Record* record) {
    return !columns.target_cell(sample.cells(*record)).empty();
  };
  for (const table::Record& record : sample.records) {
    if (!all[0].holds_data(record) || table::all_blank(sample.cells(record))) continue;
    const bool typed =
        std::ranges::any_of(all, [&](const Columns& one) { return is_filled(one, &record); });
    if (typed && block_ended) return;
    if (typed) block.push_back(&record);
    block_ended |= !typed;
  }
  if (!block_ended) return;
  for (Columns& columns : all) {
    for (auto row = block.begin(); row != block.end(); ++row) {
      const auto filled_beside = [&](auto order) {
        return std::ranges::any_of(all, [&](const Columns& other) {
          return order(other.target, columns.target) && is_filled(other, *row);
        });
      };
      const bool filled_below = std::any_of(
          row, block.end(), [&](const auto* other) { return is_filled(columns, other); });
      if (!is_filled(columns, *row) &&
          (filled_below || (filled_beside(std::less()) && filled_beside(std::greater())))) {
        columns.empty_examples.push_back((*row)->row);
      }
    }
  }
}

std::vector<Columns> columns_to_learn(Scanner& scanner, const FillPlan& plan,
                                      const std::vector<std::string>& marks) {
  const Header& header = scanner.header();
  const bool given = !plan.given.empty();
  if (plan.columns.size() > 1 && (given || scanner.reads_lines())) {
    throw Error("examples of one input and one output fill one column");
  }
  if (scanner.reads_lines()) return {{1, 1, "output", {0}, {"input"}}};

  std::vector<Usage> usage;
  if (plan.columns.empty() || (given && plan.from.empty()))
    usage = count_usage(scanner, plan, marks);
  std::vector<std::string> names = plan.columns;
  if (names.empty()) {
    const std::size_t target = find_target(header, usage, plan);
    names.push_back(target < scanner.width() ? rule_names(header)[target] : "output");
  }
  for (const std::string& name : names) {
    if (!given && !plan.appends && !find_column(header, name)) header.require(name);
  }
  std::vector<Columns> all = with_targets(header, names);
  add_inputs(all, header, plan.from);
  if (plan.from.empty()) drop_computed_inputs(all, scanner);

  if (Columns& columns = all[0]; given && columns.inputs.size() > 1) {
    const auto holds = [&](std::size_t column) {
      return !usage.empty() && usage[column].holds_given_input;
    };
    if (std::ranges::count_if(columns.inputs, holds) != 1) {
      throw Error({header.file},
                  "the given examples have one input, which could be any of several columns",
                  Remedy::inputs);
    }
    keep_only(columns, std::ranges::find_if(columns.inputs, holds) - columns.inputs.begin());
  }
  return all;
}

std::vector<Columns> columns_to_run(Scanner& scanner, const FillPlan& plan) {
  const Header& header = scanner.header();
  const bool lines = scanner.reads_lines();
  if (plan.columns.size() > plan.rules.size() || (lines && plan.rules.size() > 1)) {
    throw Error(fmt::format("the file has {}, for {}", counted(plan.rules.size(), "rule"),
                            counted(lines ? 1 : plan.columns.size(), "column")));
  }
  std::vector<std::string> names = plan.columns;
  for (const Rule& rule : std::span(plan.rules).subspan(names.size())) {
    names.push_back(rule.target().empty() ? "output" : rule.target());
  }
  const std::vector<std::string> needed = columns_in_notation(plan.rules);
  const std::vector<std::string>& from = lines ? header.names : plan.from;
  if (!from.empty() && from.size() < needed.size()) {
    throw Error(fmt::format("the rule reads {}, but is given {}", counted(needed.size(), "column"),
                            lines ? "lines" : grouped(from.size())));
  }
  std::vector<Columns> all =
      lines ? std::vector<Columns>{{1, 1, names[0]}} : with_targets(header, names);
  const std::vector<std::string> own_names = rule_names(header);
  for (std::size_t index = 0; index < all.size(); ++index) {
    for (const std::string& input : plan.rules[index].columns()) {
      const std::optional<DerivedColumn> derived = DerivedColumn::named(input);
      const std::string& own = derived ? derived->column : input;
      const auto position = std::ranges::find(needed, own) - needed.begin();
      const bool is_needed = position < std::ssize(needed);
      const std::string& here = is_needed && !from.empty() ? from[position] : own;
      std::optional<std::size_t> column = find_column(header, here);
      if (is_needed && !column) header.require(here);
      if (is_target(all, column)) {
        if (is_needed) {
          throw Error({}, quote(here) + " cannot be both read and filled", Remedy::column);
        }
        column.reset();
      }
      std::string name = column ? own_names[*column] : own;
      if (derived) {
        if (plan.settled &&
            std::ranges::count(plan.rules[index].columns_in_notation(), input) > 0) {
          throw Error(fmt::format("the rule reads {}, so it needs the whole table in its order",
                                  column_label(input)));
        }
        if (plan.settled) column.reset();
        if (column) column = scanner.derive({{{derived->kind, *column}}})[0];
        name = DerivedColumn{derived->kind, name}.name();
      }
      all[index].inputs.push_back(column.value_or(Columns::absent));
      all[index].input_names.push_back(std::move(name));
    }
  }
  return all;
}

}  // namespace

std::vector<std::string> columns_in_notation(std::span<const Rule> rules) {
  std::vector<std::string> names;
  for (const Rule& rule : rules) {
    for (std::string& name : rule.columns_in_notation()) {
      if (const auto derived = DerivedColumn::named(name)) name = derived->column;
      if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    }
  }
  return names;
}

std::optional<std::size_t> find_column(const Header& header, const std::string& name) {
  if (const auto column = header.find(name)) return column;
  const std::vector<std::string> names = rule_names(header);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return {};
  return found - names.begin();
}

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

Columns columns_for_strings(const Header& header, const FillPlan& plan) {
  if (plan.columns.size() > 1) throw Error("a program of the string domain fills one column");
  const bool is_pair = header.names.size() == 2 && plan.from.empty() && header.find("input") != 1 &&
                       !header.find("output");
  std::vector<Columns> all = with_targets(header, {!plan.columns.empty() ? plan.columns[0]
                                                   : is_pair             ? rule_names(header)[1]
                                                                         : "output"});
  add_inputs(all, header, plan.from);
  keep_one_input(all[0], header);
  return all[0];
}

std::vector<Columns> find_columns(Scanner& scanner, const FillPlan& plan,
                                  const std::string& missing) {
  const std::vector<std::string> marks = missing_marks(scanner, missing);
  const bool learns = !plan.program && plan.rules.empty();
  std::vector<Columns> all = learns ? columns_to_learn(scanner, plan, marks)
                             : plan.program
                                 ? std::vector{columns_for_strings(scanner.header(), plan)}
                                 : columns_to_run(scanner, plan);
  for (Columns& columns : all) {
    if (columns.target < marks.size()) columns.missing = marks[columns.target];
    columns.first_rows = plan.examples;
  }
  if (learns && all.size() > 1 && !plan.examples) find_empty_examples(all, scanner.sample());
  return all;
}

Columns columns_of_examples(const Header& header, const std::string& column,
                            const std::vector<std::string>& from) {
  // A separator at the end of each line makes a column with no name.
  std::size_t last = header.names.size() - 1;
  while (last > 1 && table::is_blank(header.names[last])) --last;
  const std::size_t target =
      column.empty() ? header.find("output").value_or(last) : header.require(column);
  require_unique(header, target);
  std::vector<Columns> all = with_targets(header, {rule_names(header)[target]});
  add_inputs(all, header, from);
  return all[0];
}

void keep_one_input(Columns& columns, const Header& header) {
  if (columns.inputs.size() == 1) return;
  const auto named = std::ranges::find(columns.inputs, header.find("input"));
  if (named == columns.inputs.end()) {
    throw Error({header.file, header.line}, "the string domain reads one column", Remedy::inputs);
  }
  keep_only(columns, named - columns.inputs.begin());
}

}  // namespace ostend::filling
