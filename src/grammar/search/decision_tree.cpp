#include "grammar/search/decision_tree.hpp"

#include <algorithm>
#include <cmath>

#include "core/simd.hpp"

namespace ostend::grammar {
namespace {

using RowSet = std::vector<Word>;

/// About what the branch and the condition add to the size, for each term in a tree.
constexpr double size_of_a_branch = 8;

/// The information that a condition has to gain for each unit of its size.
constexpr double bits_per_size = 0.5;

/// The shares of the effort for deducing one term, and one condition.
constexpr double term_share = 1.0 / 32;
constexpr double condition_share = 1.0 / 16;

constexpr int failures_to_widen = 3;
constexpr unsigned tallest = 200;

bool has(const Word* set, Row row) { return (set[row / 64] >> row % 64 & 1) != 0; }
void flip(Word* set, Row row) { set[row / 64] ^= Word{1} << row % 64; }

std::size_t common(const RowSet& rows, const Word* other) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) count += std::popcount(rows[i] & other[i]);
  return count;
}

std::size_t count_of(const RowSet& rows) { return common(rows, rows.data()); }

RowSet within(RowSet rows, const Word* other, bool inside = true) {
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] &= inside ? other[i] : ~other[i];
  return rows;
}

RowSet without(RowSet rows, const Word* other) { return within(std::move(rows), other, false); }

/// The wants of a goal on every row of the sample, side by side for vector instructions.
struct Filter {
  std::vector<Word> value;
  std::vector<Word> care;
  std::vector<Word> extent;
};

OSTEND_WIDE Word apply(const Filter& filter, const Word* values, Word* passed) {
  Word any = 0;
  for (std::size_t begin = 0, rows = filter.value.size(); begin < rows; begin += 64) {
    Word bits = 0;
    for (Word i = 0, count = std::min<Word>(64, rows - begin); i < count; ++i) {
      const std::size_t row = begin + i;
      bits |= Word{(values[row] & filter.care[row]) - filter.value[row] <= filter.extent[row]} << i;
    }
    any |= passed[begin / 64] = bits;
  }
  return any;
}

}  // namespace

class DecisionTree {
 public:
  DecisionTree(Deducer& deducer, const Goal& goal, Scope scope, RuleId branch)
      : deducer_(deducer),
        bank_(deducer.bank_),
        goal_(goal),
        scope_(scope.straight()),
        branch_(branch),
        rows_(bank_.sample().rows()),
        places_(rows_),
        covers_{(rows_ + 63) / 64},
        all_(covers_.words),
        scratch_(covers_.words),
        filter_{std::vector<Word>(rows_, 1), std::vector<Word>(rows_), std::vector<Word>(rows_)} {
    for (std::size_t at = 0; at < goal.size(); ++at) {
      const Row row = goal.rows[at];
      Want want = goal.relation != nullptr ? Want::anything() : goal.wants[at];
      if (goal.sort.is_string()) want.care &= ~low_bits(address_bits);  // Only its length.
      places_[row] = at;
      flip(all_.data(), row);
      filter_.value[row] = want.value & want.care;
      filter_.care[row] = want.care;
      filter_.extent[row] = want.extent;
      filter_suffices_ &= want.care != 0 && want.members == nullptr && !goal.sort.is_string();
    }
    for (std::size_t count = 0; count <= goal.size(); ++count) {
      n_log_n_.push_back(count > 0 ? count * std::log2(count) : 0);
    }
  }

  Found build() {
    if (goal_.size() < 2 || deducer_.tired()) return {};
    const Terms& terms = bank_[goal_.nonterminal];
    const double effort =
        goal_.relation != nullptr ? scope_.effort / static_cast<double>(rows_) : 4 * scope_.effort;
    const std::size_t count =
        std::min(Deducer::reach(terms, effort + 16), deducer_.guard_.memory_left() / (256 + rows_));
    for (TermId term = 0; term < count; ++term) {
      if (terms.size(term) < scope_.size) add_leaf(terms.values(term), {terms.size(term), term});
    }
    return choose_leaves() ? grow(all_, scope_.size, 0) : Found();
  }

 private:
  /// A term of the bank, or one that was deduced.
  struct Leaf {
    unsigned size;
    TermId term;
    Found deduced;
  };

  struct Split {
    double score = INFINITY;
    double impurity = INFINITY;
    RowSet yes;
    Found condition;
  };

