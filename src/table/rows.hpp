#pragma once

#include <algorithm>
#include <cstddef>

#include "ostend/table.hpp"
#include "table/layout.hpp"
#include "table/records.hpp"

namespace ostend::table {

/// The rows of a table, a batch at a time.
class Rows {
 public:
  virtual ~Rows() = default;

  virtual const Layout& layout() const = 0;

  /// False when there are no more.
  virtual bool read(Batch& batch) = 0;

  /// Back to the first row.
  virtual void rewind() = 0;

  /// From 0 to 1; 0 while the length is unknown.
  virtual double share_read() const = 0;
};

/// The rows of a frame. Its records have cells, but no text and no line.
class FrameRows final : public Rows {
 public:
  explicit FrameRows(const Frame& frame)
      : frame_(frame), layout_{.header = {"", 0, frame.names()}} {}

  const Layout& layout() const override { return layout_; }

  bool read(Batch& batch) override {
    constexpr std::size_t batch_rows = 4096;
    const std::size_t width = layout_.header.names.size();
    batch.records.clear();
    batch.all_cells.clear();
    for (const std::size_t end = std::min(next_ + batch_rows, frame_.rows()); next_ < end;
         ++next_) {
      batch.records.push_back({{}, {}, 0, next_ + 1, batch.all_cells.size(), width});
      for (std::size_t column = 0; column < width; ++column) {
        batch.all_cells.push_back(frame_.cell(next_, column));
      }
    }
    return !batch.records.empty();
  }

  void rewind() override { next_ = 0; }

  double share_read() const override {
    return static_cast<double>(next_) /
           static_cast<double>(std::max<std::size_t>(frame_.rows(), 1));
  }

 private:
  const Frame& frame_;
  Layout layout_;
  std::size_t next_ = 0;
};

}  // namespace ostend::table
