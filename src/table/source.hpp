#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ostend/table.hpp"
#include "table/batch.hpp"
#include "table/sink.hpp"

namespace ostend::table {

/// The rows of a table of any length, a batch at a time, in flat memory.
class Source {
 public:
  enum class Format : std::uint8_t { delimited, workbook, frame };

  virtual ~Source() = default;

  virtual Format format() const = 0;
  virtual const Header& header() const = 0;

  /// For one thread at a time. False when there are no more. The first batch has about 128 KiB of
  /// cells, or all if they are fewer, so that it can serve as a sample.
  virtual bool read(Batch& batch) = 0;

  /// Back to the first row.
  virtual void rewind() = 0;

  /// From 0 to 1; 0 while the length is unknown.
  virtual double share_read() const = 0;

  /// The columns whose formulas, in this line, depend on any of these columns.
  virtual std::vector<std::size_t> computed_from(std::span<const std::size_t> /*columns*/,
                                                 std::size_t /*line*/) const {
    return {};
  }

  /// A sink that writes this table again in its own format, changing only the cells that it fills.
  /// It is then given every batch of one pass.
  virtual std::unique_ptr<Sink> write_back(const std::string& path,
                                           std::vector<Target> targets) = 0;
};

/// What helps to open a table, beyond what the user says of it.
struct Hints {
  std::span<const std::string> expected;  ///< Names of columns that would mark the header.
  bool rereads = false;                   ///< Whether `rewind` will be called.
};

/// Tells the format from the first bytes. A workbook opens at its first sheet unless one is named.
std::unique_ptr<Source> open(const TableInput& input, const Hints& hints = {});

/// Those of a workbook that are not hidden; none for other tables, or for a pipe.
std::vector<std::string> sheets_of(const TableInput& input);

/// Writes back, or converts if the path's suffix names another format than the source's.
std::unique_ptr<Sink> sink_for(Source& source, const std::string& path,
                               std::vector<Target> targets);

}  // namespace ostend::table
