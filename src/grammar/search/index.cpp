#include "grammar/search/index.hpp"

#include <algorithm>
#include <array>

namespace ostend::grammar {
namespace {

constexpr std::size_t bytes_per_term = 20;
constexpr std::size_t most_conditions = 1 << 18;
constexpr std::size_t prefetch_distance = 16;
constexpr std::size_t least_to_share = 1 << 14;

}  // namespace

Index::Index(const Terms& terms, std::size_t count, std::vector<Pivot> pivots, const Guard& guard,
             ThreadPool* pool)
    : pivots_(std::move(pivots)),
      head_shift_(std::countl_zero(static_cast<Tag>(count | 8))),
      filter_shift_(head_shift_ + 2),
      heads_(Word{1} << (32 - head_shift_)),
      links_(count),
      filter_(Word{1} << (32 - filter_shift_)) {
  const std::size_t parts = pool != nullptr && count >= least_to_share ? pool->size() : 1;
  const auto run = [&](const ThreadPool::Job& job) {
    parts > 1 ? pool->run(parts, job) : job(0, 0);
  };

  run([&](std::size_t part, unsigned) {
    Guard own_guard = guard;
    for (std::size_t term = count * part / parts; term < count * (part + 1) / parts; ++term) {
      own_guard.tick();
      Word key = 0;
      for (const auto [row, care] : pivots_) {
        key = extend(key, key_of(terms.sort(), terms.values(term)[row]) & care);
      }
      links_[term].tag = tag_of(key);
    }
  });
  // A thread takes the keys of one stretch of the filter, and so of the heads.
  run([&](std::size_t part, unsigned) {
    Guard own_guard = guard;
    std::array<TermId, 1024 + prefetch_distance> own{};
    for (std::size_t term = count; term > 0;) {
      own_guard.tick(own.size());
      std::size_t taken = 0;
      while (term > 0 && taken + prefetch_distance < own.size()) {
        own[taken] = --term;
        taken +=
            (links_[term].tag >> filter_shift_) * parts >> (32 - filter_shift_) == part ? 1 : 0;
      }
      for (std::size_t i = 0; i < taken; ++i) {
        const Tag ahead = links_[own[i + prefetch_distance]].tag;
        __builtin_prefetch(&heads_[ahead >> head_shift_]);
        __builtin_prefetch(&filter_[ahead >> filter_shift_]);
        Link& link = links_[own[i]];
        filter_[link.tag >> filter_shift_] |= marks(link.tag);
        link.next = std::exchange(heads_[link.tag >> head_shift_], own[i] + 1);
      }
    }
  });
}

const Index& Indexes::index(NonterminalId nonterminal, const std::vector<Pivot>& pivots,
                            ThreadPool* pool) {
  std::unique_lock lock(mutex_);
  Lazy<Index>& lazy = indexes_[{nonterminal, pivots}];
  lock.unlock();
  return lazy.get([&] {
    const Terms& terms = bank_[nonterminal];
    const std::size_t share = guard_.memory_left() / bytes_per_term / bank_.sample().rows();
    const std::size_t count = pivots[0].row == 0 ? terms.count() : std::min(terms.count(), share);
    return Index(terms, count, pivots, guard_, pool);
  });
}

const RowSets& Indexes::conditions(NonterminalId nonterminal) {
  std::unique_lock lock(mutex_);
  Lazy<RowSets>& lazy = conditions_[nonterminal];
  lock.unlock();
  return lazy.get([&] {
    const Terms& terms = bank_[nonterminal];
    const std::size_t rows = bank_.sample().rows();
    const std::size_t count = std::min(terms.count(), most_conditions);
    RowSets sets{(rows + 63) / 64};
    sets.bits.resize(count * sets.words);
    for (TermId term = 0; term < count; ++term) {
      for (Row row = 0; row < rows; ++row) {
        sets.bits[term * sets.words + row / 64] |= terms.values(term)[row] << row % 64;
      }
    }
    return sets;
  });
}

}  // namespace ostend::grammar
