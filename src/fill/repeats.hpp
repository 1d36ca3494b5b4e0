#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>

#include "table/records.hpp"

namespace ostend::filling {

/// The cells of a row as one text. No cell holds a zero byte, so it parts them.
template <class Texts>
absl::string_view joined(const Texts& cells, std::string& buffer) {
  if (cells.size() == 1) return {cells[0].data(), cells[0].size()};
  buffer.clear();
  for (const auto& cell : cells) buffer.append(cell) += '\0';
  return buffer;
}

/// Remembers a result for each row of inputs. Columns of dates, codes and places repeat themselves,
/// and a lookup is several times quicker than any rule. It gives up on a column that does not.
template <class Result>
class Repeats {
 public:
  /// The result for these cells, from `compute` the first time; it lasts until the next call.
  /// Null, without a call of `compute`, for cells that are not worth remembering.
  template <class Compute>
  const Result* recall(table::Cells cells, const Compute& compute) {
    if (misses_ > 2 * most_known + hits_) return nullptr;
    const absl::string_view key = joined(cells, buffer_);
    if (const auto known = known_.find(key); known != known_.end()) {
      ++hits_;
      return &known->second;
    }
    ++misses_;
    if (known_.size() == most_known || key.size() > longest_key) return nullptr;
    return &known_.emplace(key, compute()).first->second;
  }

 private:
  static constexpr std::size_t most_known = 28'000;
  static constexpr std::size_t longest_key = 48;

  absl::flat_hash_map<std::string, Result> known_;
  std::string buffer_;
  std::size_t hits_ = 0;
  std::size_t misses_ = 0;
};

}  // namespace ostend::filling
