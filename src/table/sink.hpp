#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"
#include "table/batch.hpp"

namespace ostend::table {

/// A column that is filled. A sink gets its targets from left to right.
struct Target {
  std::size_t column = 0;  ///< From the header's width on, it is appended.
  std::string name;
};

/// What goes into one column of a batch: a text for each record, empty to leave its cell alone.
class Results {
 public:
  void add(std::string_view value) {
    bytes_.append(value);
    ends_.push_back(static_cast<std::uint32_t>(bytes_.size()));
  }

  std::string_view operator[](std::size_t record) const {
    return {bytes_.data() + ends_[record], ends_[record + 1] - ends_[record]};
  }

  /// All of them, end to end.
  std::string_view text() const { return bytes_.view(); }

  void clear() {
    bytes_.clear();
    ends_.resize(1);
  }

 private:
  Bytes bytes_;
  std::vector<std::uint32_t> ends_{0};
};

/// Writes a table with its filled cells, whole or not at all.
class Sink {
 public:
  virtual ~Sink() = default;

  /// Appends what `write` is to get for the batch, given the results for each target. Threads call
  /// this side by side, and beside the source's `read`.
  virtual void render(const Batch& batch, std::span<const Results> results, Bytes& out) const = 0;

  /// Takes what was rendered, in the table's order.
  virtual void write(std::string_view rendered) = 0;

  /// Nothing shows at the path before this.
  virtual void commit() = 0;
};

/// Writes a new table, in which every cell is text. Its first row is the header.
class RowWriter {
 public:
  virtual ~RowWriter() = default;

  /// As those of a `Sink`.
  virtual void render(Cells cells, Bytes& out) const = 0;
  virtual void write(std::string_view rendered) = 0;
  virtual void commit() = 0;
};

/// Whether the suffix is that of a workbook.
bool names_workbook(std::string_view path);

/// A workbook if the path names one, else CSV.
std::unique_ptr<RowWriter> create(const std::string& path);

}  // namespace ostend::table
