// Sorts and their values. Every value is one word, so that a term's values on all examples are one
// array, whatever its sort.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "grammar/limits.hpp"

namespace ostend::grammar {

/// A Boolean is 0 or 1, an integer is signed, and a bit-vector is zero above its width. A string is
/// an address and a length, so that a substring copies nothing. An object, the value of a user's
/// own type, is a number that equal objects share.
using Word = std::uint64_t;

inline constexpr Word all_bits = ~Word{0};

constexpr Word low_bits(unsigned count) { return count >= 64 ? all_bits : (Word{1} << count) - 1; }

struct Sort {
  enum class Kind { boolean, integer, bits, string, object };

  Kind kind = Kind::boolean;
  unsigned width = 0;  ///< Of a bit-vector. It also tells one type of object from another.

  bool is_bits() const { return kind == Kind::bits; }
  bool is_string() const { return kind == Kind::string; }

  /// The bits that a value may have.
  Word mask() const { return is_bits() ? low_bits(width) : kind == Kind::boolean ? 1 : all_bits; }

  bool operator==(const Sort&) const = default;
};

inline constexpr Sort boolean_sort{Sort::Kind::boolean};
inline constexpr Sort integer_sort{Sort::Kind::integer};
inline constexpr Sort string_sort{Sort::Kind::string};

constexpr Sort bits_sort(unsigned width) { return {Sort::Kind::bits, width}; }

/// Code points. They are `wchar_t` since the C library searches those with vector instructions.
using Text = std::wstring_view;
static_assert(sizeof(wchar_t) == 4);

inline constexpr wchar_t last_code_point = 0x2FFFF;

inline constexpr unsigned address_bits = 48;

inline Word word_of(Text text) {
  return std::bit_cast<Word>(text.data()) | Word{text.size()} << address_bits;
}

inline Text text_of(Word word) {
  return {std::bit_cast<const wchar_t*>(word & low_bits(address_bits)), word >> address_bits};
}

/// A hash that is strong enough to stand for the bytes.
inline Word fingerprint(const void* data, std::size_t bytes) {
  const auto* next = static_cast<const char*>(data);
  Word sum = bytes;
  Word key = 0x8ebc6af09c88c6e3;
  // The products are independent of each other, so the processor overlaps them.
  const auto add = [&](std::size_t count) {
    Word pair[2] = {};
    std::memcpy(pair, next, count);
    sum += mix(pair[0] ^ key, pair[1] ^ std::rotl(key, 29));
    key += 0x3c6ef372fe94f82b;
  };
  for (; bytes >= 16; bytes -= 16, next += 16) add(16);
  if (bytes > 0) add(bytes);
  return mix(sum, 0xe7037ed1a0b428db);
}

/// A word that equal values share.
inline Word key_of(Sort sort, Word value) {
  if (!sort.is_string()) return value;
  const Text text = text_of(value);
  return fingerprint(text.data(), text.size() * sizeof(wchar_t));
}

inline bool same(Sort sort, Word a, Word b) {
  return a == b || (sort.is_string() && text_of(a) == text_of(b));
}

/// Holds the strings that operators make. They never move.
class Arena {
 public:
  explicit Arena(std::size_t longest = limit::characters) : longest_(longest) {}

  /// The parts as one string, unless that is too long.
  std::optional<Word> join(std::initializer_list<Text> parts) {
    std::size_t length = 0;
    for (const Text part : parts) length += part.size();
    if (length > longest_) return {};
    if (blocks_.empty() || used_ + length > block_length) {
      blocks_.push_back(std::make_unique_for_overwrite<wchar_t[]>(block_length));
      used_ = 0;
    }
    wchar_t* start = blocks_.back().get() + used_;
    for (const Text part : parts) used_ += part.copy(blocks_.back().get() + used_, part.size());
    return word_of({start, length});
  }

  /// The value, with a copy of its characters if it is a string.
  Word keep(Sort sort, Word value) { return sort.is_string() ? *join({text_of(value)}) : value; }

  void clear() {
    if (blocks_.size() > 1) blocks_.resize(1);
    used_ = 0;
  }

  std::size_t bytes() const { return blocks_.size() * block_length * sizeof(wchar_t); }

 private:
  static constexpr std::size_t block_length = limit::characters + 1;

  std::size_t longest_;
  std::vector<std::unique_ptr<wchar_t[]>> blocks_;
  std::size_t used_ = 0;
};

}  // namespace ostend::grammar
