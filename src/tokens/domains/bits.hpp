// Sets of positions, a word at a time. The searches take the set as a function from the index of a
// word to the word, so that a combination such as `kept & ~upper` is never built.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace ostend::tokens {

using Word = std::uint64_t;

template <int Words>
struct Bits {
  static constexpr int capacity = 64 * Words;

  std::array<Word, Words> words{};

  Word operator()(int index) const { return words[index]; }
  bool has(int at) const { return (words[word_of(at)] >> (at & 63) & 1) != 0; }

  void put(int at, bool value) {
    Word& word = words[word_of(at)];
    word = (word & ~(Word{1} << (at & 63))) | Word{value} << (at & 63);
  }

  bool operator==(const Bits&) const = default;

  /// The least member from `at` on, or `capacity`.
  template <class Set>
  static int first_from(int at, const Set& set) {
    Word mask = ~Word{0} << (at & 63);
    for (int index = at >> 6; index < Words; ++index, mask = ~Word{0}) {
      if (const Word word = set(index) & mask) return 64 * index + std::countr_zero(word);
    }
    return capacity;
  }

  /// The greatest member up to `at`, or -1.
  template <class Set>
  static int last_until(int at, const Set& set) {
    if (at < 0) return -1;
    Word mask = ~Word{0} >> (63 - (at & 63));
    for (int index = word_of(at); index >= 0; --index, mask = ~Word{0}) {
      if (const Word word = set(index) & mask) return 64 * index + 63 - std::countl_zero(word);
    }
    return -1;
  }

  template <class Set>
  static int count(const Set& set) {
    int sum = 0;
    for (int index = 0; index < Words; ++index) sum += std::popcount(set(index));
    return sum;
  }

  /// The positions from `begin` up to `end` that fall in word `index`.
  static Word range(int begin, int end, int index) {
    const auto below = [index](int at) {
      const int bits = at - 64 * index;
      return bits <= 0 ? 0 : bits >= 64 ? ~Word{0} : (Word{1} << bits) - 1;
    };
    return below(end) & ~below(begin);
  }

 private:
  /// A constant for one word, which lets the set live in a register.
  static int word_of(int at) { return Words == 1 ? 0 : at >> 6; }
};

}  // namespace ostend::tokens
