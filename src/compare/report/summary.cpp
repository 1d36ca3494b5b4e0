// The report's figures, as tables for a terminal and as JSON.
#include <fmt/core.h>

#include <algorithm>

#include "compare/json_values.hpp"
#include "compare/report/report.hpp"
#include "core/messages.hpp"

namespace ostend::comparing {
namespace {

using Line = std::vector<std::string>;

/// Past this many series, a section of several panels gets a line a panel.
constexpr std::size_t most_series_in_full = 60;

/// The first column is ranged left, and the others right.
std::string aligned(std::vector<Line> lines) {
  std::vector<std::size_t> widths;
  for (Line& line : lines) {
    widths.resize(std::max(widths.size(), line.size()));
    for (std::size_t i = 0; i < line.size(); ++i) {
      line[i] = printable(line[i]);
      widths[i] = std::max(widths[i], line[i].size());
    }
  }
  std::string text;
  for (const Line& line : lines) {
    text += fmt::format("{:<{}}", line[0], widths[0]);
    for (std::size_t i = 1; i < line.size(); ++i)
      text += fmt::format("  {:>{}}", line[i], widths[i]);
    text += '\n';
  }
  return text;
}

std::string percent(std::optional<double> share) {
  return share ? fmt::format("{:.0f}%", 100 * *share) : "-";
}

std::string with_interval(const std::optional<Estimate>& share) {
  if (!share) return "-";
  return fmt::format("{:.1f}% {:>9}", 100 * share->mean,
                     fmt::format("({:.0f}-{:.0f})", 100 * share->low, 100 * share->high));
}

std::string duration(double seconds) {
  return seconds < 1 ? fmt::format("{:.2f} ms", 1e3 * seconds) : fmt::format("{:.2f} s", seconds);
}

std::string full_table(const Section& section) {
  std::vector<Line> lines{{section.title(), "runs", "solved", "test accuracy", "CPU time", "size"}};
  for (const Panel& panel : section.panels) {
    for (const auto& [label, setting, rows, figures] : panel.series) {
      lines.push_back({fmt::format("  {}{}{}", label, panel.title.empty() ? "" : " ", panel.title),
                       std::to_string(figures.runs), with_interval(figures.solved),
                       with_interval(figures.accuracy), duration(figures.cpu_seconds.mean),
                       figures.program_size ? fmt::format("{:.1f}", *figures.program_size) : "-"});
    }
  }
  return aligned(std::move(lines));
}

/// "astar.weight=0.1" is just "0.1" beside other values of that option.
Line shortened(Line labels) {
  const std::string prefix = labels[0].substr(0, labels[0].find('=') + 1);
  if (std::ranges::all_of(labels, [&](auto& label) { return label.starts_with(prefix); })) {
    for (std::string& label : labels) label.erase(0, prefix.size());
  }
  return labels;
}

std::string brief_table(const Section& section) {
  const bool tested = section.panels[0].series[0].figures.accuracy.has_value();
  std::vector<Line> lines{shortened(section.labels)};
  lines[0].insert(lines[0].begin(), tested ? "  solved / test accuracy" : "  solved");
  for (const Panel& panel : section.panels) {
    Line& line = lines.emplace_back(Line{"  " + panel.title});
    for (const std::string& label : section.labels) {
      const auto series = std::ranges::find(panel.series, label, &Series::label);
      if (series == panel.series.end()) {
        line.emplace_back("-");
        continue;
      }
      const Figures& figures = series->figures;
      line.push_back(percent(figures.solved.mean));
      if (figures.accuracy) line.back() += fmt::format(" /{:>4}", percent(figures.accuracy->mean));
    }
  }
  return printable(section.title()) + "\n" + aligned(std::move(lines));
}

std::string transfer_table(const Transfer& transfer) {
  Line domains{"  tuned for", ""};
  Line costs{"", ""};
  std::vector<Line> lines(2);
  for (const auto& [problem, setting, solved] : transfer.tunings) {
    const std::size_t space = std::min(problem.find(' '), problem.size());
    domains.push_back(problem.substr(0, space));
    costs.push_back(problem.substr(space));
    Line& line = lines.emplace_back(Line{"  " + problem, setting});
    std::ranges::transform(solved, std::back_inserter(line), percent);
  }
  lines[0] = std::move(domains);
  lines[1] = std::move(costs);
  return printable(transfer.title) + ", solved on held-out tasks\n" + aligned(std::move(lines));
}

Json interval(const std::optional<Estimate>& estimate) {
  if (!estimate) return {};
  return {{"mean", rounded(estimate->mean)},
          {"low", rounded(estimate->low)},
          {"high", rounded(estimate->high)}};
}

}  // namespace

std::string summary_text(const Report& report) {
  std::size_t series = 0;
  for (const Section& section : report.sections) series += section.all_series().size();
  std::string text;
  const auto add = [&](const std::string& table) { text += (text.empty() ? "" : "\n") + table; };
  for (const Section& section : report.sections) {
    const bool brief =
        series > most_series_in_full && section.panels.size() > 1 && !section.labels.empty();
    add(brief ? brief_table(section) : full_table(section));
  }
  for (const Transfer& transfer : report.transfers) add(transfer_table(transfer));
  std::string caveats;
  for (const std::string& caveat : report.caveats) caveats += caveat + "\n";
  if (!caveats.empty()) add(caveats);
  return text;
}

Json to_json(const Figures& figures) {
  return {{"runs", figures.runs},
          {"tasks", figures.tasks},
          {"solved", interval(figures.solved)},
          {"test_accuracy", interval(figures.accuracy)},
          {"cpu_seconds", interval(figures.cpu_seconds)},
          {"evaluations", rounded(figures.evaluations)},
          {"program_size", or_null(figures.program_size)}};
}

Json to_json(const Transfer& transfer) {
  Json tunings = Json::array();
  for (const auto& [problem, setting, solved] : transfer.tunings) {
    Json shares = Json::array();
    for (const auto& share : solved) shares.push_back(or_null(share));
    tunings.push_back({{"problem", problem}, {"setting", setting}, {"solved", std::move(shares)}});
  }
  return {{"title", transfer.title}, {"tunings", std::move(tunings)}};
}

Json summary_json(const Report& report) {
  Json list = Json::array();
  for (const Section& section : report.sections) {
    for (const Series* series : section.all_series()) {
      const auto& [search, cost, settings] = series->variant();
      list.push_back({{"experiment", or_null(section.experiment)},
                      {"domain", section.domain},
                      {"search", search},
                      {"cost_function", or_null(cost)},
                      {"settings", to_json(settings)}});
      list.back().update(to_json(series->figures));
    }
  }
  return list;
}

}  // namespace ostend::comparing
