#include "compare/report/curves.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ostend::comparing {
namespace {

constexpr std::size_t moments = 60;
constexpr double finest_seconds = 1e-6;

/// A history is in wall-clock time, which includes the time that a busy machine kept the run
/// waiting. That bounds the processor time, and within the bounds the count of work places it.
double cpu_seconds_at(const Row& row, const Progress& point) {
  const double latest = std::min(point.seconds, row.cpu_seconds);
  const double earliest = point.seconds - (row.seconds - row.cpu_seconds);
  const double setup = std::min(row.history.front().seconds, row.cpu_seconds);
  const double work = point.evaluations / std::max<double>(row.evaluations, 1);
  return std::min(std::max(std::lerp(setup, row.cpu_seconds, work), earliest), latest);
}

std::vector<double> summed(std::vector<double> changes, double start, std::size_t runs) {
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  for (double& value : changes) value = start + value / runs;
  return changes;
}

}  // namespace

Timeline::Timeline(const Section& section) {
  double first = HUGE_VAL;
  double last = 0;
  for (const Series* series : section.all_series()) {
    for (const Row* row : series->rows) {
      first = std::min(first, row->cpu_seconds);
      last = std::max(last, row->cpu_seconds);
      if (row->history.empty()) continue;
      double& cost = first_costs_[{row->task, row->variant.cost_function}];
      cost = std::max(cost, row->history.front().cost);
    }
  }
  first = std::max(first / 2, finest_seconds);
  last = std::max(last, 2 * first);
  for (std::size_t i = 0; i < moments; ++i) {
    seconds_.push_back(first * std::pow(last / first, i / (moments - 1.0)));
  }
}

void Timeline::step(std::vector<double>& changes, double at, double change) const {
  changes[std::lower_bound(seconds_.begin(), seconds_.end() - 1, at) - seconds_.begin()] += change;
}

std::vector<double> Timeline::solved(const Rows& rows) const {
  std::vector<double> changes(moments);
  for (const Row* row : rows) step(changes, row->cpu_seconds, row->solved() ? 1 : 0);
  return summed(std::move(changes), 0, rows.size());
}

std::vector<double> Timeline::cost(const Rows& rows) const {
  std::vector<double> changes(moments);
  for (const Row* row : rows) {
    double share = 1;
    const double first =
        row->history.empty() ? 0 : first_costs_.at({row->task, row->variant.cost_function});
    for (const Progress& point : row->history) {
      const double next = first > 0 ? point.cost / first : 0;
      step(changes, cpu_seconds_at(*row, point), next - share);
      share = next;
    }
    if (row->solved()) step(changes, row->cpu_seconds, -share);
  }
  return summed(std::move(changes), 1, rows.size());
}

}  // namespace ostend::comparing
