#include "sketch/symmetry/windows.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/random.hpp"

namespace ostend::sketch {
namespace {

/// Functions are told apart by this many patterns, and only those that agree are compared on all.
constexpr std::size_t sample_size = 48;

/// How far the order of two cells is followed.
constexpr std::size_t most_later_steps = 64;

std::vector<Pattern> identity(std::size_t count) {
  std::vector<Pattern> patterns(count);
  std::iota(patterns.begin(), patterns.end(), 0);
  return patterns;
}

/// A set of functions on some patterns, each known by a number from which `apply` computes it.
template <class Apply>
class FunctionSet {
 public:
  FunctionSet(std::vector<Pattern> domain, Apply apply, Guard& guard)
      : domain_(std::move(domain)), sample_(domain_), apply_(apply), guard_(guard) {
    if (domain_.size() <= sample_size) return;
    Random random(0);
    sample_.resize(sample_size);
    for (Pattern& pattern : sample_) pattern = random.pick(domain_);
  }

  template <class Function>
  bool contains(Function function) const {
    const auto entry = by_hash_.find(hash(function));
    return entry != by_hash_.end() && std::ranges::any_of(entry->second, [&](std::uint32_t number) {
             const auto known = apply_(number);
             const auto odd = std::ranges::find_if(
                 domain_, [&](Pattern from) { return function(from) != known(from); });
             guard_.tick(odd - domain_.begin());
             return odd == domain_.end();
           });
  }

  void insert(std::uint32_t number) { by_hash_[hash(apply_(number))].push_back(number); }

 private:
  template <class Function>
  std::uint64_t hash(Function function) const {
    guard_.tick(8 + sample_.size());
    std::uint64_t sum = 0;
    for (const Pattern pattern : sample_) sum = (sum + function(pattern)) * 0x9e3779b97f4a7c15;
    return sum;
  }

  std::vector<Pattern> domain_;
  std::vector<Pattern> sample_;
  Apply apply_;
  Guard& guard_;
  absl::flat_hash_map<std::uint64_t, absl::InlinedVector<std::uint32_t, 2>> by_hash_;
};

auto by_move(const Moves& moves) {
  return [&moves](std::uint32_t move) {
    return [row = moves[move]](Pattern from) { return row[from]; };
  };
}

}  // namespace

Windows::Windows(Steps& steps, std::span<const Example> examples, Guard& guard)
    : steps_(steps), examples_(examples), guard_(guard) {}

Windows::Row Windows::patterns_before(std::size_t step) {
  Row patterns = identity(steps_.moves(step)->patterns_before);
  if (step > 0) return patterns;
  std::vector<bool> given(patterns.size());
  for (const Example& example : examples_) {
    guard_.tick(example.inputs.size());
    given[steps_.start_of(example)] = true;
  }
  std::erase_if(patterns, [&](Pattern pattern) { return !given[pattern]; });
  return patterns;
}

std::vector<std::uint32_t> Windows::kept_moves(std::size_t step) {
  const Moves& moves = *steps_.moves(step);
  FunctionSet seen(patterns_before(step), by_move(moves), guard_);
  std::vector<std::uint32_t> kept;
  for (std::uint32_t move = 0; move < moves.size(); ++move) {
    if (seen.contains(by_move(moves)(move))) continue;
    seen.insert(move);
    kept.push_back(move);
  }
  return kept;
}

void Windows::for_each_pair(std::size_t step,
                            const std::function<void(std::uint32_t, std::uint32_t, bool)>& visit) {
  const Moves& first = *steps_.moves(step);
  const Moves& second = *steps_.moves(step + 1);
  const auto by_pair = [&](std::uint32_t pair) {
    return [a = first[pair / second.size()], b = second[pair % second.size()]](Pattern from) {
      return b[a[from]];
    };
  };
  // Two steps that each add a cell can change places if the later steps take the cells either way.
  Row exchanged;
  if (steps_.appends(step + 1)) {
    const std::size_t cell = steps_.shape(step + 1)->sizes_after.size() - 2;
    if (rest_ignores_order(step + 1, cell)) exchanged = exchange(step + 1, cell);
  }

  FunctionSet seen(patterns_before(step), by_pair, guard_);
  for (const std::uint32_t move : kept_moves(step)) {
    for (std::uint32_t next = 0; next < second.size(); ++next) {
      const std::uint32_t pair = move * second.size() + next;
      const auto both = by_pair(pair);
      const auto both_exchanged = [&](Pattern from) { return exchanged[both(from)]; };
      const bool kept =
          !seen.contains(both) && (exchanged.empty() || !seen.contains(both_exchanged));
      if (kept) seen.insert(pair);
      visit(move, next, kept);
    }
  }
}

double Windows::work_for_pairs(std::size_t step) {
  const Moves& first = *steps_.moves(step);
  double work =
      1.0 * first.size() * steps_.moves(step + 1)->size() * (150 + first.patterns_before / 2.0);
  if (!steps_.appends(step + 1)) return work;
  const std::size_t end = std::min(steps_.size(), step + 2 + most_later_steps);
  for (std::size_t later = step + 2; later < end; ++later) work += steps_.work_for_moves(later);
  return work;
}

/// What becomes of each pattern after the step if a cell and the next change places. Empty if their
/// sizes differ.
Windows::Row Windows::exchange(std::size_t step, std::size_t cell) const {
  const std::vector<std::uint32_t>& sizes = steps_.shape(step)->sizes_after;
  if (sizes[cell] != sizes[cell + 1]) return {};
  const int size = static_cast<int>(sizes[cell]);
  const int unit = static_cast<int>(product(std::span(sizes).subspan(cell + 2)));
  Row row = identity(product(sizes) + 1);
  guard_.tick(4 * row.size());
  for (Pattern& pattern : std::span(row).first(row.size() - 1)) {
    pattern += (pattern / unit % size - pattern / unit / size % size) * (size - 1) * unit;
  }
  return row;
}

/// Whether the steps after this one can do the same when a cell and the next have changed places.
bool Windows::rest_ignores_order(std::size_t step, std::size_t cell) {
  const std::size_t next = step + 1;
  if (next == steps_.size() || steps_.size() - next > most_later_steps) return false;
  const auto [known, fresh] = ignores_order_.try_emplace({step, cell}, false);
  if (!fresh) return known->second;
  const Row before = exchange(step, cell);
  const Moves* moves = steps_.moves(next);
  if (before.empty() || moves == nullptr) return false;
  // The next step either undoes the exchange or hands it on.
  return known->second =
             has_same_moves(*moves, before, identity(moves->patterns_after + 1)) ||
             (cell + 1 < steps_.shape(next)->sizes_after.size() && rest_ignores_order(next, cell) &&
              has_same_moves(*moves, before, exchange(next, cell)));
}

/// Whether each move, between these two permutations, is some move.
bool Windows::has_same_moves(const Moves& moves, const Row& before, const Row& after) {
  FunctionSet all(identity(moves.patterns_before), by_move(moves), guard_);
  for (std::uint32_t move = 0; move < moves.size(); ++move) all.insert(move);
  return std::ranges::all_of(std::views::iota(std::size_t{0}, moves.size()), [&](std::size_t move) {
    return all.contains([&, row = moves[move]](Pattern from) { return after[row[before[from]]]; });
  });
}

}  // namespace ostend::sketch
