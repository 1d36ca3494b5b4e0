// Merged runs, and the three forms in which they are shown.
#pragma once

#include <string>
#include <vector>

#include "compare/report/sections.hpp"
#include "compare/report/transfer.hpp"
#include "core/json.hpp"

namespace ostend::comparing {

/// It points into its own rows, so it stays where it is made.
struct Report {
  explicit Report(std::vector<Row> sorted_rows);
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  std::vector<Row> rows;
  std::vector<Section> sections;
  std::vector<Transfer> transfers;
  std::size_t planned = 0;
  std::vector<std::string> errors;

  /// What a reader must know to trust the figures, a sentence each.
  std::vector<std::string> caveats;
};

std::string summary_text(const Report& report);
Json summary_json(const Report& report);
Json to_json(const Figures& figures);
Json to_json(const Transfer& transfer);

void write_page(const Report& report, const std::string& path);

}  // namespace ostend::comparing
