#include "compare/report/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ostend::comparing {
namespace {

constexpr double z = 1.959964;

/// The 97.5% quantile: from a table at first, then by Fisher's expansion, to within 0.2%.
double student_quantile(std::size_t freedom) {
  constexpr std::array first{12.706, 4.303, 3.182, 2.776, 2.571, 2.447};
  if (freedom <= first.size()) return first[freedom - 1];
  const auto n = static_cast<double>(freedom);
  return z + (std::pow(z, 3) + z) / (4 * n) +
         (5 * std::pow(z, 5) + 16 * std::pow(z, 3) + 3 * z) / (96 * n * n);
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

/// The independent values of a measure, which some runs may lack.
template <class Measure>
std::vector<double> sample(const Rows& rows, const Measure& measure) {
  std::vector<double> means;
  std::vector<double> of_task;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const std::optional<double> value = measure(*rows[i])) of_task.push_back(*value);
    if (i + 1 < rows.size() && rows[i + 1]->task == rows[i]->task) continue;
    if (i + 1 == rows.size() && means.empty()) return of_task;
    if (!of_task.empty()) means.push_back(mean_of(of_task));
    of_task.clear();
  }
  return means;
}

}  // namespace

Estimate estimate_share(std::span<const double> shares) {
  const double mean = mean_of(shares);
  const double pull = z * z / shares.size();
  const double centre = (mean + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull);
  return {mean, std::clamp(centre - reach, 0.0, mean), std::clamp(centre + reach, mean, 1.0)};
}

Estimate estimate_amount(std::span<const double> amounts) {
  const double mean = mean_of(amounts);
  if (amounts.size() < 2 || mean == 0) return {mean, mean, mean};
  double squares = 0;
  for (const double amount : amounts) squares += (amount - mean) * (amount - mean);
  const double error = std::sqrt(squares / (amounts.size() - 1) / amounts.size());
  const double factor = std::exp(student_quantile(amounts.size() - 1) * error / mean);
  return {mean, mean / factor, mean * factor};
}

Figures figures_of(const Rows& rows) {
  Figures figures{
      .runs = rows.size(),
      .solved = estimate_share(sample(rows, [](const Row& row) { return row.solved(); })),
      .cpu_seconds = estimate_amount(sample(rows, [](const Row& row) { return row.cpu_seconds; })),
      .evaluations = mean_of(sample(rows, [](const Row& row) { return row.evaluations; }))};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    figures.tasks += i == 0 || rows[i]->task != rows[i - 1]->task ? 1 : 0;
  }
  const auto accuracies = sample(rows, [](const Row& row) { return row.accuracy(); });
  if (!accuracies.empty()) figures.accuracy = estimate_share(accuracies);
  const auto sizes =
      sample(rows, [](const Row& row) { return row.solved() ? row.program_size : std::nullopt; });
  if (!sizes.empty()) figures.program_size = mean_of(sizes);
  return figures;
}

}  // namespace ostend::comparing
