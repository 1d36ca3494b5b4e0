// The data of the report's page. All figures are worked out here; the page's scripts only draw.
#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compare/embedded.hpp"
#include "compare/json_values.hpp"
#include "compare/report/curves.hpp"
#include "compare/report/report.hpp"
#include "core/files.hpp"

namespace ostend::comparing {
namespace {

/// Long programs are abridged and pictures left out as far as it takes to keep each kind within
/// this, since a browser has to read the whole page before it shows the table.
constexpr std::size_t text_budget = 12 << 20;

constexpr std::size_t most_heat_maps = 64;
constexpr std::size_t most_heat_map_rows = 24;

Json curve(const std::vector<double>& values) {
  Json list = Json::array();
  for (const double value : values) list.push_back(rounded(value));
  return list;
}

/// A run that a limit stopped early may not know the size of its task, but another run will.
Json by_size(const Series& series, const absl::flat_hash_map<std::string, std::size_t>& sizes) {
  std::map<std::size_t, Rows> grouped;
  for (const Row* row : series.rows) {
    if (const auto size = sizes.find(row->task); size != sizes.end()) {
      grouped[size->second].push_back(row);
    }
  }
  Json points = Json::array();
  for (const auto& [size, rows] : grouped) {
    points.push_back(to_json(figures_of(rows)));
    points.back()["size"] = size;
  }
  return points;
}

Json heat_maps(const Section& section) {
  Json maps = Json::array();
  for (const Series* series : section.all_series()) {
    std::map<std::pair<std::size_t, std::string>, Rows> by_task;
    for (const Row* row : series->rows) {
      if (!row->marginals.empty()) by_task[{row->marginals.size(), row->task}].push_back(row);
    }
    for (const auto& [key, rows] : by_task) {
      if (maps.size() == most_heat_maps) return maps;
      Json lines = Json::array();
      for (const Row* row : std::span(rows).first(std::min(rows.size(), most_heat_map_rows))) {
        lines.push_back({{"seed", row->seed}, {"chances", row->marginals}});
      }
      maps.push_back({{"title", key.second + ", " + series->label}, {"rows", std::move(lines)}});
    }
  }
  return maps;
}

Json section_data(const Section& section) {
  const Timeline timeline(section);
  absl::flat_hash_map<std::string, std::size_t> sizes;
  for (const Series* series : section.all_series()) {
    for (const Row* row : series->rows) {
      if (row->size) sizes.try_emplace(row->task, *row->size);
    }
  }
  Json panels = Json::array();
  for (const Panel& panel : section.panels) {
    Json all = Json::array();
    for (const Series& series : panel.series) {
      Settings settings = series.variant().settings;
      if (const auto& cost = series.variant().cost_function; !cost.empty()) settings["cost"] = cost;
      all.push_back({{"label", series.label},
                     {"settings", spelled_out(settings)},
                     {"figures", to_json(series.figures)},
                     {"by_size", by_size(series, sizes)},
                     {"solved_by", curve(timeline.solved(series.rows))},
                     {"cost_by", curve(timeline.cost(series.rows))}});
    }
    panels.push_back({{"title", panel.title}, {"series", std::move(all)}});
  }
  return {{"title", section.title()},    {"domain", section.domain},
          {"labels", section.labels},    {"seconds", timeline.seconds()},
          {"panels", std::move(panels)}, {"heat_maps", heat_maps(section)}};
}

/// A column of texts: each distinct one once, and for each row its place among them.
class TextColumn {
 public:
  void add(const std::string& text) {
    const auto [place, is_new] = places_.try_emplace(text, texts_.size());
    if (is_new) texts_.push_back(text);
    rows_.push_back(place->second);
  }

  /// Texts past the budget are abridged, or dropped if a part of one is of no use.
  Json to_json(bool whole_or_nothing) const {
    const std::size_t longest = longest_that_fits();
    Json texts = Json::array();
    for (const std::string& text : texts_) {
      texts.push_back(whole_or_nothing && text.size() > longest ? "" : abridged(text, longest));
    }
    return {{"texts", std::move(texts)}, {"rows", rows_}};
  }

