#include "grammar/search/enumerator.hpp"

#include <algorithm>

namespace ostend::grammar {
namespace {

constexpr Work chunk_work = 50'000;
constexpr Work least_batch_work = 100'000;
constexpr Work most_batch_work = 2'000'000;

/// The lanes of one call of an operator's meaning, which should stay in the first cache.
constexpr std::size_t tile_lanes = 512;

/// Where a string is searched, most terms over literals alone are noise.
constexpr unsigned literal_delay = 3;

/// Of a pattern that is not a leaf; and of a branch, which decision trees find sooner.
constexpr unsigned pattern_delay = 4;
constexpr unsigned branch_delay = 5;

/// A level of a function of many arguments has too many blocks to list.
constexpr std::size_t most_blocks = 20'000;

/// Each part of the fingerprints reads all of a batch, so more would gain nothing.
constexpr unsigned most_parts = 8;

constexpr std::size_t prefetch_distance = 16;

/// Whether the fingerprint is new to the table, which has room for it.
bool insert(Buffer<Word>& slots, int shift, Word print) {
  for (std::size_t at = print >> shift;; at = (at + 1) & (slots.size() - 1)) {
    const Word there = slots[at];
    if (there != 0 && there != print) continue;
    slots[at] = print;
    return there == 0;
  }
}

int shift_for(const Buffer<Word>& slots) { return std::countl_zero(slots.size()) + 1; }

}  // namespace

Enumerator::Enumerator(Bank& bank, Order order, ThreadPool& pool, Guard guard)
    : bank_(bank),
      rules_(bank.rules()),
      pool_(pool),
      guard_(std::move(guard)),
      rows_(bank.sample().rows()) {
  const auto nonterminals = rules_.nonterminals();
  leaves_.resize(nonterminals.size());
  productions_of_.resize(nonterminals.size());
  add_productions(order);
  for (std::uint32_t i = 0; i < bank_.productions_.size(); ++i) {
    productions_of_[bank_.productions_[i].owner].push_back(i);
  }

  for (NonterminalId id = 0; id < productions_of_.size(); ++id) {
    std::size_t arity = 0;
    Sort sort = id < nonterminals.size() ? rules_.sort(id) : Sort();
    for (const std::uint32_t number : productions_of_[id]) {
      const Rule& rule = rules_[bank_.productions_[number].rule];
      arity = std::max(arity, rule.arguments.size());
      sort = rules_.sort(rule.owner);
    }
    bank_.terms_.emplace_back(sort, rows_, arity);
    levels_.push_back({0});
    seen_.emplace_back(std::min(pool.size(), most_parts));
    if (id >= nonterminals.size() || !nonterminals[id].inner) turns_.push_back(id);
  }
  for (NonterminalId id = nonterminals.size(); id-- > 0;) {
    if (nonterminals[id].inner) turns_.push_back(id);
  }

  // Strings far longer than any in the examples are seldom of use, and slow to make.
  const std::size_t longest = std::min(4 * bank.sample().longest_text() + 256, limit::characters);
  for (unsigned thread = 0; thread < pool.size(); ++thread) {
    scratch_.push_back({Arena(longest), Arena(longest)});
  }
}

void Enumerator::add_productions(Order order) {
  const auto has_patterns = [](const Rule& rule) {
    return rule.callee && rule.callee->traits.patterns != 0;
  };
  const bool searches_strings = std::ranges::any_of(rules_.rules(), has_patterns);
  for (RuleId id = 0; id < rules_.rules().size(); ++id) {
    const Rule& rule = rules_[id];
    if (rule.is_any_constant()) continue;
    Production production{id, rule.owner, rule.arguments, rule.size};
    if (order == Order::promise && rule.written) {
      if (rule.callee) {
        production.weight += rules_.branches(id) ? branch_delay : rule.callee->traits.delay;
      }
      if (searches_strings && rule.leaf && rule.leaf->kind == Node::Kind::literal &&
          rule.leaf->sort.is_string()) {
        production.weight += literal_delay;
      }
      if (has_patterns(rule)) {
        Production plain = production;
        for (std::size_t i = 0; i < rule.arguments.size(); ++i) {
          if ((rule.callee->traits.patterns >> i & 1) != 0) {
            plain.arguments[i] = leaves_of(rule.arguments[i]);
          }
        }
        bank_.productions_.push_back(std::move(plain));
        production.weight += pattern_delay;
      }
    }
    by_size_ &= production.weight == rule.size;
    bank_.productions_.push_back(std::move(production));
  }
}

NonterminalId Enumerator::leaves_of(NonterminalId nonterminal) {
  if (rules_.nonterminals()[nonterminal].inner) return nonterminal;
  NonterminalId& leaves = leaves_[nonterminal];
  if (leaves != 0) return leaves;
  leaves = productions_of_.size();
  productions_of_.emplace_back();
  for (const RuleId id : rules_.nonterminals()[nonterminal].rules) {
    if (rules_[id].leaf) bank_.productions_.push_back({id, leaves, {}, rules_[id].size});
  }
  return leaves;
}

/// Moves on to a nonterminal and a level that have candidates left. False if there is none.
bool Enumerator::plan() {
  while (block_ == blocks_.size()) {
    if (std::exchange(planned_, true)) {
      levels_[turns_[turn_]].push_back(bank_.terms_[turns_[turn_]].count());
      if (++turn_ == turns_.size()) {
        if (by_size_ && !skipped_any_) bank_.complete_size_ = level_;
        turn_ = 0;
        ++level_;
      }
    }
    const auto reach = [&](const Production& production) {
      unsigned weight = production.weight;
      for (const NonterminalId argument : production.arguments) {
        const std::vector<TermId>& ends = levels_[argument];
        weight += std::max<long>(std::ranges::lower_bound(ends, ends.back()) - ends.begin() - 1, 0);
      }
      return weight;
    };
    const auto spent = [&](const Production& production) { return reach(production) < level_; };
    skipped_any_ |= level_ > limit::answer_size;
    if (turn_ == 0 &&
        (level_ > limit::answer_size || std::ranges::all_of(bank_.productions_, spent))) {
      planned_ = false;
      return false;
    }
    blocks_.clear();
    block_ = 0;
    for (const std::uint32_t number : productions_of_[turns_[turn_]]) {
      const unsigned weight = bank_.productions_[number].weight;
      if (weight <= level_) add_blocks({number}, 0, level_ - weight, 0);
    }
  }
  return true;
}

/// Adds a block for each way to share out a weight among the arguments from `argument` on.
void Enumerator::add_blocks(Block block, std::size_t argument, unsigned weight_left,
                            unsigned least) {
  const Production& production = bank_.productions_[block.production];
  const std::vector<NonterminalId>& arguments = production.arguments;
  if (argument == arguments.size()) {
    if (weight_left == 0) blocks_.push_back(block);
    return;
  }
  const bool mirrored =
      rules_[production.rule].callee->traits.commutative && arguments[0] == arguments[1];
  const std::vector<TermId>& ends = levels_[arguments[argument]];
  if (argument + 1 == arguments.size()) least = std::max(least, weight_left);
  for (unsigned weight = least; weight <= weight_left && weight + 1 < ends.size(); ++weight) {
    const TermId count = ends[weight + 1] - ends[weight];
    if (count == 0) continue;
    Block next = block;
    next.first[argument] = ends[weight];
    next.count[argument] = count;
    if (count >= next.count[next.inner]) next.inner = argument;
    if (__builtin_mul_overflow(next.total, count, &next.total)) next.total = UINT64_MAX;
    skipped_any_ |= blocks_.size() >= most_blocks;
    if (blocks_.size() >= most_blocks) return;
    add_blocks(next, argument + 1, weight_left - weight, mirrored ? weight : 0);
  }
}

Work Enumerator::cost_of(const Production& production) const {
  const Operator* callee = rules_[production.rule].callee.get();
  if (callee == nullptr) return 10 + rows_;
  if (callee->closure) return 10 + 100 * rows_;
  const Work length = bank_.sample().longest_text();
  if (callee->result.is_string()) return 10 + rows_ * (12 + length / 8);
  if (std::ranges::any_of(callee->parameters, &Sort::is_string)) {
    return 10 + rows_ * (6 + length / 32);
  }
  return 10 + rows_ * (callee->body ? static_cast<Work>(callee->body->symbols) : 1);
}

std::uint64_t Enumerator::run_batch(std::uint64_t most) {
  if (!plan()) return 0;
  const Work end = work_ + std::clamp(work_ / 8, least_batch_work, most_batch_work * pool_.size());
  std::size_t candidates = 0;
  chunks_.clear();
  while (block_ < blocks_.size() && work_ < end && candidates < most) {
    Block& block = blocks_[block_];
    const Work cost = cost_of(bank_.productions_[block.production]);
    const std::size_t count =
        std::min({block.total - block.next, chunk_work / cost + 1, most - candidates});
    chunks_.push_back({&block, block.next, count, candidates});
    candidates += count;
    work_ += count * cost;
    block.next += count;
    if (block.next == block.total) ++block_;
  }
  fingerprints_.resize(candidates);

  // Small batches are not worth waking a thread for.
  const auto run = [&](std::size_t jobs, const ThreadPool::Job& job) {
    if (work_ > 4 * least_batch_work) return pool_.run(jobs, job);
    for (std::size_t number = 0; number < jobs; ++number) job(number, 0);
  };
  run(chunks_.size(),
      [&](std::size_t job, unsigned thread) { run_chunk(chunks_[job], scratch_[thread]); });
  const std::size_t parts = seen_[turns_[turn_]].size();
  run(parts, [&](std::size_t part, unsigned) { sift(candidates, part, parts); });

  Terms& terms = bank_.terms_[turns_[turn_]];
  std::size_t count = terms.count();
  for (Chunk& chunk : chunks_) {
    chunk.first_term = count;
    for (const Scratch& part : scratch_) {
      count += std::ranges::lower_bound(part.fresh, chunk.offset + chunk.count) -
               std::ranges::lower_bound(part.fresh, chunk.offset);
    }
    work_ += (count - chunk.first_term) * cost_of(bank_.productions_[chunk.block->production]);
  }
  terms.values_.grow_to(count * rows_);
  terms.parts_.grow_to(count * (terms.arity_ + 1));
  terms.sizes_.grow_to(count);
  run(chunks_.size(),
      [&](std::size_t job, unsigned thread) { store(chunks_[job], scratch_[thread]); });
  for (const Scratch& scratch : scratch_) skipped_any_ |= scratch.skipped;
  return candidates;
}

Enumerator::Arguments Enumerator::arguments_of(const Block& block, std::uint64_t number) const {
  const std::size_t arity = bank_.productions_[block.production].arguments.size();
  Arguments arguments = block.first;
  if (arity == 0) return arguments;
  arguments[block.inner] += number % block.count[block.inner];
  number /= block.count[block.inner];
  for (std::size_t i = 0; number > 0; ++i) {
    if (i == block.inner) continue;
    arguments[i] += number % block.count[i];
    number /= block.count[i];
  }
  return arguments;
}

bool Enumerator::evaluate(const Production& production, const Word* const* arguments, Word* results,
                          std::size_t lanes, Arena& arena) const {
  const Rule& rule = rules_[production.rule];
  if (rule.callee) return rule.callee->meaning(*rule.callee, {arguments, results, lanes, arena});
  fill_leaf(rule, 0, bank_.sample(), results);
  return true;
}

/// Neighbours in the bank are neighbours in memory, so one call runs many candidates: the inner
/// argument in place, against copies of the others.
void Enumerator::run_chunk(const Chunk& chunk, Scratch& scratch) {
  const Block& block = *chunk.block;
  const Production& production = bank_.productions_[block.production];
  const std::size_t arity = production.arguments.size();
  const Sort sort = bank_.terms_[production.owner].sort();
  const std::size_t tile = std::max<std::size_t>(tile_lanes / rows_, 1);
  scratch.words.resize((arity + 1) * tile * rows_);
  Word* results = scratch.words.data();

  for (std::size_t done = 0; done < chunk.count;) {
    const Arguments terms = arguments_of(block, chunk.begin + done);
    const TermId inner_end = block.first[block.inner] + block.count[block.inner];
    const std::size_t run =
        arity == 0 ? 1 : std::min<std::size_t>(chunk.count - done, inner_end - terms[block.inner]);
    std::array<const Word*, limit::arity> arguments{};
    for (std::size_t i = 0; i < arity; ++i) {
      arguments[i] = bank_.terms_[production.arguments[i]].values(terms[i]);
      if (i == block.inner) continue;
      Word* copies = results + (i + 1) * tile * rows_;
      for (std::size_t copy = 0; copy < std::min(tile, run); ++copy) {
        std::copy_n(arguments[i], rows_, copies + copy * rows_);
      }
      arguments[i] = copies;
    }

    for (std::size_t left = run; left > 0;) {
      const std::size_t count = std::min(tile, left);
      scratch.drafts.clear();
      const bool all_defined =
          evaluate(production, arguments.data(), results, count * rows_, scratch.drafts);
      for (std::size_t i = 0; i < count; ++i, arguments[block.inner] += arity > 0 ? rows_ : 0) {
        Word* values = results + i * rows_;
        Word& print = fingerprints_[chunk.offset + done++];
        if (!all_defined &&
            !evaluate(production, arguments.data(), values, rows_, scratch.drafts)) {
          scratch.skipped = true;
          print = 0;
          continue;
        }
        for (std::size_t row = 0; sort.is_string() && row < rows_; ++row) {
          values[row] = key_of(sort, values[row]);
        }
        print = fingerprint(values, rows_ * sizeof(Word)) | 1;
      }
      left -= count;
    }
  }
}

/// Each part of the fingerprints has a table of its own, so threads never meet.
void Enumerator::sift(std::size_t candidates, unsigned part, unsigned parts) {
  std::vector<std::uint32_t>& own = scratch_[part].own;
  own.resize(candidates + prefetch_distance);
  std::size_t count = 0;
  for (std::size_t i = 0; i < candidates; ++i) {
    own[count] = i;
    const Word print = fingerprints_[i];
    count +=
        static_cast<int>(print != 0) & static_cast<int>((print & UINT32_MAX) * parts >> 32 == part);
  }
  std::fill_n(own.begin() + count, prefetch_distance, 0);

  Seen& seen = seen_[turns_[turn_]][part];
  if (2 * (seen.count + count) >= seen.slots.size()) {
    Buffer<Word> larger(std::bit_ceil(2 * (seen.count + count) + 2));
    Guard guard = guard_;
    for (std::size_t at = 0; at < seen.slots.size(); ++at) {
      guard.tick();
      if (seen.slots[at] != 0) insert(larger, shift_for(larger), seen.slots[at]);
    }
    seen.slots = std::move(larger);
  }
  const int shift = shift_for(seen.slots);
  std::vector<std::uint32_t>& fresh = scratch_[part].fresh;
  fresh.resize(count);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    __builtin_prefetch(&seen.slots[fingerprints_[own[i + prefetch_distance]] >> shift]);
    fresh[kept] = own[i];
    kept += insert(seen.slots, shift, fingerprints_[own[i]]) ? 1 : 0;
  }
  fresh.resize(kept);
  seen.count += kept;
}

