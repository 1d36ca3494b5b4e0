// Comparisons: running many searches on many tasks, and reporting on the runs.
// docs/compare.md describes the tasks, the results file and the statistics.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/examples.hpp"

namespace ostend {

/// One of `count` equal parts of a sweep.
struct Shard {
  std::size_t index = 1;  ///< From 1.
  std::size_t count = 1;

  /// Reads "K/N". Throws an Error.
  static Shard parse(std::string_view text);
};

/// Every combination of task, search, cost, seed and swept setting.
struct Sweep {
  /// Files, folders, and generators such as "robot:4,8,16". Empty for a study.
  std::vector<std::string> tasks;

  /// One of `study_names()`. Searches and costs then narrow it; seeds and settings replace its own.
  std::string study;

  /// Each applies to the tasks that have it. If empty: every search, and the default cost.
  std::vector<std::string> searches;
  std::vector<std::string> costs;

  std::optional<std::size_t> seeds;  ///< How many; one unless a study says otherwise.
  std::uint64_t first_seed = 0;

  /// Options by name, each with the values to sweep; `time`, `evaluations` and `memory` among them.
  std::map<std::string, std::vector<std::string>> settings;

  ExampleSettings reading;

  /// Of a table with no test file: how many rows to learn from. The others test. 3 if empty.
  std::vector<std::size_t> examples;

  /// The model of the sketches, or a folder of models. If empty, it stands beside their data.
  std::string model;

  std::string folder;  ///< Gets results.jsonl. Any number of processes may share it.
  Shard shard;
  std::optional<std::size_t> threads;  ///< Runs at once, each on one thread; one a core if not set.
};

/// How far a shard has come.
struct SweepProgress {
  std::size_t total = 0;
  std::size_t done = 0;     ///< Runs that are in the results file.
  std::size_t resumed = 0;  ///< Those of them that were there at the start.
  double seconds = 0;
  std::optional<double> seconds_left;  ///< Known once a run has ended.
  bool interrupted = false;

  bool complete() const { return !interrupted && done == total; }
};

std::vector<std::string_view> study_names();

/// Does the runs of the shard that the folder lacks, and records each as it ends, once, whatever
/// other processes do or suffer meanwhile. A bad task is recorded, and is no Error; a bad sweep, a
/// failed write and a folder with results of other settings or another build are.
///
/// `on_progress` is called about ten times a second, on this thread; if it throws, the sweep stops.
/// When `interrupt` becomes true the runs under way are dropped, and the result is not complete.
SweepProgress compare(const Sweep& sweep,
                      const std::function<void(const SweepProgress&)>& on_progress = {},
                      const std::atomic<bool>* interrupt = nullptr);

/// The runs of one comparison, each once. Immutable, and cheap to copy.
class Results {
 public:
  /// Merges folders, or results files, of this release or an earlier one. Throws an Error if they
  /// differ in settings or build.
  static Results read(const std::vector<std::string>& folders);

  std::size_t runs() const;

  /// The size of the largest sweep that added to them. More than `runs()` if some are missing.
  std::size_t planned() const;

  /// Why tasks could not be run: each message once.
  std::vector<std::string> errors() const;

  /// The rows as they were recorded, a line of JSON each, in an order that no shard affects.
  std::string json_lines() const;

  /// Tables for a terminal.
  std::string summary() const;

  /// The same figures as a JSON list, with an object for each search, cost and swept setting.
  std::string summary_json() const;

  /// Writes the report: one HTML file that needs no network.
  void write_report(const std::string& path) const;

 private:
  struct State;
  explicit Results(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace ostend
