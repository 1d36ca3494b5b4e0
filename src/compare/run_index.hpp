#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <optional>
#include <string>

#include "compare/row.hpp"

namespace ostend::comparing {

/// Which runs a result holds, and which it may hold: those of one build and one set of settings,
/// on one version of each task. More tasks, searches, costs and seeds may join at any time.
class RunIndex {
 public:
  /// Takes the build and the settings of the row as those of the result. `origin` names it.
  void expect(const Row& row, std::string origin);

  /// Takes the digest as the one version of the task.
  void expect_task(const std::string& task, const std::string& digest);

  /// False if the run is there already. Throws an Error if it does not belong.
  bool admit(const Row& row, const Place& place);

  bool has(const Row& row) const { return keys_.contains(row.key()); }

  /// Whether this is the error of a task that has been mended since.
  bool outdated(const Row& row) const;

 private:
  void check_likeness(const Row& row, const Place& place) const;
  void check_task(const Row& row, const Place& place);

  std::optional<Row> model_;
  std::string origin_;
  absl::flat_hash_map<std::string, std::string> digests_;
  absl::flat_hash_map<std::string, std::string> expected_names_;  ///< By file name and digest.
  absl::flat_hash_set<std::uint64_t> keys_;
};

}  // namespace ostend::comparing
