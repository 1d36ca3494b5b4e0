#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "table/workbook/book.hpp"
#include "table/workbook/number_format.hpp"

namespace ostend::table::workbook {

/// The number format of each style of cell.
class Styles {
 public:
  explicit Styles(const Book& book);

  std::uint32_t size() const { return format_of_.size(); }

  /// The first in place of one that is not there, whose number an added style may get.
  std::uint32_t known(std::uint32_t style) const { return style < size() ? style : 0; }

  const NumberFormat& format(std::uint32_t style) const {
    return formats_[style < size() ? format_of_[style] : 0];
  }

 private:
  std::vector<NumberFormat> formats_;
  std::vector<std::uint32_t> format_of_;
};

/// Copies of styles that show a fixed number of decimals, to go after those that there are.
class AddedStyles {
 public:
  explicit AddedStyles(const Styles& styles) : first_(styles.size()) {}

  std::uint32_t with_decimals(std::uint32_t style, std::uint32_t decimals);
  void write(const Book& book, Archive& archive) const;

 private:
  std::uint32_t first_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> added_;
};

}  // namespace ostend::table::workbook
