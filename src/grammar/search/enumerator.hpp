#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/guard.hpp"
#include "core/thread_pool.hpp"
#include "grammar/search/bank.hpp"

namespace ostend::grammar {

/// Fills a bank level by level, a batch at a time. Threads share each step of a batch: running the
/// candidates, finding those whose values are new, and storing them. The bank is the same for any
/// number of threads.
class Enumerator {
 public:
  /// By size, a level is a size. By promise, what is seldom useful comes some levels later, so that
  /// the rest gets deeper; every term still comes in the end.
  enum class Order { size, promise };

  Enumerator(Bank& bank, Order order, ThreadPool& pool, Guard guard = {});

  /// Tries at most `most` candidates and returns their number: zero once there are none left. After
  /// a Halt from the guard, the bank is as it was before the batch, and can grow no further.
  std::uint64_t run_batch(std::uint64_t most);

  Work work() const { return work_; }
  std::size_t bytes() const;
  std::size_t terms() const;
  std::size_t most_bytes_per_term() const;

  /// Whether a term was left out for having no value on some row.
  bool skipped_any() const { return skipped_any_; }

 private:
  using Production = Bank::Production;
  using Arguments = std::array<TermId, limit::arity>;

  /// The candidates of a production whose arguments each come from one level. They are numbered
  /// with the argument `inner` running fastest.
  struct Block {
    std::uint32_t production;
    Arguments first{};
    Arguments count{};
    unsigned inner = 0;
    std::uint64_t next = 0;
    std::uint64_t total = 1;
  };

  /// Some of a block's candidates: one thread's job.
  struct Chunk {
    const Block* block;
    std::uint64_t begin;
    std::size_t count;
    std::size_t offset;  ///< In the batch.
    TermId first_term = 0;
  };

  /// The fingerprints that one thread has seen of a nonterminal.
  struct alignas(64) Seen {
    Buffer<Word> slots;
    std::size_t count = 0;
  };

  struct alignas(64) Scratch {
    Arena drafts;
    Arena kept;
    std::vector<Word> words;
    std::vector<std::uint32_t> own;    ///< Of the batch, the candidates of its part of `seen_`.
    std::vector<std::uint32_t> fresh;  ///< Of those, the ones with new values.
    bool skipped = false;
  };

  void add_productions(Order order);
  NonterminalId leaves_of(NonterminalId nonterminal);
  bool plan();
  void add_blocks(Block block, std::size_t argument, unsigned weight_left, unsigned least);
  Arguments arguments_of(const Block& block, std::uint64_t number) const;
  bool evaluate(const Production& production, const Word* const* arguments, Word* results,
                std::size_t lanes, Arena& arena) const;
  void run_chunk(const Chunk& chunk, Scratch& scratch);
  void sift(std::size_t candidates, unsigned part, unsigned parts);
  void store(const Chunk& chunk, Scratch& scratch);
  Work cost_of(const Production& production) const;

  Bank& bank_;
  const Rules& rules_;
  ThreadPool& pool_;
  const Guard guard_;
  std::size_t rows_;
  bool by_size_ = true;

  /// In the order of a level: the inner ones last, as they use terms of that same level.
  std::vector<NonterminalId> turns_;
  std::vector<NonterminalId> leaves_;        ///< For each nonterminal, once it is needed.
  std::vector<std::vector<TermId>> levels_;  ///< For each, where its finished levels start and end.
  std::vector<std::vector<std::uint32_t>> productions_of_;
  std::vector<std::vector<Seen>> seen_;
  std::vector<Scratch> scratch_;

  unsigned level_ = 0;
  std::size_t turn_ = 0;
  bool planned_ = false;
  std::vector<Block> blocks_;
  std::size_t block_ = 0;
  std::vector<Chunk> chunks_;
  std::vector<Word> fingerprints_;  ///< Of the batch. Zero for a candidate that has no value.

  Work work_ = 0;
  bool skipped_any_ = false;
};

}  // namespace ostend::grammar
