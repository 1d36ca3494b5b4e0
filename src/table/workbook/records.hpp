// From a sheet's rows, which leave out empty cells, to records as wide as the header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "table/batch.hpp"
#include "table/workbook/open_sheet.hpp"
#include "table/workbook/usage.hpp"

namespace ostend::table::workbook {

/// What a batch of a sheet has attached.
struct SheetBatch final : Attachment {
  std::string in_full(const Record& record, std::size_t column) const override;

  /// A copy that lasts as long as the batch.
  std::string_view keep(std::string_view text);

  const OpenSheet* sheet = nullptr;
  Stretch stretch;
  std::pmr::monotonic_buffer_resource kept;
};

/// What the first pass over a sheet finds out for writing it.
struct Findings {
  Usage usage;
  bool has_formulas = false;
  std::uint32_t last_row = 0;  ///< That has been seen.
  bool is_complete = false;
};

/// One pass. Its batches hold all of the sheet's XML, so some may have no records.
class RecordReader {
 public:
  /// `missing` stands for an empty cell, and so is no example.
  RecordReader(const OpenSheet& sheet, std::string_view missing, Findings& findings);

  bool read(Batch& batch);
  double share_read() const;

 private:
  /// A range that reaches into a column from above or from the left.
  struct Cover {
    Interval rows;
    bool is_merged = false;  ///< Or else it is that of a formula for an array.
    std::string text;
    std::string_view kept;  ///< The text, in the current batch.
  };

  struct Column {
    Cover cover;
    bool is_calculated = false;  ///< Whether some formula has a value that is no placeholder.
  };

  void add_row(const Row& row, Batch& batch, SheetBatch& attached);
  void add_record(const Row& row, std::uint32_t first_cell, Batch& batch);
  void cover(const Range& range, bool is_merged, const Row& row, std::uint32_t own_column);
  void look_for_values(const Stretch& stretch);

  const OpenSheet& sheet_;
  std::string_view missing_;
  Findings& findings_;
  Interval span_;
  SheetReader reader_;
  std::vector<Column> columns_;
  std::string buffer_;
  std::size_t next_merged_ = 0;
  std::uint32_t covered_to_ = 0;
  std::uint32_t last_line_;
  std::size_t rows_ = 0;
  const TablePart* table_ = nullptr;  ///< That has just the header's names.
  bool is_past_table_ = false;
};

}  // namespace ostend::table::workbook
