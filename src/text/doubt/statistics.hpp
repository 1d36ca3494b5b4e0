#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "ostend/text.hpp"

namespace ostend::text {

/// A way of writing that one row alone may leave open, and that a column is expected to keep to.
enum class Convention : std::uint8_t { month_first, day_first, decimal_point, decimal_comma };

constexpr Convention opposite(Convention convention) {
  return Convention(static_cast<int>(convention) ^ 1);
}
constexpr bool is_date_order(Convention convention) { return convention <= Convention::day_first; }

inline constexpr std::uint64_t no_row = std::numeric_limits<std::uint64_t>::max();

/// What lies behind a `Survey`.
class Statistics {
 public:
  struct Row {
    std::uint64_t number;
    std::vector<std::string> cells;
  };

  explicit Statistics(std::size_t columns);

  /// From now on it looks for just these conventions in these columns, and draws no sample.
  void want_only(std::span<const std::pair<std::size_t, Convention>> conventions);

  void add(std::uint64_t row, Cells cells);
  void merge(const Statistics& other);

  std::size_t columns() const { return witnesses_.size(); }

  std::uint64_t rows() const { return rows_; }

  /// The first row whose cell makes sense only by that convention, or `no_row`.
  std::uint64_t witness(std::size_t column, Convention convention) const {
    return column < columns() ? witnesses_[column][static_cast<int>(convention)] : no_row;
  }

  /// Rows drawn at random, and one row for each of many shapes. Any first part has some of both.
  std::vector<const Row*> sample() const;

 private:
  /// The rows with the lowest keys, and of those with one key the first. As the keys are hashes,
  /// this is a fair draw, and it comes out the same in whatever order the rows arrive.
  class Draw {
   public:
    explicit Draw(std::size_t size) : size_(size) {}

    void offer(std::uint64_t key, std::uint64_t row, const auto& cells);
    void merge(const Draw& other);
    std::vector<const Row*> rows() const;

   private:
    std::size_t size_;
    std::uint64_t cutoff_ = no_row;  ///< No key above this is among the lowest.
    absl::flat_hash_map<std::uint64_t, Row> rows_;
  };

  std::vector<std::array<std::uint64_t, 4>> witnesses_;
  std::vector<std::uint8_t> wanted_;  ///< A bit for each convention.
  bool samples_ = true;
  std::uint64_t rows_ = 0;
  Draw typical_{64};
  Draw varied_{96};
};

}  // namespace ostend::text