/// Running the few that are kept a second time costs less than holding the values of all.
void Enumerator::store(const Chunk& chunk, Scratch& scratch) {
  std::vector<std::uint32_t> kept;
  for (const Scratch& part : scratch_) {
    const auto middle =
        kept.insert(kept.end(), std::ranges::lower_bound(part.fresh, chunk.offset),
                    std::ranges::lower_bound(part.fresh, chunk.offset + chunk.count));
    std::inplace_merge(kept.begin(), middle, kept.end());
  }
  const Production& production = bank_.productions_[chunk.block->production];
  Terms& terms = bank_.terms_[production.owner];
  TermId term = chunk.first_term;
  for (const std::uint32_t candidate : kept) {
    const Arguments parts = arguments_of(*chunk.block, chunk.begin + candidate - chunk.offset);
    std::uint32_t* record = &terms.parts_[term * (terms.arity_ + 1)];
    *record = chunk.block->production;
    unsigned size = rules_[production.rule].size;
    std::array<const Word*, limit::arity> arguments{};
    for (std::size_t i = 0; i < production.arguments.size(); ++i) {
      const Terms& source = bank_.terms_[production.arguments[i]];
      arguments[i] = source.values(record[i + 1] = parts[i]);
      size += source.size(parts[i]);
    }
    evaluate(production, arguments.data(), &terms.values_[term * rows_], rows_, scratch.kept);
    terms.sizes_[term++] = size;
  }
}

std::size_t Enumerator::terms() const {
  std::size_t count = 0;
  for (const Terms& terms : bank_.terms_) count += terms.count();
  return count;
}

std::size_t Enumerator::most_bytes_per_term() const {
  return 100 + rows_ * (sizeof(Word) + 2 * sizeof(wchar_t) * bank_.sample().longest_text());
}

std::size_t Enumerator::bytes() const {
  std::size_t bytes = 0;
  for (const Terms& terms : bank_.terms_) bytes += terms.count() * terms.bytes_each();
  for (const Scratch& scratch : scratch_) bytes += scratch.kept.bytes();
  for (const std::vector<Seen>& parts : seen_) {
    for (const Seen& seen : parts) bytes += seen.slots.size() * sizeof(Word);
  }
  return bytes;
}

}  // namespace ostend::grammar
