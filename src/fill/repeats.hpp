#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "core/random.hpp"
#include "ostend/text.hpp"

namespace ostend::filling {

/// The cells of a row as one text. They are parted by a byte that UTF-8 never has.
template <class Texts>
absl::string_view joined(const Texts& cells, std::string& buffer) {
  if (cells.size() == 1) return {cells[0].data(), cells[0].size()};
  buffer.clear();
  for (const auto& cell : cells) buffer.append(cell) += '\xFE';
  return buffer;
}

/// Remembers the guess for each row of inputs. Columns of dates, codes and places repeat
/// themselves, and a lookup is several times quicker than reading a date, as long as all fits in
/// the processor's cache. It gives up on a column that does not repeat.
class Repeats {
 public:
  explicit Repeats(bool worth_trying = true) : misses_(worth_trying ? 0 : SIZE_MAX) {}

  /// The guess for these cells, from `compute` the first time. Its value lasts until the next call.
  template <class Compute>
  Guess recall(Cells cells, const Compute& compute) {
    if (misses_ > 2 * most_known + hits_) return compute();
    const absl::string_view text = joined(cells, buffer_);
    if (text.size() <= longest_packed) return recall(short_, packed(text), compute);
    return text.size() <= longest ? recall(long_, text, compute) : compute();
  }

 private:
  static constexpr std::size_t most_known = 28'000;
  static constexpr std::size_t most_verdicts = 64;
  static constexpr std::size_t longest = 255;
  static constexpr std::size_t longest_packed = 15;

  /// A short text with its size, so that it is compared and hashed in registers.
  using Packed = std::pair<std::uint64_t, std::uint64_t>;

  struct Hash {
    std::size_t operator()(Packed key) const {
      return mix(key.first ^ 0x9e3779b97f4a7c15, key.second ^ 0xe7037ed1a0b428db);
    }
  };

  struct Known {
    std::uint32_t begin;
    std::uint16_t size;
    std::uint16_t verdict;
  };

  template <class Map, class Key>
  Guess recall(Map& map, const Key& key, const auto& compute) {
    const auto known = map.find(key);
    if (known == map.end()) {
      const Guess guess = compute();
      if (const std::optional<Known> kept = keep(guess)) map.emplace(key, *kept);
      return guess;
    }
    ++hits_;
    const auto [begin, size, verdict] = known->second;
    Guess guess = verdicts_[verdict];
    if (guess.value) guess.value = std::string_view(values_.data() + begin, size);
    return guess;
  }

  static Packed packed(absl::string_view text) {
    const std::size_t size = text.size();
    Packed key{0, 0};
    if (size < 8) {
      for (const unsigned char byte : text) key.first = key.first << 8 | byte;
    } else {
      std::memcpy(&key.first, text.data(), 8);
      std::memcpy(&key.second, &text[size - 8], 8);
    }
    // The first byte of the second word is in the first word too.
    key.second =
        (std::endian::native == std::endian::little ? key.second >> 8 : key.second) << 8 | size;
    return key;
  }

  [[gnu::noinline]] std::optional<Known> keep(const Guess& guess) {
    ++misses_;
    const std::string_view value = guess.value.value_or("");
    const auto is_alike = [&](const Guess& other) {
      return std::tuple(other.value.has_value(), other.cause, other.confidence, other.signature) ==
             std::tuple(guess.value.has_value(), guess.cause, guess.confidence, guess.signature);
    };
    const std::size_t verdict = std::ranges::find_if(verdicts_, is_alike) - verdicts_.begin();
    if (short_.size() + long_.size() == most_known || verdict == most_verdicts ||
        value.size() > longest) {
      return {};
    }
    if (verdict == verdicts_.size()) verdicts_.push_back(guess);
    values_.append(value);
    return Known{static_cast<std::uint32_t>(values_.size() - value.size()),
                 static_cast<std::uint16_t>(value.size()), static_cast<std::uint16_t>(verdict)};
  }

  absl::flat_hash_map<Packed, Known, Hash> short_;
  absl::flat_hash_map<std::string, Known> long_;
  std::string buffer_;
  std::vector<Guess> verdicts_;  ///< Of their values, only whether there is one counts.
  Bytes values_;
  std::size_t hits_ = 0;
  std::size_t misses_;
};

}  // namespace ostend::filling
