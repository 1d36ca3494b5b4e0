#include "compare/report/sections.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "search/search.hpp"

namespace ostend::comparing {
namespace {

/// The page has this many colours.
constexpr std::size_t most_series = 10;

using Groups = std::map<Variant, Rows>;

/// Searches as the registry lists them, "exact" before the costs that guide, numbers by value.
auto natural_order(const Variant& variant) {
  const std::vector<std::string_view> searches = search::search_names();
  std::vector<std::tuple<std::string, double, std::string>> settings;
  for (const auto& [name, text] : variant.settings) {
    double value = 0;
    const bool is_number = absl::SimpleAtod(text, &value) && std::isfinite(value);
    settings.emplace_back(name, is_number ? value : 0, text);
  }
  return std::tuple(variant.cost_function != "exact", variant.cost_function,
                    std::ranges::find(searches, variant.search) - searches.begin(), variant.search,
                    std::move(settings));
}

/// A number of bytes in the largest unit that divides it, as `--memory` takes it.
std::string in_units(const std::string& text) {
  std::uint64_t amount = 0;
  if (!absl::SimpleAtoi(text, &amount)) return text;
  std::string unit;
  for (const char* larger : {"KiB", "MiB", "GiB", "TiB"}) {
    if (amount % 1024 != 0) break;
    amount /= 1024;
    unit = larger;
  }
  return std::to_string(amount) + unit;
}

/// For each search, the settings in which its variants differ.
std::map<std::string, std::set<std::string>> swept_settings(const Groups& groups) {
  std::map<std::string, const Settings*> first;
  std::map<std::string, std::set<std::string>> swept;
  for (const auto& [variant, rows] : groups) {
    std::vector<std::pair<std::string, std::string>> differences;
    const Settings& model = *first.try_emplace(variant.search, &variant.settings).first->second;
    std::ranges::set_symmetric_difference(model, variant.settings, std::back_inserter(differences));
    for (const auto& [name, value] : differences) swept[variant.search].insert(name);
  }
  return swept;
}

std::vector<Series> series_of(const Groups& groups) {
  auto swept = swept_settings(groups);
  std::map<decltype(natural_order({})), Series> sorted;
  for (const auto& [variant, rows] : groups) {
    Settings telling = variant.settings;
    const std::set<std::string>& names = swept[variant.search];
    std::erase_if(telling, [&](const auto& setting) { return !names.contains(setting.first); });
    sorted[natural_order(variant)] = {"", spelled_out(telling), rows, figures_of(rows)};
  }
  std::vector<Series> all;
  all.reserve(sorted.size());
  for (auto& [order, series] : sorted) all.push_back(std::move(series));
  return all;
}

std::string joined(std::vector<std::string> words) {
  std::erase(words, "");
  return absl::StrJoin(words, " ");
}

/// All in one panel if they fit. Otherwise a panel for each cost, and if several searches are
/// compared, for each setting too.
std::vector<Panel> panels_of(std::vector<Series> all) {
  const auto varies = [&](std::string Variant::* part) {
    return std::ranges::any_of(all, [&](const Series& series) {
      return series.variant().*part != all[0].variant().*part;
    });
  };
  const bool many_searches = varies(&Variant::search);
  const bool many_costs = varies(&Variant::cost_function);
  const bool swept = std::ranges::any_of(all, [](auto& series) { return !series.setting.empty(); });
  const bool split_costs = many_costs && (swept || all.size() > most_series);
  const bool split_settings = many_searches && all.size() > most_series;

  std::vector<Panel> panels;
  std::map<std::string, std::size_t> open;
  for (Series& series : all) {
    const std::string cost = many_costs ? "cost=" + series.variant().cost_function : "";
    const std::string title =
        joined({split_costs ? cost : "", split_settings ? series.setting : ""});
    const std::string search = many_searches || !swept ? series.variant().search : "";
    std::string setting = split_settings ? "" : series.setting;
    if (!search.empty() && setting.starts_with(search + ".")) setting.erase(0, search.size() + 1);
    series.label = joined({search, setting, split_costs ? "" : cost});
    if (!open.contains(title) || panels[open[title]].series.size() == most_series) {
      open[title] = panels.size();
      panels.push_back({title});
    }
    panels[open[title]].series.push_back(std::move(series));
  }
  return panels;
}

std::vector<std::string> labels_of(const std::vector<Panel>& panels) {
  std::vector<std::string> labels;
  for (const Panel& panel : panels) {
    for (const Series& series : panel.series) {
      if (std::ranges::count(labels, series.label) == 0) labels.push_back(series.label);
      if (labels.size() > most_series) return {};
    }
  }
  return labels;
}

}  // namespace

std::vector<const Series*> Section::all_series() const {
  std::vector<const Series*> all;
  for (const Panel& panel : panels) {
    for (const Series& series : panel.series) all.push_back(&series);
  }
  return all;
}

std::vector<Section> sections_of(std::span<const Row> rows) {
  std::map<std::pair<std::string_view, std::string_view>, Groups> grouped;
  for (const Row& row : rows) {
    if (!row.failed()) grouped[{row.experiment, row.domain}][row.variant].push_back(&row);
  }
  std::vector<Section> sections;
  sections.reserve(grouped.size());
  for (const auto& [names, groups] : grouped) {
    std::vector<Panel> panels = panels_of(series_of(groups));
    std::vector<std::string> labels = labels_of(panels);
    sections.push_back({std::string(names.first), std::string(names.second), std::move(panels),
                        std::move(labels)});
  }
  return sections;
}

std::string spelled_out(const Settings& settings) {
  Settings shown = settings;
  if (const auto memory = shown.find("memory"); memory != shown.end()) {
    memory->second = in_units(memory->second);
  }
  return absl::StrJoin(shown, " ", absl::PairFormatter("="));
}

}  // namespace ostend::comparing