 private:
  std::size_t longest_that_fits() const {
    std::vector<std::size_t> lengths(texts_.size());
    std::ranges::transform(texts_, lengths.begin(), &std::string::size);
    std::ranges::sort(lengths);
    std::size_t room = text_budget;
    for (std::size_t i = 0; i < lengths.size(); room -= lengths[i++]) {
      if (const std::size_t share = room / (lengths.size() - i); lengths[i] > share) return share;
    }
    return text_budget;
  }

  absl::flat_hash_map<std::string, std::uint32_t> places_;
  std::vector<std::string> texts_;
  std::vector<std::uint32_t> rows_;
};

Json run_columns(const std::vector<Row>& rows) {
  Json columns = Json::object();
  columns.get_ref<Json::object_t&>().reserve(32);
  const auto texts = [&](const char* name, const auto& text_of, bool whole_or_nothing = false) {
    TextColumn column;
    for (const Row& row : rows) column.add(std::invoke(text_of, row));
    columns[name] = column.to_json(whole_or_nothing);
  };
  const auto numbers = [&](const char* name, const auto& number_of) {
    Json& column = columns[name] = Json::array();
    for (const Row& row : rows) {
      column.push_back(or_null(std::optional<double>(std::invoke(number_of, row))));
    }
  };
  texts("experiment", &Row::experiment);
  texts("task", &Row::task);
  texts("search", [](const Row& row) { return row.variant.search; });
  texts("cost_function", [](const Row& row) { return row.variant.cost_function; });
  texts("settings", [](const Row& row) { return spelled_out(row.variant.settings); });
  texts("status", &Row::status);
  texts("stop", &Row::stop);
  texts("program", [](const Row& row) { return row.program.value_or(row.error); });
  texts("example", [](const Row& row) {
    if (!row.example) return std::string();
    const auto& [input, output, right] = *row.example;
    return fmt::format("{} → {} {}", input, output, right ? "✓" : "✗");
  });
  texts("start", [](const Row& row) { return row.pictures.start; }, true);
  texts("goal", [](const Row& row) { return row.pictures.goal; }, true);
  texts("end", [](const Row& row) { return row.pictures.end; }, true);
  numbers("size", &Row::size);
  numbers("seed", &Row::seed);
  numbers("accuracy", &Row::accuracy);
  numbers("cost", &Row::cost);
  numbers("program_size", &Row::program_size);
  numbers("evaluations", &Row::evaluations);
  numbers("cpu_seconds", &Row::cpu_seconds);
  return columns;
}

std::string page_data(const Report& report) {
  Json data = {{"count", report.rows.size()},
               {"study", report.rows.empty() ? "" : report.rows[0].study},
               {"build", report.rows.empty() ? "" : report.rows[0].build},
               {"caveats", report.caveats},
               {"errors", report.errors},
               {"transfers", Json::array()},
               {"sections", nullptr},
               {"runs", nullptr}};
  for (const Transfer& transfer : report.transfers) data["transfers"].push_back(to_json(transfer));
  data["sections"] = Json::array();
  for (const Section& section : report.sections) data["sections"].push_back(section_data(section));
  data["runs"] = run_columns(report.rows);
  // With no '<' in it, no text can close the element that holds it.
  return absl::StrReplaceAll(compact(data), {{"<", "\\u003c"}});
}

}  // namespace

void write_page(const Report& report, const std::string& path) {
  constexpr std::string_view slot = "@DATA@";
  const std::size_t at = embedded::page.find(slot);
  OutputFile file(path);
  file.write(embedded::page.substr(0, at));
  file.write(page_data(report));
  file.write(embedded::page.substr(at + slot.size()));
  file.commit();
}

}  // namespace ostend::comparing
