// results.jsonl, which any number of processes may read and append to, and die doing so.
//
// A run is recorded once its line break is written. Writers take turns by a lock on the file. Each
// cuts off the unfinished line that a killed one may have left, reads what the others have added,
// and appends its own run only if it is not among them. Whole lines never change, so they can be
// read without the lock.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "compare/run_index.hpp"
#include "core/files.hpp"

namespace ostend::comparing {

inline constexpr std::string_view results_name = "results.jsonl";

/// Sees a row, its line, and where that stands.
using RowVisitor = std::function<void(Row&&, std::string_view, const Place&)>;

/// Visits the recorded runs of a results file, in order.
void read_rows(const std::string& path, const RowVisitor& visit);

/// How far a file has been read.
struct Bookmark {
  long long bytes = 0;
  std::size_t lines = 0;
};

/// For one thread at a time.
class ResultsFile {
 public:
  /// Makes the folder and the file if they are missing, and admits the rows so far to the index.
  ResultsFile(const std::string& folder, RunIndex run_index);

  bool has(const Row& row) const { return run_index_.has(row); }

  /// Records the row unless its run is there already. A failed write leaves no part of it behind.
  void record(const Row& row, std::string_view line);

  /// Waits until the rows so far would outlast a power cut. Safe on any thread.
  void sync() const;

 private:
  void catch_up(long long end);

  File file_;
  RunIndex run_index_;
  Bookmark read_;
};

}  // namespace ostend::comparing
