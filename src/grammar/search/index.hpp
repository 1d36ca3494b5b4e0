// Ways to find terms of a bank by their values. They hold until the bank grows.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/guard.hpp"
#include "core/thread_pool.hpp"
#include "grammar/search/bank.hpp"

namespace ostend::grammar {

/// Some bits of the value on one row.
struct Pivot {
  Row row;
  Word care;

  auto operator<=>(const Pivot&) const = default;
};

/// The first terms of a nonterminal, by a hash of their values on a few rows.
class Index {
 public:
  Index(const Terms& terms, std::size_t count, std::vector<Pivot> pivots, const Guard& guard,
        ThreadPool* pool = nullptr);

  const std::vector<Pivot>& pivots() const { return pivots_; }

  /// A key starts as zero and takes in each pivot's bits in turn.
  static Word extend(Word key, Word bits) {
    return mix(key ^ bits ^ 0xa0761d6478bd642f, 0xe7037ed1a0b428db);
  }

  void prefetch(Word key) const { __builtin_prefetch(&filter_[tag_of(key) >> filter_shift_]); }

  /// Calls `visit` on the terms that may have the key, the lightest first, until it returns false.
  template <class Visit>
  void for_each(Word key, const Visit& visit) const {
    const Tag tag = tag_of(key);
    if ((filter_[tag >> filter_shift_] & marks(tag)) != marks(tag)) return;
    for (TermId link = heads_[tag >> head_shift_]; link != 0; link = links_[link - 1].next) {
      if (links_[link - 1].tag == tag && !visit(link - 1)) return;
    }
  }

 private:
  using Tag = std::uint32_t;

  struct Link {
    TermId next;  ///< One more than the term, so that zero ends a chain.
    Tag tag;
  };

  static Tag tag_of(Word key) { return key >> 32; }
  static Word marks(Tag tag) { return Word{1} << (tag & 63) | Word{1} << (tag >> 6 & 63); }

  std::vector<Pivot> pivots_;
  int head_shift_;
  int filter_shift_;
  Buffer<TermId> heads_;
  Buffer<Link> links_;

  /// Nearly every key is absent, and this Bloom filter says so without leaving the cache.
  Buffer<Word> filter_;
};

/// A bit for each row of a sample, in `words` words for each of many terms.
struct RowSets {
  std::size_t words = 0;
  std::vector<Word> bits;

  std::size_t count() const { return bits.size() / words; }
  const Word* operator[](std::size_t at) const { return bits.data() + at * words; }
};

/// What the threads of a round share. Each part is made when it is first asked for.
class Indexes {
 public:
  Indexes(const Bank& bank, Guard guard) : bank_(bank), guard_(std::move(guard)) {}

  /// Over the whole nonterminal for its first rows; for others, over as much as memory allows.
  const Index& index(NonterminalId nonterminal, const std::vector<Pivot>& pivots,
                     ThreadPool* pool = nullptr);

  /// The rows on which each of the first terms of a Boolean nonterminal is true.
  const RowSets& conditions(NonterminalId nonterminal);

 private:
  template <class Part>
  struct Lazy {
    std::mutex making;
    std::atomic<bool> made = false;
    std::optional<Part> part;

    template <class Make>
    const Part& get(const Make& make) {
      if (made) return *part;
      const std::scoped_lock lock(making);
      if (!part) part = make();
      made = true;
      return *part;
    }
  };

  const Bank& bank_;
  const Guard guard_;
  std::mutex mutex_;
  std::map<std::pair<NonterminalId, std::vector<Pivot>>, Lazy<Index>> indexes_;
  std::map<NonterminalId, Lazy<RowSets>> conditions_;
};

}  // namespace ostend::grammar
