#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "core/random.hpp"
#include "ostend/text.hpp"

namespace ostend::filling {

/// The cells of a row as one text. No cell holds a zero byte, so it parts them.
template <class Texts>
absl::string_view joined(const Texts& cells, std::string& buffer) {
  if (cells.size() == 1) return {cells[0].data(), cells[0].size()};
  buffer.clear();
  for (const auto& cell : cells) buffer.append(cell) += '\0';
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
    const Key key = key_of(cells);
    const auto known = known_.find(key);
    if (known == known_.end()) return keep(key, compute());
    ++hits_;
    const auto [begin, size, verdict] = known->second;
    Guess guess = verdicts_[verdict];
    if (guess.value) guess.value = {values_.data() + begin, size};
    return guess;
  }

 private:
  static constexpr std::size_t most_known = 28'000;
  static constexpr std::size_t most_verdicts = 64;
  static constexpr std::size_t longest_value = 255;

  /// A lone cell of up to 15 bytes itself, and else 128 bits of a hash.
  using Key = std::pair<std::uint64_t, std::uint64_t>;

  struct Hash {
    std::size_t operator()(Key key) const {
      return mix(key.first ^ 0x9e3779b97f4a7c15, key.second ^ 0xe7037ed1a0b428db);
    }
  };

  struct Known {
    std::uint32_t begin;
    std::uint16_t size;
    std::uint16_t verdict;
  };

  static std::uint64_t word_at(const char* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  static Key key_of(std::string_view text) {
    const std::size_t size = text.size();
    Key key{0, size};
    if (size < 8) {
      for (const unsigned char byte : text) key.first = key.first << 8 | byte;
      return key;
    }
    key = {word_at(text.data()), (word_at(&text[size - 8]) & ~std::uint64_t{255}) | size};
    if (size < 16) return key;
    for (std::size_t at = 8; at + 8 < size; at += 8) key = stirred(key, {word_at(&text[at]), size});
    return stirred(key, {word_at(&text[size - 8]), size});
  }

  static Key key_of(Cells cells) {
    if (cells.size() == 1) return key_of(cells[0]);
    Key key;
    for (const std::string_view cell : cells) key = stirred(key, key_of(cell));
    return key;
  }

  static Key stirred(Key key, Key more) {
    key.first ^= more.first;
    key.second += Hash()({key.first, more.second});
    key.first += Hash()({key.second, more.second + 1});
    return key;
  }

  [[gnu::noinline]] Guess keep(Key key, const Guess& guess) {
    ++misses_;
    const std::string_view value = guess.value.value_or("");
    const auto is_alike = [&](const Guess& other) {
      return std::tuple(other.value.has_value(), other.cause, other.confidence, other.signature) ==
             std::tuple(guess.value.has_value(), guess.cause, guess.confidence, guess.signature);
    };
    const std::size_t verdict = std::ranges::find_if(verdicts_, is_alike) - verdicts_.begin();
    if (known_.size() == most_known || verdict == most_verdicts || value.size() > longest_value) {
      return guess;
    }
    if (verdict == verdicts_.size()) verdicts_.push_back(guess);
    known_[key] = {static_cast<std::uint32_t>(values_.size()),
                   static_cast<std::uint16_t>(value.size()), static_cast<std::uint16_t>(verdict)};
    values_.append(value);
    return guess;
  }

  absl::flat_hash_map<Key, Known, Hash> known_;
  std::vector<Guess> verdicts_;  ///< Of their values, only whether there is one counts.
  Bytes values_;
  std::size_t hits_ = 0;
  std::size_t misses_;
};

}  // namespace ostend::filling
