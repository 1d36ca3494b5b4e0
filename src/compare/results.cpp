// Merges results files.
#include <algorithm>
#include <deque>
#include <filesystem>
#include <tuple>

#include "compare/json_values.hpp"
#include "compare/limits.hpp"
#include "compare/report/report.hpp"
#include "compare/results_file.hpp"
#include "core/messages.hpp"
#include "ostend/compare.hpp"

namespace ostend {

using comparing::Row;

struct Results::State {
  State(std::vector<Row> rows, std::vector<std::string> their_lines, std::vector<std::string> paths)
      : report(std::move(rows)), lines(std::move(their_lines)), files(std::move(paths)) {}

  comparing::Report report;
  std::vector<std::string> lines;
  std::vector<std::string> files;
};

Results Results::read(const std::vector<std::string>& folders) {
  if (folders.empty()) throw Error("name a folder of results");
  struct Entry {
    Row row;
    std::string line;
  };
  std::deque<Entry> entries;
  std::vector<std::string> files;
  comparing::RunIndex run_index;
  for (const std::filesystem::path path : folders) {
    std::error_code missing;
    files.push_back(is_directory(path, missing) ? path / comparing::results_name : path);
    comparing::read_rows(files.back(), [&](Row&& row, std::string_view line, const Place& place) {
      if (!run_index.admit(row, place)) return;
      if (entries.size() == comparing::limit::runs) {
        throw Error(place, past_limit("the report", entries.size(), "run"));
      }
      entries.push_back({std::move(row), std::string(line)});
    });
  }

  std::vector<Entry*> order;
  for (Entry& entry : entries) {
    if (!run_index.outdated(entry.row)) order.push_back(&entry);
  }
  std::ranges::sort(order, {}, [](const Entry* entry) {
    const Row& row = entry->row;
    return std::tie(row.experiment, row.task, row.variant, row.seed, row.digest);
  });
  std::vector<Row> rows;
  std::vector<std::string> lines;
  rows.reserve(order.size());
  for (Entry* entry : order) {
    rows.push_back(std::move(entry->row));
    lines.push_back(std::move(entry->line));
  }
  return Results(
      std::make_shared<const State>(std::move(rows), std::move(lines), std::move(files)));
}

std::size_t Results::runs() const { return state_->report.rows.size(); }
std::size_t Results::planned() const { return state_->report.planned; }

std::vector<std::string> Results::errors() const { return state_->report.errors; }

std::string Results::json_lines() const {
  std::string text;
  for (const std::string& line : state_->lines) text.append(line).push_back('\n');
  return text;
}

std::string Results::summary() const { return comparing::summary_text(state_->report); }

std::string Results::summary_json() const {
  return compact(comparing::summary_json(state_->report));
}

void Results::write_report(const std::string& path) const {
  for (const std::string& file : state_->files) require_other_file(path, "the report", file);
  comparing::write_page(state_->report, path);
}

}  // namespace ostend
