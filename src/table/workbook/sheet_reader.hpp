// The rows and cells of a sheet's XML, as they are written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/workbook/pieces.hpp"
#include "table/workbook/range.hpp"

namespace ostend::table::workbook {

struct Cell {
  enum class Type : std::uint8_t { number, shared, text, runs, boolean, error, date };

  std::string_view xml;
  std::string_view value;    ///< Its data is null if there is none. For `runs`, all their XML.
  std::string_view formula;  ///< From its opening tag on; empty if there is none.
  std::uint32_t column = 0;
  std::uint32_t style = 0;
  Type type = Type::number;

  bool has_formula() const { return !formula.empty(); }

  /// Only text may be empty.
  bool has_value() const { return type == Type::text ? value.data() != nullptr : !value.empty(); }

  /// The cells that its formula gives values to, if it is one for an array.
  std::optional<Range> array() const;
};

struct Row {
  std::string_view xml;
  Tag tag;
  std::uint32_t number = 0;
  std::uint32_t first_cell = 0;
  std::uint32_t cell_count = 0;
};

/// Views of one piece of the XML.
struct Stretch {
  std::string_view head;  ///< What it has of all that comes before the sheet's rows.
  std::string_view tail;  ///< And after them.
  std::vector<Row> rows;
  std::vector<Cell> all_cells;

  std::span<const Cell> cells(const Row& row) const {
    return {all_cells.data() + row.first_cell, row.cell_count};
  }
};

/// Rows come from top to bottom and cells from left to right, or else the sheet is damaged.
class SheetReader {
 public:
  explicit SheetReader(const Part& part) : pieces_(part) {}

  /// The pieces make up the whole XML. False when there are no more.
  bool read(std::string& piece, Stretch& stretch, std::size_t length = usual_piece,
            std::size_t most_rows = last_row);

  std::uint64_t position() const { return pieces_.position(); }

 private:
  enum class Stage : std::uint8_t { head, rows, tail, end };

  std::size_t take(std::string_view xml, bool is_last, Stretch& stretch, std::size_t most_rows);
  bool take_row(Tags& tags, const Tag& opening, std::string_view number, Stretch& stretch);

  Pieces pieces_;
  Stage stage_ = Stage::head;
  std::uint32_t row_ = 0;
};

/// What a sheet says of its cells outside its rows.
struct Outline {
  /// Unpacks the whole sheet, but looks at no row.
  explicit Outline(const Part& part);

  struct Columns {
    Interval columns;
    std::uint32_t style = 0;
  };

  std::vector<Columns> columns;  ///< Those that have a width or a style.
  std::vector<Range> merged;     ///< From the top.
  std::optional<Range> filter;
};

}  // namespace ostend::table::workbook