  /// Keeps the smallest leaf for each set of rows. Returns the rows that this one is right on.
  const RowSet& add_leaf(const Word* values, Leaf leaf) {
    RowSet& right = scratch_;
    deducer_.charge(6 + rows_ / 4);
    if (apply(filter_, values, right.data()) == 0) return right;
    for (std::size_t word = 0; word < right.size() && !filter_suffices_; ++word) {
      for (Word bits = right[word]; bits != 0; bits &= bits - 1) {
        const Row row = 64 * word + std::countr_zero(bits);
        deducer_.work_ += goal_.relation != nullptr ? 100 : 3;
        if (!goal_.admits(places_[row], values[row])) flip(right.data(), row);
      }
    }
    if (count_of(right) == 0) return right;
    deducer_.charge(25);
    const Word key = fingerprint(right.data(), right.size() * sizeof(Word));
    const auto [known, is_new] = numbers_.try_emplace(key, leaves_.size());
    if (is_new) {
      leaves_.push_back(std::move(leaf));
      covers_.bits.insert(covers_.bits.end(), right.begin(), right.end());
    } else if (leaf.size < leaves_[known->second].size) {
      leaves_[known->second] = std::move(leaf);
    }
    return right;
  }

  /// The leaf that is right on the most of the rows for its size.
  std::optional<std::size_t> best_leaf(const RowSet& rows) {
    deducer_.charge(3 * leaves_.size());
    std::optional<std::size_t> best;
    double best_merit = 0;
    for (std::size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
      const double merit = static_cast<double>(common(rows, covers_[leaf])) /
                           (leaves_[leaf].size + size_of_a_branch);
      if (merit > best_merit) best = leaf;
      best_merit = std::max(best_merit, merit);
    }
    return best;
  }

  Goal goal_on(const RowSet& rows) const {
    Goal part{goal_.nonterminal, goal_.sort, {}, {}, goal_.relation};
    for (std::size_t at = 0; at < goal_.size(); ++at) {
      if (has(rows.data(), goal_.rows[at])) part.add(goal_.rows[at], goal_.wants[at]);
    }
    return part;
  }

  /// Deduces a leaf for the rows, and returns all that it is right on.
  std::optional<RowSet> deduce_leaf(const RowSet& rows, unsigned taken) {
    Found found = deducer_.solve(goal_on(rows), scope_.part(taken, term_share));
    const std::vector<Word> values = found ? deducer_.values_of(found->steps) : std::vector<Word>();
    if (values.empty()) return {};
    const unsigned size = found->size;
    return add_leaf(values.data(), {size, 0, std::move(found)});
  }

  /// Deduces leaves for more and more of the rows that are left, from those of the best so far.
  void widen(const RowSet& left, unsigned taken) {
    const std::optional<std::size_t> best = best_leaf(left);
    RowSet held = best ? within(left, covers_[*best]) : RowSet(left.size());
    if (held == left || (left != all_ && deduce_leaf(left, taken))) return;
    int failures_left = failures_to_widen;
    for (const Row row : goal_.rows) {
      if (!has(left.data(), row) || has(held.data(), row)) continue;
      flip(held.data(), row);
      if (const std::optional<RowSet> right = deduce_leaf(held, taken)) {
        held = within(left, right->data());
        continue;
      }
      flip(held.data(), row);
      if (--failures_left == 0 || count_of(held) == 0) return;
    }
  }

  /// A greedy cover of the rows. False if there is none within the size.
  bool choose_leaves() {
    unsigned taken = 0;
    for (RowSet left = all_; count_of(left) > 0;) {
      if (goal_.relation == nullptr) widen(left, taken);
      const std::optional<std::size_t> best = best_leaf(left);
      if (!best) return false;
      chosen_.push_back(*best);
      left = without(left, covers_[*best]);
      taken += leaves_[*best].size + 2;
      if (taken > scope_.size + 2) return false;
    }
    return true;
  }

  Found smallest_leaf(const RowSet& rows) {
    deducer_.charge(2 * leaves_.size());
    const std::size_t count = count_of(rows);
    const Leaf* best = nullptr;
    for (std::size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
      if (common(rows, covers_[leaf]) < count) continue;
      if (best == nullptr || leaves_[leaf].size < best->size) best = &leaves_[leaf];
    }
    if (best == nullptr) return {};
    return best->deduced ? best->deduced : bank_.derivation(goal_.nonterminal, best->term);
  }

  /// Of the chosen leaves, those that the rows need, the widest first.
  std::vector<const Word*> labels_of(RowSet rows) const {
    std::vector<const Word*> labels;
    while (count_of(rows) > 0) {
      const auto width = [&](std::size_t leaf) { return common(rows, covers_[leaf]); };
      labels.push_back(covers_[std::ranges::max(chosen_, {}, width)]);
      rows = without(rows, labels.back());
    }
    return labels;
  }

