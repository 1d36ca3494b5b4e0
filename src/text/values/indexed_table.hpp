#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ostend::text {

/// What lies behind a `Reference`. Keys match whatever their case and spaces, and a blank one
/// matches nothing. Where that makes a key ambiguous, the rows that spell it exactly decide.
class IndexedTable {
 public:
  struct Found {
    std::string_view value;  ///< Of the first row with the key.
    bool ambiguous;          ///< Another row with the key has another value.
  };

  IndexedTable(std::string name, std::vector<std::string> columns);
  ~IndexedTable();

  void add(std::span<const std::string_view> row);

  const std::string& name() const { return name_; }
  std::span<const std::string> columns() const { return names_; }
  std::size_t rows() const { return (ends_.size() - 1) / names_.size(); }

  std::string_view cell(std::size_t row, std::size_t column) const {
    const std::size_t at = row * names_.size() + column;
    return {text_.data() + ends_[at], ends_[at + 1] - ends_[at]};
  }

  /// The first row with the key in that column.
  std::optional<std::size_t> row_of(std::size_t column, std::string_view key) const;

  std::optional<Found> find(std::size_t key_column, std::string_view key,
                            std::size_t value_column) const;

  /// Whether an index has been built for the column.
  bool is_indexed(std::size_t column) const;

 private:
  class Index;
  struct Column;

  std::string name_;
  std::vector<std::string> names_;
  std::string text_;
  std::vector<std::uint32_t> ends_{0};  ///< Of the cells, row by row.
  std::vector<std::unique_ptr<Column>> columns_;
  mutable std::atomic<bool> in_use_ = false;
};

/// The same for keys that match.
std::uint64_t key_hash(std::string_view key);

}  // namespace ostend::text
