// Which cells a formula reads, as far as its text tells. In doubt it is taken to read more.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "table/workbook/book.hpp"
#include "table/workbook/range.hpp"

namespace ostend::table::workbook {

inline constexpr std::uint32_t any_sheet = UINT32_MAX;

struct Reference {
  std::uint32_t sheet = any_sheet;
  Corner from;
  Corner to;

  /// What it covers in a copy of the formula that stands so many columns and rows further on.
  Range range(std::int64_t columns = 0, std::int64_t rows = 0) const;
};

class References {
 public:
  explicit References(const Book& book);

  /// Appends those of a formula of the sheet.
  void find(std::string_view formula, std::uint32_t sheet, std::vector<Reference>& found) const;

 private:
  class Scanner;

  absl::flat_hash_map<std::string, std::uint32_t> sheets_;
  absl::flat_hash_map<std::string, std::pair<std::uint32_t, TablePart>> tables_;

  /// Several sheets may each define the same name.
  absl::flat_hash_map<std::string, std::vector<std::string_view>> names_;
};

}  // namespace ostend::table::workbook