  /// The bits that it takes to name a leaf for each row. A row that several leaves are right on
  /// counts for the one that has the most rows, or else for the first.
  double impurity(RowSet& rows, std::span<const Word* const> labels) const {
    double bits = n_log_n_[count_of(rows)];
    const auto take = [&](const Word* label) {
      bits -= n_log_n_[common(rows, label)];
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i] &= ~label[i];
    };
    take(std::ranges::max(labels, {}, [&](const Word* label) { return common(rows, label); }));
    for (const Word* label : labels) take(label);
    return bits;
  }

  /// Whether the condition is the best so far.
  bool consider(Split& best, const RowSet& rows, std::span<const Word* const> labels,
                const Word* truth, unsigned size) {
    const std::size_t passed = common(rows, truth);
    if (passed == 0 || passed == count_of(rows)) return false;
    deducer_.work_ += 3 * labels.size() * rows.size() + 10;
    double bits = 0;
    for (const Word side : {Word{0}, all_bits}) {
      for (std::size_t i = 0; i < rows.size(); ++i) scratch_[i] = rows[i] & (truth[i] ^ side);
      bits += impurity(scratch_, labels);
      if (bits + bits_per_size * size >= best.score) return false;
    }
    best = {bits + bits_per_size * size, bits, within(rows, truth)};
    return true;
  }

  Split best_split(const RowSet& rows, unsigned size) {
    const NonterminalId tests = deducer_.rules_[branch_].arguments[0];
    const RowSets& truths = deducer_.indexes_.conditions(tests);
    const std::vector<const Word*> labels = labels_of(rows);
    const std::size_t count =
        std::min(Deducer::reach(bank_[tests], scope_.effort + 64), truths.count());
    Split best;
    std::optional<TermId> from_bank;
    for (TermId term = 0; term < count; ++term) {
      if (bits_per_size * bank_[tests].size(term) >= best.score) continue;
      deducer_.charge(4);
      if (consider(best, rows, labels, truths[term], bank_[tests].size(term))) from_bank = term;
    }
    if (from_bank) best.condition = bank_.derivation(tests, *from_bank);

    // Where the bank has no clean condition, one that sets a leaf's rows apart may be deduced.
    const double share =
        condition_share * static_cast<double>(count_of(rows)) / static_cast<double>(goal_.size());
    for (std::size_t i = 0; i < std::min<std::size_t>(labels.size(), 3) && best.impurity > 1e-6;
         ++i) {
      RowSet only = within(rows, labels[i]);
      for (const Word* other : labels) only = other == labels[i] ? only : without(only, other);
      Goal apart = deducer_.empty_goal(tests);
      for (const Row row : goal_.rows) {
        if (has(only.data(), row)) apart.add(row, Want::exactly(boolean_sort, 1));
        if (has(rows.data(), row) && !has(labels[i], row)) {
          apart.add(row, Want::exactly(boolean_sort, 0));
        }
      }
      const double worthwhile = std::min<double>(size, best.score / bits_per_size);
      Found condition =
          deducer_.solve(apart, {static_cast<unsigned>(worthwhile), scope_.effort * share});
      const std::vector<Word> values =
          condition ? deducer_.values_of(condition->steps) : std::vector<Word>();
      if (values.empty()) continue;
      RowSet truth(rows.size());
      for (Row row = 0; row < rows_; ++row) truth[row / 64] |= values[row] << row % 64;
      if (consider(best, rows, labels, truth.data(), condition->size)) {
        best.condition = std::move(condition);
      }
    }
    return best;
  }

  Found grow(const RowSet& rows, unsigned size, unsigned height) {
    if (Found leaf = smallest_leaf(rows)) return leaf->size <= size ? leaf : Found();
    if (size < 4 || height > tallest) return {};
    const Split split = best_split(rows, size);
    if (!split.condition) return deducer_.solve(goal_on(rows), {size, scope_.effort * term_share});
    const unsigned taken = deducer_.rules_[branch_].size + split.condition->size;
    if (taken + 2 > size) return {};
    const Found yes = grow(split.yes, size - taken - 1, height + 1);
    if (!yes) return {};
    const Found no = grow(without(rows, split.yes.data()), size - taken - yes->size, height + 1);
    return deducer_.compose(branch_, {&split.condition, &yes, &no});
  }

  Deducer& deducer_;
  const Bank& bank_;
  const Goal& goal_;
  Scope scope_;
  RuleId branch_;
  std::size_t rows_;
  std::vector<std::size_t> places_;  ///< Of each row in the goal.

  std::vector<Leaf> leaves_;
  RowSets covers_;  ///< For each leaf, the rows that it is right on.
  absl::flat_hash_map<Word, std::size_t> numbers_;
  std::vector<std::size_t> chosen_;

  RowSet all_;
  RowSet scratch_;
  Filter filter_;
  bool filter_suffices_ = true;
  std::vector<double> n_log_n_;
};

Found decision_tree(Deducer& deducer, const Goal& goal, Scope scope, RuleId branch) {
  return DecisionTree(deducer, goal, scope, branch).build();
}

}  // namespace ostend::grammar
