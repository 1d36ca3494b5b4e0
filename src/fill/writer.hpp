#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/files.hpp"
#include "fill/columns.hpp"
#include "table/transcoder.hpp"

namespace ostend::filling {

/// Writes the table back. All but the filled cells are the very bytes that were read.
class TableWriter {
 public:
  TableWriter(const FillSettings& settings, const table::Layout& layout, const Columns& columns);

  /// Appends a record to `text`, with `value` in its target cell if there is one. Any thread may
  /// call this.
  void append(std::string& text, const table::Record& record, table::Cells cells,
              std::string_view value) const;

  void write(std::string_view text, bool last = false);
  void commit();

 private:
  const Columns& columns_;
  table::Dialect dialect_;
  std::string separator_;
  bool lines_;
  std::string path_;
  OutputFile file_;
  std::optional<table::Transcoder> encoder_;
};

}  // namespace ostend::filling
