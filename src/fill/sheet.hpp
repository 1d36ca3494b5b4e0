#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ostend/fill.hpp"
#include "table/rows.hpp"

namespace ostend::filling {

/// Thrown out of a pass by Ctrl-C.
struct Interrupted {};

/// One thread's part in a pass over the table.
class Visitor {
 public:
  virtual ~Visitor() = default;

  /// Runs beside the other threads' visits.
  virtual void visit(const table::Batch& batch) = 0;

  /// Follows each visit, one thread at a time and in the table's order. So whatever is gathered
  /// here does not depend on the number of threads.
  virtual void commit() = 0;

  /// After the thread's last batch, one thread at a time, in any order.
  virtual void finish() {}
};

/// A table, open for any number of passes.
class Sheet {
 public:
  /// `expected` are names that would mark the header. Without `rereads` there is one pass only.
  Sheet(const FillSettings& settings, const Options& options, std::span<const std::string> expected,
        bool rereads);

  const table::Layout& layout() const { return rows_->layout(); }
  const Header& header() const { return layout().header; }
  std::size_t width() const { return header().names.size(); }

  /// "file:line", or "row N" in a frame.
  std::string name_of(RowPlace place) const;

  /// Reads the whole table on every thread, with a visitor for each.
  void scan(std::string_view pass, const std::function<std::unique_ptr<Visitor>()>& make_visitor);

  /// The cells of one row, if the table has it. Takes a pass.
  std::optional<std::vector<std::string>> fetch(std::size_t row);

  /// From now on, passes run to their end.
  void ignore_interrupts() { interrupt_ = nullptr; }

 private:
  std::unique_ptr<table::Rows> rows_;
  const FillSettings& settings_;
  const std::atomic<bool>* interrupt_;
  unsigned threads_;
  bool fresh_ = true;
};

}  // namespace ostend::filling
