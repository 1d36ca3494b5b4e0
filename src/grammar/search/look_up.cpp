// Finds the terms of the bank that meet a goal, alone or as the two arguments of an operator.
#include <algorithm>
#include <array>

#include "grammar/search/deducer.hpp"

namespace ostend::grammar {
namespace {

constexpr std::size_t most_pivots = 24;

/// Of the terms that agree with a join on its pivots.
constexpr std::size_t most_tries = 32;

/// A term is a lead if what it leaves of a goal has less than this share of the roughness.
constexpr double smoother = 0.9;

/// Threads share a pass over the bank in stretches of this many terms.
constexpr std::size_t stretch = 256;

/// The bits that the shared indexes go by. A product fixes only the low bits of a factor.
Word usual_care(Sort sort) {
  return sort.is_bits() ? low_bits(std::min(sort.width, sort.width / 2 + 8)) : sort.mask();
}

bool fixes(const Want& want, Word care) { return want.extent == 0 && (want.care & care) == care; }

/// How often neighbouring bits differ: seldom in a small number of either sign, or in a sparse one.
int roughness(Word bits) { return std::popcount(bits ^ bits >> 1); }

int roughness(std::span<const Want> wants) {
  int sum = 0;
  for (const Want& want : wants) sum += roughness(want.value);
  return sum;
}

/// Where the pivots stand among the rows of a goal that has them all.
std::array<Want, most_pivots> wants_at(std::span<const Pivot> pivots, const Goal& goal) {
  std::array<Want, most_pivots> wants{};
  for (std::size_t i = 0, at = 0; i < pivots.size(); ++i) {
    while (goal.rows[at] != pivots[i].row) ++at;
    wants[i] = goal.wants[at];
  }
  return wants;
}

/// The key of the other argument, and the roughness that is wanted of it on the pivots.
struct Probe {
  TermId other;
  int roughness;
  Word key;
};

}  // namespace

std::vector<Pivot> Deducer::pivots_of(const Goal& goal) {
  constexpr int enough_bits = 64;
  constexpr int bits_of_a_count = 16;
  const Word usual = usual_care(goal.sort);
  std::vector<Pivot> pivots;
  int bits = 0;
  for (std::size_t at = 0; at < goal.size() && bits < enough_bits && pivots.size() < most_pivots;
       ++at) {
    const Want& want = goal.wants[at];
    if (want.extent > 0 || goal.relation != nullptr) continue;
    pivots.push_back({goal.rows[at], fixes(want, usual) ? usual : want.care});
    const bool counts = goal.sort.mask() == all_bits && !goal.sort.is_bits();
    bits += counts ? bits_of_a_count : std::popcount(pivots.back().care);
  }
  return pivots;
}

/// There is one on the first rows, which most goals have, and one on each single row.
const Index* Deducer::shared_index(NonterminalId nonterminal, const Goal& goal) {
  const Word usual = usual_care(goal.sort);
  std::vector<Pivot> pivots = pivots_of(goal);
  const auto is_unusual = [&](const Pivot& pivot) { return pivot.care != usual; };
  const bool first_rows = !pivots.empty() && pivots.back().row + 1 == pivots.size() &&
                          std::ranges::none_of(pivots, is_unusual) &&
                          (pivots.size() < goal.size() || goal.size() == bank_.sample().rows());
  if (!first_rows || goal.sort.is_string()) {
    std::erase_if(pivots, is_unusual);
    if (pivots.empty() || goal.sort == boolean_sort) return nullptr;
    pivots.resize(1);
  }
  return &indexes_.index(nonterminal, pivots);
}

Found Deducer::look_up(const Goal& goal, Scope scope) {
  const Terms& terms = bank_[goal.nonterminal];
  Found found;
  Work read = 0;
  const auto visit = [&](TermId term) {
    ++read;
    if (terms.size(term) > scope.size || !goal.met_by(terms.values(term))) return true;
    found = bank_.derivation(goal.nonterminal, term);
    return false;
  };
  if (const Index* index = shared_index(goal.nonterminal, goal)) {
    const auto wants = wants_at(index->pivots(), goal);
    Word key = 0;
    for (std::size_t i = 0; i < index->pivots().size(); ++i) {
      key = Index::extend(key, key_of(goal.sort, wants[i].value) & index->pivots()[i].care);
    }
    index->for_each(key, visit);
    charge(100 + 10 * read);
  } else {
    const std::size_t count =
        reach(terms, goal.relation != nullptr ? scope.effort / 8 : 4 * scope.effort + 64);
    for (TermId term = 0; term < count && visit(term); ++term) {
      charge(goal.relation != nullptr ? 100 : 4);
    }
  }
  return found;
}

/// Meets in the middle: for each term as one argument, it looks the other up by its pivots alone.
/// A term that leaves a much smoother goal has likely taken out a true part of it, and is a lead.
void Deducer::join(Attempt& attempt, Side side, std::optional<Index>& own_index,
                   std::vector<Lead>& leads) {
  const Goal& goal = attempt.goal;
  const Rule& rule = rules_[side.rule];
  const Operator& callee = *rule.callee;
  const NonterminalId target = rule.arguments[side.unknown];
  const Terms& others = bank_[rule.arguments[1 - side.unknown]];
  const Terms& terms = bank_[target];
  if (terms.sort() != goal.sort || others.count() <= 1 || tired()) return;
  const Index* index = index_for_join(attempt, target, own_index);
  if (index == nullptr) return;

  const std::span<const Pivot> pivots = index->pivots();
  const auto wants = wants_at(pivots, goal);
  const std::size_t count = reach(others, attempt.scope.effort);
  const int rough = roughness(goal.wants);
  const auto smooth_enough =
      static_cast<int>(smoother * roughness(std::span(wants).first(pivots.size())));
  std::size_t leads_left =
      goal.sort.is_bits() && count >= least_effort / lead_share ? count / 20 + 8 : 0;
  Goal inner;
  std::array<Probe, stretch> probes;

  for (std::size_t begin = 0; begin < count; begin += stretch) {
    if (!takes(attempt, begin / stretch)) continue;
    if (bank_.complete_size() > 0 && rule.size + others.size(begin) >= attempt.scope.size) return;
    const std::size_t end = std::min(begin + stretch, count);
    charge((end - begin) * (2 + 2 * pivots.size()));

    // All keys come first, so that their misses of the cache overlap.
    std::size_t ready = 0;
    for (TermId other = begin; other < end; ++other) {
      Probe probe{other, 0, 0};
      std::size_t known = 0;
      for (const Word* values = others.values(other); known < pivots.size(); ++known) {
        const auto [row, care] = pivots[known];
        Want want = wants[known];
        if (!callee.traits.inverse(callee, side.unknown, values[row], want) || !fixes(want, care)) {
          break;
        }
        probe.key = Index::extend(probe.key, key_of(goal.sort, want.value) & care);
        probe.roughness += roughness(want.value);
      }
      index->prefetch(probe.key);
      probes[ready] = probe;
      ready += known == pivots.size() ? 1 : 0;
    }

    for (const Probe& probe : std::span(probes).first(ready)) {
      const TermId other = probe.other;
      if (leads_left > 0 && probe.roughness < smooth_enough &&
          invert(goal, side, others.values(other), inner)) {
        --leads_left;
        const int left = roughness(inner.wants);
        if (left < smoother * rough) {
          leads.push_back({side, other, merit(rough - left, others.size(other))});
        }
      }
      std::size_t tries = 0;
      index->for_each(probe.key, [&](TermId term) {
        work_ += 20;
        if (rule.size + others.size(other) + terms.size(term) > attempt.scope.size) return false;
        if (tries == 0 && !invert(goal, side, others.values(other), inner)) return false;
        if (!inner.met_by(terms.values(term))) return ++tries < most_tries;
        offer_pair(attempt, side, other, bank_.derivation(target, term));
        return false;
      });
    }
  }
}

const Index* Deducer::index_for_join(const Attempt& attempt, NonterminalId target,
                                     std::optional<Index>& own_index) {
  const Goal& goal = attempt.goal;
  // One row of small integers would leave too many terms to check.
  const Index* shared = shared_index(target, goal);
  if (shared != nullptr &&
      (shared->pivots().size() > 1 || goal.size() == 1 || goal.sort.is_bits())) {
    return shared;
  }
  if (target != goal.nonterminal) return nullptr;
  if (!own_index) {
    std::vector<Pivot> pivots = pivots_of(goal);
    if (pivots.empty()) return nullptr;
    const std::size_t count =
        std::min(reach(bank_[target], attempt.scope.effort), guard_.memory_left() / 1024);
    charge(200 + count * (8 + pivots.size()));
    own_index.emplace(bank_[target], count, std::move(pivots), guard_);
  }
  return &*own_index;
}

}  // namespace ostend::grammar
