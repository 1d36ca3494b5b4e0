// Sorts runs into what is compared with what.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compare/report/statistics.hpp"

namespace ostend::comparing {

/// The runs of one variant: a line in a chart.
struct Series {
  std::string label;    ///< What tells it from the others of its panel.
  std::string setting;  ///< The settings that tell it from others of its search, as "a=1 b=2".
  Rows rows;
  Figures figures;

  const Variant& variant() const { return rows.front()->variant; }
};

/// As many series as one chart can show.
struct Panel {
  std::string title;  ///< Empty if it is the only one.
  std::vector<Series> series;
};

/// The runs of one experiment on one domain.
struct Section {
  std::string experiment;
  std::string domain;
  std::vector<Panel> panels;

  /// Those of all its series, each once; or none, if they are more than one chart could show.
  std::vector<std::string> labels;

  std::string title() const { return experiment.empty() ? domain : experiment + ": " + domain; }
  std::vector<const Series*> all_series() const;
};

/// Leaves out the rows that are errors. The runs of a task must stand together.
std::vector<Section> sections_of(std::span<const Row> rows);

/// "name=value" for each, between spaces.
std::string spelled_out(const Settings& settings);

}  // namespace ostend::comparing
