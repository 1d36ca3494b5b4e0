#include "compare/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/messages.hpp"

namespace ostend::comparing {
namespace {

constexpr double least_core_share = 0.8;

bool on_the_same_tasks(const Section& section) {
  const auto tasks_of = [](const Series* series) {
    std::vector<std::string_view> tasks;
    for (const Row* row : series->rows) {
      if (tasks.empty() || tasks.back() != row->task) tasks.emplace_back(row->task);
    }
    return tasks;
  };
  const auto all = section.all_series();
  const auto first = tasks_of(all[0]);
  return std::ranges::all_of(all, [&](const Series* series) { return tasks_of(series) == first; });
}

/// Where the clock is the only limit, that it cuts in is no news.
bool cut_by_the_clock(const Row& row) {
  return row.stop == name(Stop::time) && row.variant.settings.contains("evaluations");
}

/// The share of a core that the runs had which the clock stopped.
double core_share(const std::vector<Row>& rows) {
  double cpu_seconds = 0;
  double seconds = 0;
  for (const Row& row : rows) {
    if (row.stop != name(Stop::time)) continue;
    cpu_seconds += row.cpu_seconds;
    seconds += row.seconds;
  }
  return seconds > 0 ? cpu_seconds / seconds : 1;
}

}  // namespace

Report::Report(std::vector<Row> sorted_rows)
    : rows(std::move(sorted_rows)), sections(sections_of(rows)), transfers(transfers_of(sections)) {
  std::set<std::string> messages;
  for (const Row& row : rows) {
    planned = std::max(planned, row.planned);
    if (row.failed()) messages.insert(row.error);
  }
  errors.assign(messages.begin(), messages.end());

  if (rows.size() < planned) {
    caveats.push_back(fmt::format("The sweep is incomplete: it lacks {}.",
                                  counted(planned - rows.size(), "run")));
  }
  if (!std::ranges::all_of(sections, on_the_same_tasks)) {
    caveats.emplace_back(
        "Not all searches have runs on the same tasks, so compare them with care.");
  }
  if (const std::size_t failed = std::ranges::count_if(rows, &Row::failed); failed > 0) {
    caveats.push_back(
        fmt::format("No figure includes the {} that met an error.", counted(failed, "run")));
  }
  if (const std::size_t cut = std::ranges::count_if(rows, cut_by_the_clock); cut > 0) {
    caveats.push_back(
        fmt::format("The clock stopped {} before the limit on evaluations.", counted(cut, "run")));
  }
  if (const double share = core_share(rows); share < least_core_share) {
    caveats.push_back(fmt::format(
        "The machine was busy: runs that met the time limit had {:.0f}% of a core.", 100 * share));
  }
}

}  // namespace ostend::comparing
