#include "compare/report/transfer.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <set>

namespace ostend::comparing {
namespace {

constexpr std::size_t fewest_settings = 3;

struct Trial {
  std::string setting;
  Figures picking;
  Figures measuring;
};

/// By problem.
using Trials = std::map<std::string, std::vector<Trial>>;

/// For each task of the section, whether it is one of those that pick.
absl::flat_hash_map<std::string, bool> halves_of(const Section& section) {
  std::set<std::string_view> sorted;
  for (const Series* series : section.all_series()) {
    for (const Row* row : series->rows) sorted.insert(row->task);
  }
  absl::flat_hash_map<std::string, bool> picks;
  for (const std::string_view task : sorted) picks.emplace(task, picks.size() % 2 == 0);
  return picks;
}

Transfer::Tuning tune(const std::string& problem, const Trials& trials) {
  const auto merit = [](const Trial& trial) {
    return std::pair(trial.picking.solved.mean, -trial.picking.evaluations);
  };
  Transfer::Tuning tuning{problem, std::ranges::max(trials.at(problem), {}, merit).setting};
  for (const auto& [other, tried] : trials) {
    const auto same = std::ranges::find(tried, tuning.setting, &Trial::setting);
    tuning.solved.emplace_back();
    if (same != tried.end()) tuning.solved.back() = same->measuring.solved.mean;
  }
  return tuning;
}

}  // namespace

std::vector<Transfer> transfers_of(const std::vector<Section>& sections) {
  std::map<std::string, Trials> by_title;
  for (const Section& section : sections) {
    const auto picks = halves_of(section);
    for (const Series* series : section.all_series()) {
      if (series->setting.empty()) continue;
      Rows picking;
      Rows measuring;
      for (const Row* row : series->rows)
        (picks.at(row->task) ? picking : measuring).push_back(row);
      if (picking.empty() || measuring.empty()) continue;
      const auto& [search, cost, settings] = series->variant();
      const std::string title =
          section.experiment.empty() ? search : section.experiment + " (" + search + ")";
      by_title[title][cost.empty() ? section.domain : section.domain + " " + cost].push_back(
          {series->setting, figures_of(picking), figures_of(measuring)});
    }
  }

  std::vector<Transfer> transfers;
  for (auto& [title, trials] : by_title) {
    std::erase_if(trials, [](const auto& tried) { return tried.second.size() < fewest_settings; });
    if (trials.size() < 2) continue;
    Transfer& transfer = transfers.emplace_back(Transfer{title});
    for (const auto& [problem, tried] : trials) transfer.tunings.push_back(tune(problem, trials));
  }
  return transfers;
}

}  // namespace ostend::comparing
