#pragma once

#include <absl/container/flat_hash_set.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "core/random.hpp"

namespace ostend {

inline std::uint64_t hash_words(const std::uint64_t* words, std::size_t count) {
  // The products are independent of each other, so the processor overlaps them.
  std::uint64_t hash = 0;
  std::uint64_t key = 0x8ebc6af09c88c6e3;
  for (std::size_t i = 0; i < count; ++i, key += 0x3c6ef372fe94f82a) {
    hash += mix(words[i] ^ 0x589965cc75374cc3, key);
  }
  return mix(hash, 0xe7037ed1a0b428db);
}

/// An arena of records of one length, in which equal records get the same number. Numbers count up
/// from 0, and records never move.
class Interner {
 public:
  explicit Interner(std::size_t words)
      : words_(words), shift_(std::bit_width(block_words / (words + 1) | 1) - 1) {}

  std::uint32_t size() const { return size_; }

  const std::uint64_t* operator[](std::uint32_t number) const { return address(number); }

  /// Where to build the record that `intern` takes.
  std::uint64_t* draft() {
    if (size_ >> shift_ == blocks_.size()) {
      blocks_.push_back(std::make_unique_for_overwrite<std::uint64_t[]>(words_ << shift_));
    }
    return address(size_);
  }

  /// The number of the drafted record: the old `size()` if it is new.
  std::uint32_t intern() {
    const auto hash = static_cast<std::uint32_t>(hash_words(address(size_), words_));
    const auto [entry, fresh] = index_.insert({hash, size_});
    size_ += fresh ? 1 : 0;
    return entry->number;
  }

  /// Forgets the records, and keeps their memory for the next ones.
  void clear() {
    index_.clear();
    size_ = 0;
  }

  /// Counts the index three times, as it doubles while the old one is still there.
  std::size_t bytes() const {
    return size_ * words_ * sizeof(std::uint64_t) + 3 * index_.capacity() * (sizeof(Entry) + 1);
  }

 private:
  static constexpr std::size_t block_words = 1 << 15;

  /// With its hash at hand, an entry moves to a larger index without a visit to its record.
  struct Entry {
    std::uint32_t hash;
    std::uint32_t number;
  };
  struct Hash {
    std::size_t operator()(Entry entry) const { return mix(entry.hash, 0x9e3779b97f4a7c15); }
  };
  struct Equal {
    const Interner* records;
    bool operator()(Entry a, Entry b) const {
      return a.hash == b.hash && std::memcmp((*records)[a.number], (*records)[b.number],
                                             records->words_ * sizeof(std::uint64_t)) == 0;
    }
  };

  std::uint64_t* address(std::uint32_t number) const {
    return blocks_[number >> shift_].get() + (number & ((1U << shift_) - 1)) * words_;
  }

  std::size_t words_;
  unsigned shift_;
  std::uint32_t size_ = 0;
  std::vector<std::unique_ptr<std::uint64_t[]>> blocks_;
  absl::flat_hash_set<Entry, Hash, Equal> index_{0, Hash{}, Equal{this}};

 public:
  // The index points back at its interner.
  Interner(const Interner&) = delete;
  Interner& operator=(const Interner&) = delete;
};

}  // namespace ostend
