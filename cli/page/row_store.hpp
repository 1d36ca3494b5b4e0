#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "core/files.hpp"
#include "fill/scanner.hpp"

namespace ostend::page {

struct StoredRow {
  std::size_t row = 0;
  table::Role role = table::Role::data;
  std::vector<std::string> cells;

  /// Shows whether a row is still the one that something was typed into.
  std::uint32_t check = 0;
};

/// Any row of a table of any format at once. A thread copies the rows to a private file, and the
/// first can be read while it does. For any threads.
class RowStore {
 public:
  /// `on_progress` is called now and then, and at the end.
  RowStore(const TableInput& input, std::function<void()> on_progress);
  ~RowStore() { closing_ = true; }

  const Header& header() const { return scanner_.header(); }

  struct Progress {
    std::size_t rows = 0;
    bool done = false;
    std::string error;
  };
  Progress progress() const;

  /// Nothing if it is not there, or not yet.
  std::optional<StoredRow> at(std::size_t row) const;

  /// Once all rows are read, the one that has each of these checks; 0 for none, or for several.
  std::map<std::uint32_t, std::size_t> find(const std::set<std::uint32_t>& checks) const;

 private:
  class Copier;

  struct Block {
    std::size_t first_row;
    std::size_t offset;
    std::size_t size;
  };

  void copy();

  /// The caller holds the mutex.
  std::string_view load(std::size_t block) const;

  std::function<void()> on_progress_;
  std::atomic<bool> closing_ = false;
  filling::Scanner scanner_;
  File file_ = File::temporary();

  mutable std::mutex mutex_;
  mutable std::condition_variable finished_;
  std::vector<Block> blocks_;
  Progress progress_;
  mutable std::size_t cached_ = SIZE_MAX;  ///< The block that `bytes_` holds.
  mutable std::string bytes_;

  std::jthread copier_;
};

}  // namespace ostend::page
