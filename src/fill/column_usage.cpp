#include "fill/column_usage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend::filling {
namespace {

using std::size_t;

/// What R, SQL, spreadsheets and pandas write for no value.
constexpr auto known_marks = std::to_array<std::string_view>({"NA", "NULL", "\\N", "#N/A", "NaN"});

/// A few cells at the top and nothing below, as someone types examples.
bool looks_typed(const Usage& usage) {
  return usage.filled <= std::max<size_t>(usage.empty, 10) &&
         usage.last_filled_row < usage.first_empty_row;
}

class UsageCounter final : public Visitor {
 public:
  UsageCounter(std::vector<Usage>& total, const FillPlan& plan,
               const std::vector<std::string>& marks)
      : total_(total), own_(total.size()), plan_(plan), marks_(marks) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      const bool ragged = cells.size() > own_.size() || cells.size() + 1 < own_.size();
      if (ragged || record.role != table::Role::data || table::all_blank(cells)) continue;
      for (size_t column = 0; column < own_.size(); ++column) {
        if (!batch.mark(record, column).can_be_filled() && is_empty(column, cells[column]))
          continue;
        count(column, table::cell_at(cells, column), record.row);
      }
    }
  }

  void finish() override {
    for (size_t column = 0; column < own_.size(); ++column) {
      Usage& total = total_[column];
      const Usage& own = own_[column];
      total.filled += own.filled;
      total.empty += own.empty;
      total.last_filled_row = std::max(total.last_filled_row, own.last_filled_row);
      total.first_empty_row = std::min(total.first_empty_row, own.first_empty_row);
      total.holds_given_input |= own.holds_given_input;
    }
  }

 private:
  bool is_empty(size_t column, std::string_view cell) const {
    return table::is_blank(cell) || cell == marks_[column];
  }

  void count(size_t column, std::string_view cell, size_t row) {
    Usage& usage = own_[column];
    if (is_empty(column, cell)) {
      ++usage.empty;
      usage.first_empty_row = std::min(usage.first_empty_row, row);
      return;
    }
    ++usage.filled;
    usage.last_filled_row = row;
    for (const auto& example : plan_.given) usage.holds_given_input |= cell == example.first;
  }

  std::vector<Usage>& total_;
  std::vector<Usage> own_;
  const FillPlan& plan_;
  const std::vector<std::string>& marks_;
};

std::vector<Usage> usage_in_sample(const Scanner& scanner, const std::vector<std::string>& marks) {
  std::vector<Usage> usage(scanner.width());
  const FillPlan plan;
  UsageCounter counter(usage, plan, marks);
  counter.visit(scanner.sample());
  counter.finish();
  return usage;
}

/// Whether the mark stands among numbers in some column, where it can be no value.
bool stands_among_numbers(const table::Batch& sample, size_t width, std::string_view mark) {
  for (size_t column = 0; column < width; ++column) {
    size_t marked = 0;
    size_t numbers = 0;
    const auto is_marked_or_number = [&](const table::Record& record) {
      const std::string_view cell = table::cell_at(sample.cells(record), column);
      if (record.role != table::Role::data) return true;
      ++(cell == mark ? marked : numbers);
      return cell == mark || cell.find_first_not_of("0123456789.,+-e") == std::string_view::npos;
    };
    if (std::ranges::all_of(sample.records, is_marked_or_number) && marked > 0 && numbers > 0) {
      return true;
    }
  }
  return false;
}

/// Whether the column has values that look as the mark does, as country codes look like NA.
bool has_lookalikes(const table::Batch& sample, size_t column, std::string_view mark) {
  const auto is_capital = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
  return mark == "NA" && std::ranges::any_of(sample.records, [&](const table::Record& record) {
           const std::string_view cell = table::cell_at(sample.cells(record), column);
           return cell != mark && cell.size() == mark.size() &&
                  std::ranges::all_of(cell, is_capital);
         });
}

}  // namespace

std::vector<std::string> missing_marks(const Scanner& scanner, const std::string& given) {
  const size_t width = scanner.width();
  std::vector<std::string> marks(width, given);
  // A frame has its own way to say that a value is missing.
  if (!given.empty() || scanner.header().line == 0) return marks;
  std::vector<Usage> plain;
  for (const std::string_view mark : known_marks) {
    if (std::ranges::count(scanner.sample().all_cells, mark) == 0) continue;
    if (plain.empty()) plain = usage_in_sample(scanner, std::vector<std::string>(width));
    const std::vector<Usage> marked =
        usage_in_sample(scanner, std::vector(width, std::string(mark)));
    const bool is_convention = std::ranges::none_of(plain, &Usage::empty) &&
                               stands_among_numbers(scanner.sample(), width, mark);
    for (size_t column = 0; column < width; ++column) {
      // Where a column has cells that are really empty, the mark was put there on purpose.
      if (plain[column].empty > 0 || marked[column].empty == 0) continue;
      if (has_lookalikes(scanner.sample(), column, mark)) continue;
      const bool trails = marked[column].last_filled_row < marked[column].first_empty_row;
      if (is_convention || (trails && marked[column].empty > 1)) marks[column] = mark;
    }
  }
  return marks;
}

std::vector<Usage> count_usage(Scanner& scanner, const FillPlan& plan,
                               const std::vector<std::string>& marks) {
  std::vector<Usage> usage(scanner.width());
  scanner.scan("reading", [&] { return std::make_unique<UsageCounter>(usage, plan, marks); });
  return usage;
}

size_t find_target(const Header& header, const std::vector<Usage>& usage, const FillPlan& plan) {
  const bool given = !plan.given.empty();
  const auto is_input = [&](size_t column) {
    return usage[column].holds_given_input || std::ranges::any_of(plan.from, [&](const auto& name) {
             return header.find(name) == column;
           });
  };
  std::vector<size_t> candidates;
  bool any_sparse = false;
  for (size_t column = 0; column < usage.size(); ++column) {
    const Usage& use = usage[column];
    if (use.empty == 0 || (use.filled == 0 && !given) || is_input(column)) continue;
    candidates.push_back(column);
    any_sparse |= use.filled <= use.empty || looks_typed(use);
  }
  if (given && (!any_sparse || usage.size() == 1)) return usage.size();
  if (usage.size() == 1) return 0;
  if (candidates.size() == 1) return candidates[0];
  for (const size_t column : candidates) {
    const Usage& own = usage[column];
    const auto is_data_with_gaps = [&](size_t other) {
      const bool scattered = !looks_typed(usage[other]) && own.filled > 1;
      return other == column || scattered ||
             usage[other].empty < std::min(usage[other].filled, own.empty);
    };
    if (looks_typed(own) && std::ranges::all_of(candidates, is_data_with_gaps)) return column;
  }

  if (candidates.empty()) {
    throw Error({header.file},
                "no column has both filled and empty cells; type two or three examples into the "
                "column to fill, or name that column",
                Remedy::missing);
  }
  std::string list;
  for (const size_t column : std::span(candidates).first(std::min<size_t>(candidates.size(), 20))) {
    list += fmt::format("\n  {} ({} filled, {} empty)", quote(header.names[column]),
                        usage[column].filled, usage[column].empty);
  }
  throw Error(
      {header.file, header.line},
      "more than one column could be the one to fill; name the column, or each of several:" + list);
}

bool has_typed_column(const Scanner& scanner) {
  const std::vector<Usage> usage = usage_in_sample(scanner, missing_marks(scanner, ""));
  return usage.size() > 1 && std::ranges::any_of(usage, [](const Usage& use) {
           return use.filled > 0 && use.empty > 0 && looks_typed(use);
         });
}

}  // namespace ostend::filling
