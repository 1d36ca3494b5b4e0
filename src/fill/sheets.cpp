#include "fill/sheets.hpp"

#include <algorithm>

#include "core/messages.hpp"
#include "fill/column_usage.hpp"
#include "fill/columns.hpp"
#include "ostend/error.hpp"

namespace ostend::filling {
namespace {

/// The columns that the table has to have.
std::vector<std::string> expected_names(const FillPlan& plan) {
  if (!plan.rules.empty() && plan.from.empty()) return columns_in_notation(plan.rules);
  std::vector<std::string> names = plan.from;
  if (plan.rules.empty() && !plan.program && !plan.appends) {
    names.insert(names.end(), plan.columns.begin(), plan.columns.end());
  }
  return names;
}

/// 2 for a sheet in which someone has begun to type, and 1 for one that would do. Others throw.
int suitability(Scanner& scanner, const FillPlan& plan, const std::string& missing) {
  const bool learns = plan.rules.empty() && !plan.program;
  const std::vector<Columns> all = find_columns(scanner, plan, missing);
  const table::Batch& sample = scanner.sample();
  const bool has_open_cell = std::ranges::any_of(sample.records, [&](const table::Record& record) {
    return all[0].awaits_result(sample, record);
  });
  return 1 + static_cast<int>(learns && plan.columns.empty() ? has_typed_column(scanner)
                                                             : has_open_cell);
}

}  // namespace

std::unique_ptr<Scanner> open_table(const TableInput& input, const FillPlan& plan,
                                    const Options& options, const OnPass& on_pass) {
  const std::vector<std::string> expected = expected_names(plan);
  const bool surveys = !plan.settled && std::ranges::any_of(plan.rules, &Rule::needs_survey);
  const bool learns = plan.rules.empty() && !plan.program;
  const table::Hints hints{expected, /*rereads=*/learns || surveys || !plan.once};
  const std::vector<std::string> sheets = table::sheets_of(input);
  if (sheets.size() < 2 || !input.format.sheet.empty()) {
    auto scanner = std::make_unique<Scanner>(input, hints, options, on_pass);
    if (scanner->header().sheets.size() < 2 || !input.format.sheet.empty()) return scanner;
    throw Error({scanner->header().file}, "this workbook has several sheets", Remedy::sheet);
  }

  std::unique_ptr<Scanner> chosen;
  std::vector<std::string> best;
  int most = 0;
  TableInput one = input;
  for (const std::string& sheet : sheets) {
    one.format.sheet = sheet;
    std::unique_ptr<Scanner> scanner;
    int score = 0;
    try {
      scanner = std::make_unique<Scanner>(one, hints, options, on_pass);
      score = suitability(*scanner, plan, input.format.missing);
    } catch (const Error&) {
      score =
          0;  // Such as an empty sheet. If no other does better, the list below says what to try.
    }
    if (score < most) continue;
    if (score > most) best.clear();
    most = score;
    best.push_back(quote(sheet));
    chosen = std::move(scanner);
  }
  if (best.size() == 1) return chosen;
  const std::vector<std::string_view> names(best.begin(), best.end());
  throw Error({input.path},
              (most == 0 ? "no column to fill was found in " : "the column to fill could be in ") +
                  alternatives(names),
              Remedy::sheet);
}

}  // namespace ostend::filling
