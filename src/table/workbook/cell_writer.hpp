#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"
#include "table/workbook/styles.hpp"
#include "table/workbook/usage.hpp"

namespace ostend::table::workbook {

inline constexpr std::size_t longest_cell = 32'767;  // In UTF-16.

/// Whether a cell can hold the text.
bool fits_in_cell(std::string_view text);

/// Ends a cell whose opening tag lacks only its type. Such text is never read as a formula.
void append_text_and_close(Bytes& out, std::string_view prefix, std::string_view text);

/// Writes the cells of one column like its examples.
class CellWriter {
 public:
  CellWriter(const Styles& styles, std::uint32_t column, std::vector<CellFormat> examples);

  /// `own_style` is that of the empty cell.
  void append(Bytes& out, std::string_view prefix, std::uint32_t row, std::string_view text,
              std::uint32_t own_style) const;

  void append_name(Bytes& out, std::string_view prefix, std::uint32_t row, std::string_view name,
                   std::uint32_t style) const;

  /// Cells are written side by side, so they only ask for a style that has to be added. Here, in
  /// their order, they get its number.
  static void write(std::string_view cells, AddedStyles& added, PartWriter& writer);

 private:
  void open(Bytes& out, std::string_view prefix, std::uint32_t row, std::uint32_t style,
            std::size_t decimals = 0) const;
  bool append_as(Bytes& out, std::string_view prefix, std::uint32_t row, std::string_view text,
                 CellFormat::Kind kind, std::uint32_t style) const;
  std::uint32_t style_like(const CellFormat& example, std::uint32_t own_style) const;

  const Styles& styles_;
  std::string column_;
  std::vector<CellFormat> examples_;
  Extremes dates_;  ///< Of the examples that hide their century.
};

}  // namespace ostend::table::workbook
