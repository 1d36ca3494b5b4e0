// What else changes in a workbook when its table gets more columns.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/workbook/open_sheet.hpp"
#include "table/workbook/usage.hpp"

namespace ostend::table::workbook {

class Widening {
 public:
  Widening(const OpenSheet& sheet, Usage usage);

  /// Gives the first column to the right of the table that has nothing from the header down.
  std::uint32_t append(const std::string& name);

  /// For what the sheet's XML has before and after its rows.
  void patch_head(Patch& patch, std::string_view head) const;
  void patch_tail(Patch& patch, std::string_view tail) const;

  /// For the defined name that repeats the range of the sheet's filter.
  void patch_name(Patch& patch, const Tag& tag, Tags& tags) const;

  void write_tables(Archive& archive) const;

 private:
  struct Added {
    std::uint32_t column;
    std::string name;
  };

  /// With the new columns that adjoin it, if it starts at the header and there are any.
  std::optional<Range> widened(std::optional<Range> range) const;

  const OpenSheet& sheet_;
  Usage usage_;
  std::vector<Added> added_;
};

}  // namespace ostend::table::workbook
