#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fill/earlier_rows.hpp"
#include "ostend/session.hpp"
#include "table/source.hpp"

namespace ostend::filling {

/// One thread's part in a pass over the table.
class Visitor {
 public:
  virtual ~Visitor() = default;

  /// Runs beside the other threads' visits.
  virtual void visit(const table::Batch& batch) = 0;

  /// Follows each visit, one thread at a time and in the table's order. So whatever is gathered
  /// here does not depend on the number of threads.
  virtual void commit() {}

  /// After the thread's last batch, one thread at a time, in any order.
  virtual void finish() {}
};

using MakeVisitor = std::function<std::unique_ptr<Visitor>()>;

/// Lets several share one pass.
MakeVisitor together(std::vector<MakeVisitor> parts);

/// Makes passes over a table, in which the rows that hold no data are marked.
class Scanner {
 public:
  Scanner(const TableInput& input, const table::Hints& hints, const Options& options,
          OnPass on_pass);

  table::Source& source() { return *source_; }
  const Header& header() const { return source_->header(); }
  std::size_t width() const { return header().names.size(); }
  bool reads_lines() const { return lines_; }

  /// The first rows.
  const table::Batch& sample() const { return sample_; }

  /// From now on rows have these cells too, which come from earlier rows. Returns their places.
  std::vector<std::size_t> derive(std::span<const Derivation> derivations);

  /// How many such cells there are. `keep_derived` drops the later ones.
  std::size_t derived() const { return earlier_.size(); }
  void keep_derived(std::size_t count);

  /// "file:line", or "row N" in a frame.
  std::string name_of(RowPlace place) const;

  /// Reads the table on every thread, with a visitor for each. It may end after `last_row`.
  void scan(std::string_view pass, const MakeVisitor& make_visitor,
            std::size_t last_row = SIZE_MAX);

  /// Whether the last pass did.
  bool read_to_end() const { return read_to_end_; }

  /// The cells of one row, if the table has it.
  std::optional<std::vector<std::string>> fetch(std::size_t row);

  void ignore_interrupts() { interrupt_ = nullptr; }

 private:
  class Pass;

  void derive_sample();

  std::unique_ptr<table::Source> source_;
  bool lines_;
  EarlierRows earlier_{width()};
  OnPass on_pass_;
  const std::atomic<bool>* interrupt_;
  unsigned threads_;
  table::Batch sample_;
  bool read_to_end_ = false;
  bool fresh_ = true;  ///< The source stands right after the sample.
};

}  // namespace ostend::filling
