#include "text/doubt/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/random.hpp"
#include "ostend/error.hpp"
#include "text/doubt/shape.hpp"
#include "text/values/dates.hpp"
#include "text/values/numbers.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

/// Longer rows count for the conventions, but stay out of the sample.
constexpr std::size_t longest_sampled_row = 16 << 10;

/// Past so many rows, only some are offered to the sample.
constexpr std::uint64_t rows_all_offered = 50'000;
constexpr std::uint64_t offered_one_in = 16;

/// A quick count of signs that rules out most cells, given the conventions that are of interest.
bool may_show(std::string_view cell, bool order, bool point, bool comma) {
  // A byte of the sum for each of: digits, points, commas, and whatever else can part a date.
  static constexpr auto counts = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
      table[byte] = is_digit(static_cast<char>(byte)) ? 1
                    : byte == '.'                     ? 1 << 8
                    : byte == ','                     ? 1 << 16
                                                      : 1 << 24;
    }
    return table;
  }();
  if (cell.size() > 255) return true;
  std::uint32_t sum = 0;
  for (const unsigned char byte : cell) sum += counts[byte];
  const auto [digits, points, commas, others] =
      std::array{sum & 255, sum >> 8 & 255, sum >> 16 & 255, sum >> 24};
  return digits > 1 &&
         ((point && (points > 0 || commas > 1)) || (comma && (commas > 0 || points > 1)) ||
          (order && (digits >= 8 || others > 0 || points + commas > 1)));
}

/// Calls `found` with each convention that some date or number in the cell leaves no doubt about.
void find_conventions(std::string_view cell, bool orders, auto found) {
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (!is_digit(cell[at])) continue;
    const bool continues = at > 1 && is_digit(cell[at - 2]) &&
                           (cell[at - 1] == '/' || cell[at - 1] == '-' || cell[at - 1] == ':');
    if (const auto order = continues || !orders ? std::nullopt : order_shown(cell, at)) {
      found(order == DateOrder::day_first ? Convention::day_first : Convention::month_first);
    }
    const Numeral numeral = scan_numeral(cell, at, false);
    if (numeral.marks == Numeral::Marks::point) found(Convention::decimal_point);
    if (numeral.marks == Numeral::Marks::comma) found(Convention::decimal_comma);
    at = numeral.end;
  }
}

void require_columns(std::size_t given, std::size_t surveyed) {
  if (given == surveyed) return;
  throw Error(fmt::format("this survey is of {} columns, not {}", surveyed, given));
}

}  // namespace

void Statistics::Draw::offer(std::uint64_t key, std::uint64_t row, const auto& cells) {
  if (key > cutoff_) return;
  const auto held = rows_.find(key);
  if (held != rows_.end() && held->second.number <= row) return;
  rows_[key] = {row, {cells.begin(), cells.end()}};
  if (rows_.size() <= size_) return;
  const auto highest =
      std::ranges::max_element(rows_, {}, [](const auto& entry) { return entry.first; });
  cutoff_ = highest->first - 1;
  rows_.erase(highest);
}

void Statistics::Draw::merge(const Draw& other) {
  for (const auto& [key, row] : other.rows_) offer(key, row.number, row.cells);
}

std::vector<const Statistics::Row*> Statistics::Draw::rows() const {
  std::map<std::uint64_t, const Row*> by_key;
  for (const auto& [key, row] : rows_) by_key[key] = &row;
  std::vector<const Row*> sorted;
  sorted.reserve(by_key.size());
  for (const auto& [key, row] : by_key) sorted.push_back(row);
  return sorted;
}

Statistics::Statistics(std::size_t columns)
    : witnesses_(columns, {no_row, no_row, no_row, no_row}), wanted_(columns, 0b1111) {}

void Statistics::want_only(std::span<const std::pair<std::size_t, Convention>> conventions) {
  std::ranges::fill(wanted_, 0);
  for (const auto& [column, convention] : conventions) {
    wanted_.at(column) |= 1 << static_cast<int>(convention);
  }
  samples_ = false;
}

void Statistics::add(std::uint64_t row, Cells cells) {
  if (cells.size() != columns()) require_columns(cells.size(), columns());
  ++rows_;
  std::size_t bytes = 0;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    bytes += cells[column].size();
    if (wanted_[column] == 0) continue;
    const auto wants = [&](Convention convention) {
      const auto at = static_cast<int>(convention);
      return (wanted_[column] >> at & 1) != 0 && witnesses_[column][at] > row;
    };
    using enum Convention;
    const bool orders = wants(month_first) || wants(day_first);
    if (!may_show(cells[column], orders, wants(decimal_point), wants(decimal_comma))) continue;
    find_conventions(cells[column], orders, [&](Convention convention) {
      if (wants(convention)) witnesses_[column][static_cast<int>(convention)] = row;
    });
  }
  if (!samples_ || bytes > longest_sampled_row) return;
  const std::uint64_t lot = Random(row).bits();
  typical_.offer(lot, row, cells);
  if (row <= rows_all_offered || lot % offered_one_in == 0)
    varied_.offer(shape_hash(cells), row, cells);
}

void Statistics::merge(const Statistics& other) {
  require_columns(other.columns(), columns());
  for (std::size_t column = 0; column < columns(); ++column) {
    std::ranges::transform(witnesses_[column], other.witnesses_[column], witnesses_[column].begin(),
                           std::ranges::min);
  }
  rows_ += other.rows_;
  typical_.merge(other.typical_);
  varied_.merge(other.varied_);
}

std::vector<const Statistics::Row*> Statistics::sample() const {
  const std::vector<const Row*> typical = typical_.rows();
  const std::vector<const Row*> varied = varied_.rows();
  std::vector<const Row*> rows;
  const auto take = [&](const std::vector<const Row*>& from, std::size_t index) {
    if (index < from.size() && std::ranges::count(rows, from[index]->number, &Row::number) == 0) {
      rows.push_back(from[index]);
    }
  };
  for (std::size_t i = 0; i < std::max(typical.size(), varied.size()); ++i) {
    take(typical, 2 * i);
    take(typical, 2 * i + 1);
    take(varied, i);
  }
  return rows;
}

}  // namespace ostend::text
