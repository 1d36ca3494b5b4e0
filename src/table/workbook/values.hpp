#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "table/workbook/book.hpp"
#include "table/workbook/sheet_reader.hpp"
#include "table/workbook/styles.hpp"

namespace ostend::table::workbook {

/// Says what cells show, from the styles and the strings that a workbook's sheets share.
class Values {
 public:
  explicit Values(const Book& book);

  const Styles& styles() const { return styles_; }

  struct Seen {
    std::string_view text;  ///< Of the cell's XML, of a shared string, or all of the buffer.
    bool is_rounded = false;
    bool hides_century = false;
  };

  /// With `in_full`, no number is rounded, and no year is cut short.
  Seen show(const Cell& cell, std::string& buffer, bool in_full = false) const;

 private:
  std::string_view text_of(const Cell& cell, std::string& buffer) const;
  Seen show_number(const Cell& cell, std::string& buffer, bool in_full) const;

  Styles styles_;
  Epoch epoch_;
  std::string strings_;
  std::vector<std::uint32_t> string_ends_{0};
};

/// Whether the text is a number of up to 15 digits that is written just as `spell` would write it.
bool is_plain_number(std::string_view text);

}  // namespace ostend::table::workbook
