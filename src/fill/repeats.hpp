#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstring>
#include <memory_resource>
#include <string>

#include "core/interner.hpp"
#include "table/batch.hpp"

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
  explicit Repeats(bool worth_trying = true) : misses_(worth_trying ? 0 : SIZE_MAX) {}

  /// A copy for a result to refer to.
  std::string_view keep(std::string_view text) {
    auto* copy = static_cast<char*>(texts_.allocate(text.size() + 1, 1));
    return {copy, text.copy(copy, text.size())};
  }

  /// The result for these cells, from `compute` the first time; it lasts until the next call.
  /// Null, without a call of `compute`, for cells that are not worth remembering.
  template <class Compute>
  const Result* recall(table::Cells cells, const Compute& compute) {
    if (misses_ > 2 * most_known + hits_) return nullptr;
    const absl::string_view text = joined(cells, buffer_);
    if (text.size() > Key::longest) return nullptr;
    const Key key(text);
    if (const auto known = known_.find(key); known != known_.end()) {
      ++hits_;
      return &known->second;
    }
    ++misses_;
    if (known_.size() == most_known) return nullptr;
    return &known_.emplace(key, compute()).first->second;
  }

 private:
  static constexpr std::size_t most_known = 28'000;

  /// A short text as three words that may overlap, so that it is compared and hashed in registers.
  struct Key {
    static constexpr std::size_t longest = 24;

    explicit Key(absl::string_view text) : length(text.size()) {
      if (length < 8) {
        for (const unsigned char byte : text) words[0] = words[0] << 8 | byte;
        return;
      }
      for (std::size_t i = 0; i < 3; ++i) std::memcpy(&words[i], &text[(length - 8) * i / 2], 8);
    }

    bool operator==(const Key& other) const {
      return ((words[0] ^ other.words[0]) | (words[1] ^ other.words[1]) |
              (words[2] ^ other.words[2]) | (length ^ other.length)) == 0;
    }

    std::array<std::uint64_t, 3> words{};
    std::size_t length;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const { return hash_words(key.words.data(), 3); }
  };

  absl::flat_hash_map<Key, Result, Hash> known_;
  std::pmr::monotonic_buffer_resource texts_;
  std::string buffer_;
  std::size_t hits_ = 0;
  std::size_t misses_;
};

}  // namespace ostend::filling
