#include "fill/marks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "text/values/numbers.hpp"

namespace ostend::filling {
namespace {

std::string no_value_in(const Columns& columns, std::size_t column) {
  return fmt::format(
      "a formula in {} was saved without its value; open the workbook in a spreadsheet and save it",
      quote(columns.label_of(column)));
}

/// The first four digits that stand by themselves, or else 0.
int year_in(std::string_view date) {
  constexpr std::string_view digits = "0123456789";
  for (std::size_t at = 0, end = 0; (at = date.find_first_of(digits, end)) != date.npos;) {
    end = std::min(date.find_first_not_of(digits, at), date.size());
    if (end - at == 4) return std::stoi(std::string(date.substr(at, 4)));
  }
  return 0;
}

}  // namespace

void MarkChecker::require_values(const table::Batch& batch, const table::Record& record) const {
  for (const std::size_t column : job_.method.reads) {
    if (table::cell_at(batch.with_derived(record), column) != table::uncalculated) continue;
    throw Error({job_.file, record.line}, no_value_in(job_.columns, column));
  }
}

std::string_view MarkChecker::result_in_full(const table::Batch& batch, const table::Record& record,
                                             const std::function<bool(std::size_t)>& wanted) {
  const Method& method = job_.method;
  const table::Cells cells = batch.with_derived(record);
  in_full_.resize(method.inputs.size());
  inputs_.clear();
  for (const std::size_t column : method.inputs) {
    std::string& cell = in_full_[inputs_.size()];
    if (wanted(column)) cell = batch.attachment->in_full(record, column);
    inputs_.push_back(wanted(column)          ? std::string_view(cell)
                      : column < cells.size() ? cells[column]
                                              : absent_cell);
  }
  if (!maker_) maker_ = method.make();
  return maker_->apply(inputs_).value.value_or("");
}

bool MarkChecker::is_off(const table::Batch& batch, const table::Record& record,
                         std::string_view result) {
  const auto is_rounded = [&](std::size_t column) { return batch.mark(record, column).is_rounded; };
  if (std::ranges::none_of(job_.method.reads, is_rounded)) return false;
  text::Notes notes = 0;
  const auto shown = text::read_number(result, '.', notes);
  if (!shown) return false;
  const auto exact = text::read_number(result_in_full(batch, record, is_rounded), '.', notes);
  const double half = 0.5001 * std::pow(10, -shown->scale);
  return exact && std::abs(exact->approximate() - shown->approximate()) > half;
}

bool MarkChecker::mistakes_century(const table::Batch& batch, const table::Record& record,
                                   std::string_view result) {
  std::vector<std::size_t> mistaken;
  for (const auto& [column, first_year] : job_.method.centuries) {
    if (!batch.mark(record, column).hides_century) continue;
    const int year = year_in(batch.attachment->in_full(record, column));
    if (year < first_year || year >= first_year + 100) mistaken.push_back(column);
  }
  const auto is_mistaken = [&](std::size_t at) { return std::ranges::count(mistaken, at) > 0; };
  return !mistaken.empty() && result_in_full(batch, record, is_mistaken) != result;
}

void drop_computed_inputs(std::vector<Columns>& all, Scanner& scanner) {
  const table::Batch& sample = scanner.sample();
  if (sample.marks.empty()) return;
  const auto first = std::ranges::find_if(sample.records, [&](const table::Record& record) {
    const auto is_formula = [&](std::size_t column) {
      return sample.mark(record, column).is_formula;
    };
    return all[0].holds_data(record) && std::ranges::any_of(all[0].inputs, is_formula);
  });
  if (first == sample.records.end()) return;
  std::vector<std::size_t> targets;
  std::ranges::transform(all, std::back_inserter(targets), &Columns::target);
  for (const std::size_t computed : scanner.source().computed_from(targets, first->line)) {
    for (Columns& columns : all) {
      const auto input = std::ranges::find(columns.inputs, computed);
      if (input == columns.inputs.end() || columns.inputs.size() == 1) continue;
      columns.input_names.erase(columns.input_names.begin() + (input - columns.inputs.begin()));
      columns.inputs.erase(input);
    }
  }
}

void heed_marks(Job& job, const Scanner& scanner) {
  const table::Batch& sample = scanner.sample();
  const Columns& columns = job.columns;
  job.file = scanner.header().file;
  job.goes_by_what_shows = false;
  if (sample.marks.empty()) return;
  MarkChecker checker(job);
  for (const table::Record& record : sample.records) {
    if (!columns.holds_data(record)) continue;
    const table::Cells cells = sample.with_derived(record);
    const std::string_view example = columns.target_cell(cells);
    job.goes_by_what_shows |= !example.empty() && checker.is_off(sample, record, example);
    for (const std::size_t column : columns.inputs) {
      if (job.can_fill() || table::cell_at(cells, column) != table::uncalculated) continue;
      const std::string note = no_value_in(columns, column);
      if (std::ranges::count(job.report.notes, note) == 0) job.report.notes.push_back(note);
    }
  }
}

}  // namespace ostend::filling
