// What it means for filling that a workbook's cell is more than it shows.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fill/job.hpp"

namespace ostend::filling {

/// The cause of doubt for a row whose number depends on decimals that its cells hide.
inline constexpr std::uint32_t hidden_decimals = 0xDEC1'3A15;

inline constexpr std::string_view hidden_decimals_reason =
    "a cell shows a rounded number, and its hidden decimals would change the result; give it a "
    "format that shows them, or accept the result for what shows";

/// The same for a date whose year shows as two digits, which the rule takes for another.
inline constexpr std::uint32_t hidden_century = 0xCE27'0100;

inline constexpr std::string_view hidden_century_reason =
    "a date shows two digits of its year, and lies in another century than the rule takes them "
    "for; give it a format that shows all four";

/// Checks the rows of batches that have marks. One for each thread.
class MarkChecker {
 public:
  explicit MarkChecker(const Job& job) : job_(job) {}

  /// Throws an Error if the method reads a formula that has no value.
  void require_values(const table::Batch& batch, const table::Record& record) const;

  /// Whether the result is a number that would differ, as far as it is written, if the cells that
  /// it comes from were not rounded.
  bool is_off(const table::Batch& batch, const table::Record& record, std::string_view result);

  /// Whether the result would differ if the method saw the true century of its dates.
  bool mistakes_century(const table::Batch& batch, const table::Record& record,
                        std::string_view result);

 private:
  /// The result if the columns that are `wanted` showed all that they hold.
  std::string_view result_in_full(const table::Batch& batch, const table::Record& record,
                                  const std::function<bool(std::size_t)>& wanted);

  const Job& job_;
  std::unique_ptr<CellMaker> maker_;
  std::vector<std::string> in_full_;
  std::vector<std::string_view> inputs_;
};

/// Takes from the inputs each column whose formulas read a column to fill. It has the examples in
/// it, and nothing for the other rows.
void drop_computed_inputs(std::vector<Columns>& all, Scanner& scanner);

/// Notes in the job what the table's first rows say about its method, which has just been set.
void heed_marks(Job& job, const Scanner& scanner);

}  // namespace ostend::filling
