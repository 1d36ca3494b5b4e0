// The columns of a review file: `row`, the inputs, `column to fill`, `candidates`, `reason`,
// `check` and `answer`, and then any that a person has added.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "table/sink.hpp"
#include "table/source.hpp"

namespace ostend::filling::review {

struct Line {
  std::size_t row = 0;
  std::vector<std::string> inputs;  ///< One for each that the file shows.
  std::string column;
  std::string candidates;
  std::string reason;
  std::string check;
  std::string answer;
  std::vector<std::string> notes;  ///< One for each column that a person has added.
  std::size_t line = 0;            ///< In the file that it was read from.
};

struct Layout {
  std::vector<std::size_t> inputs;  ///< Their columns in the table.
  std::vector<std::string> notes;
};

/// Reads lines with their cells as they were meant. A file that is missing or empty has none.
class LineReader {
 public:
  /// Throws an Error if it is some other file.
  LineReader(const std::string& path, const Header& table);

  const Layout& layout() const { return layout_; }

  /// Format 1 does not.
  bool names_columns() const { return column_ != none; }
  bool is_workbook() const;

  /// Calls `visit` on every line that is not blank. It may be called again.
  void each(const std::function<void(Line&)>& visit);

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  std::unique_ptr<table::Source> source_;
  bool fresh_ = true;
  Layout layout_;

  // Where things stand in the file.
  std::size_t row_ = none;
  std::size_t column_ = none;
  std::size_t candidates_ = none;
  std::size_t reason_ = none;
  std::size_t check_ = none;
  std::size_t answer_ = none;
  std::vector<std::size_t> inputs_;
  std::vector<std::size_t> notes_;
};

class LineWriter {
 public:
  LineWriter(const std::string& path, Layout layout, const Header& table);

  const Layout& layout() const { return layout_; }

  /// As those of a `table::Sink`.
  void render(const Line& line, Bytes& out) const;
  void write(std::string_view rendered) { rows_->write(rendered); }
  void commit() { rows_->commit(); }

 private:
  void render(std::vector<std::string> cells, Bytes& out) const;

  Layout layout_;
  std::unique_ptr<table::RowWriter> rows_;
  bool guards_;
};

}  // namespace ostend::filling::review
