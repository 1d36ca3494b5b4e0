#include "grammar/search/deducer.hpp"

#include <algorithm>
#include <cmath>

#include "grammar/search/decision_tree.hpp"
#include "grammar/search/deduce_strings.hpp"

namespace ostend::grammar {
namespace {

/// The shares of its effort that a goal hands to the argument of a unary operator, and to the other
/// argument beside the first term of the bank. Beside the nth term it is an nth of that.
constexpr double unary_share = 0.18;
constexpr double peel_share = 1.0 / 32;

/// The same for what the most promising term leaves. Any string can be taken apart from its front,
/// so that loses little effort on the way.
constexpr double mask_share = 0.125;
constexpr double prefix_share = 0.7;
constexpr double suffix_share = 0.2;

constexpr std::size_t most_memos = 1 << 16;
constexpr unsigned deepest = 200;

bool splits(const Rule& rule) {
  return rule.is(Role::conjunction) || rule.is(Role::disjunction) || rule.is(Role::concatenation);
}

/// The characters or bits that a goal asks for.
std::size_t demand_of(const Goal& goal) {
  std::size_t demand = 0;
  for (const Want& want : goal.wants) {
    demand += goal.sort.is_string() ? text_of(want.value).size() : std::popcount(want.care);
  }
  return demand;
}

}  // namespace

Deducer::Deducer(const Bank& bank, Indexes& indexes, Guard guard, Work most_work, Share share)
    : bank_(bank),
      rules_(bank.rules()),
      indexes_(indexes),
      guard_(std::move(guard)),
      most_work_(most_work),
      share_(share),
      evaluator_(rules_, bank.sample()) {}

Found Deducer::solve(const Goal& goal, Scope scope) {
  if (scope.size == 0 && !rules_.nonterminals()[goal.nonterminal].inner) return {};
  charge(100 + 4 * goal.size());
  Attempt attempt{goal, scope, look_up(goal, scope)};
  if (!attempt.best) attempt.offer(constant(goal));
  if (attempt.best || scope.size <= bank_.complete_size() || scope.effort < least_effort ||
      tired() || depth_ > deepest) {
    return attempt.best;
  }

  // A goal that is being worked on counts as failed, which cuts circles short.
  charge(100 + 8 * goal.size());
  const Word key = goal.fingerprint() + (scope.branches ? 1 : 0) + (scope.shared ? 2 : 0);
  if (memo_.size() > std::min(most_memos, guard_.memory_left() / 1024)) memo_.clear();
  Memo& memo = memo_[key];
  if (2 * memo.effort >= scope.effort && (memo.found || memo.size >= scope.size)) {
    attempt.offer(memo.found);
    return attempt.best;
  }
  attempt.offer(std::exchange(memo, {scope.effort, scope.size}).found);
  ++depth_;
  deduce(attempt);
  --depth_;
  memo_[key] = {scope.effort, scope.size, attempt.best};
  return attempt.best;
}

void Deducer::deduce(Attempt& attempt) {
  const Goal& goal = attempt.goal;
  const std::vector<RuleId>& rules = rules_.nonterminals()[goal.nonterminal].rules;
  const bool branches = attempt.scope.branches;
  if (branches) attempt.offer(solve(goal, attempt.scope.straight()));

  if (goal.relation == nullptr) {
    // Joins come first: they are quick, and what they find bounds the rest.
    const std::vector<Side> sides = sides_of(goal.nonterminal);
    std::optional<Index> own_index;
    std::vector<Lead> leads;
    for (const Side side : sides) {
      if (!branches && !splits(rules_[side.rule])) join(attempt, side, own_index, leads);
    }
    follow(attempt, leads, lead_share);
    for (const RuleId id : rules) {
      const Rule& rule = rules_[id];
      if (rule.arguments.size() != 1 || rule.callee->traits.inverse == nullptr) continue;
      Goal inner;
      const bool converts = rules_.sort(rule.arguments[0]) != goal.sort;
      if ((branches && !converts) || !invert(goal, {id, 0}, nullptr, inner)) continue;
      Scope scope = attempt.scope.part(rule.size, converts ? 1 : unary_share);
      scope.shared = attempt.scope.shared;
      const Found argument = solve(inner, scope);
      attempt.offer(compose(id, {&argument}));
    }
    for (const RuleId id : rules) deduce_strings(*this, attempt, id);
    for (const Side side : sides) {
      if (splits(rules_[side.rule])) {
        if (!branches || goal.sort.is_string()) split(attempt, side);
      } else if (!branches || rules_.sort(rules_[side.rule].arguments[0]) != goal.sort) {
        peel(attempt, side);
      }
    }
  }

  for (const RuleId id : rules) {
    if (!branches || !rules_.branches(id) || bank_.sample().coupled() || !takes(attempt, 1)) {
      continue;
    }
    attempt.offer(decision_tree(*this, goal, attempt.scope.part(0), id));
  }
}

Found Deducer::constant(const Goal& goal) {
  const RuleId last = rules_.nonterminals()[goal.nonterminal].rules.back();
  if (!rules_[last].is_any_constant() || goal.relation != nullptr || goal.size() == 0) return {};
  Word value = goal.wants[0].value;
  for (const Want& want : goal.wants) {
    if (goal.sort.is_bits()) value |= want.value;
    if (goal.sort == integer_sort) value = std::max<std::int64_t>(value, want.value);
  }
  for (std::size_t at = 0; at < goal.size(); ++at) {
    if (!goal.admits(at, value)) return {};
  }
  return Derivation{{{last, rules_.keep(goal.sort, value)}}, rules_[last].size};
}

std::vector<Deducer::Side> Deducer::sides_of(NonterminalId nonterminal) const {
  std::vector<Side> sides;
  for (const RuleId id : rules_.nonterminals()[nonterminal].rules) {
    const Rule& rule = rules_[id];
    if (rule.arguments.size() != 2 || rule.callee->traits.inverse == nullptr) continue;
    const bool mirrored = rule.callee->traits.commutative && rule.arguments[0] == rule.arguments[1];
    for (const unsigned unknown : {1, 0}) {
      const bool fixed = rules_.nonterminals()[rule.arguments[unknown]].inner &&
                         !rules_.nonterminals()[rule.arguments[1 - unknown]].inner &&
                         bank_[rule.arguments[unknown]].count() == 1;
      if (!fixed && (unknown == 1 || !mirrored)) sides.push_back({id, unknown});
    }
  }
  return sides;
}

bool Deducer::invert(const Goal& goal, Side side, const Word* other, Goal& into) {
  const Rule& rule = rules_[side.rule];
  into.nonterminal = rule.arguments[side.unknown];
  into.sort = rules_.sort(into.nonterminal);
  into.rows.clear();
  into.wants.clear();
  for (std::size_t at = 0; at < goal.size(); ++at) {
    Want want = goal.wants[at];
    work_ += 4;
    const Word known = other != nullptr ? other[goal.rows[at]] : 0;
    if (!rule.callee->traits.inverse(*rule.callee, side.unknown, known, want)) return false;
    if (into.rows.empty()) {
      into.rows.reserve(goal.size());
      into.wants.reserve(goal.size());
    }
    into.add(goal.rows[at], want);
  }
  return true;
}

void Deducer::follow(Attempt& attempt, std::vector<Lead>& leads, double first_share, bool shared) {
  std::ranges::stable_sort(leads, std::greater(), &Lead::merit);
  for (std::size_t rank = 0; rank < leads.size() && !tired(); ++rank) {
    const double share = first_share / std::pow(rank + 1, attempt.goal.sort.is_string() ? 2 : 1.5);
    if (rank > 0 && share * attempt.scope.effort < least_effort / 2) break;
    if (shared && rank > 0 && !takes(attempt, rank)) continue;
    descend(attempt, leads[rank].side, leads[rank].term, share, shared && rank == 0);
  }
}

/// Where any term can be one argument, it tries the smallest, and deduces the other.
void Deducer::peel(Attempt& attempt, Side side) {
  const Rule& rule = rules_[side.rule];
  const NonterminalId known = rule.arguments[1 - side.unknown];
  const Terms& others = bank_[known];
  if (rules_.nonterminals()[known].inner && others.count() == 1) {
    if (takes(attempt, side.rule)) descend(attempt, side, 0, unary_share);
    return;
  }
  // A join has tried those that leave no effort for more than a lookup, where it could.
  const bool joined = rules_.sort(rule.arguments[side.unknown]) == attempt.goal.sort;
  const double effort = attempt.scope.effort * peel_share;
  const std::size_t count = reach(others, joined ? effort / least_effort : effort);
  for (TermId other = 0; other < count && !tired(); ++other) {
    if (takes(attempt, side.rule + side.unknown + other)) {
      descend(attempt, side, other, peel_share / (other + 1));
    }
  }
}

/// Few terms can be an argument of `and`, `or` or a concatenation, and each settles a part of the
/// goal. It pairs them up, and goes on from those that settle the most.
void Deducer::split(Attempt& attempt, Side side) {
  const Goal& goal = attempt.goal;
  const Rule& rule = rules_[side.rule];
  const NonterminalId known = rule.arguments[1 - side.unknown];
  const Terms& others = bank_[known];
  // Most of the work on a string is below its best prefix, so the threads share that goal too.
  const bool shared = attempt.scope.shared && goal.sort.is_string();
  if (tired() || !(shared || takes(attempt, side.rule + side.unknown))) return;

  std::vector<Lead> operands;
  const double effort = attempt.scope.effort;
  // The goal of the whole sample is worth one pass over the whole bank.
  const double to_read = &goal == &bank_.sample().goal() ? others.count() : 2 * effort + 32;
  const std::size_t demand = demand_of(goal);
  const Work most = work_ + static_cast<Work>(16 * to_read) + 64 * goal.size();
  Goal inner;
  for (TermId term = 0, count = reach(others, to_read); term < count && work_ < most; ++term) {
    guard_.tick();
    if (rule.size + others.size(term) >= attempt.scope.size) continue;
    if (!invert(goal, side, others.values(term), inner)) continue;
    const std::size_t settled = demand - demand_of(inner);
    if (settled > 0) operands.push_back({side, term, merit(settled, others.size(term))});
  }

  // Each argument has to pass the test that these have passed.
  if (rule.callee->traits.commutative && rule.arguments[0] == rule.arguments[1]) {
    const Work end = work_ + static_cast<Work>(16 * effort);
    for (std::size_t first = 0; first < operands.size() && work_ < end; ++first) {
      const TermId other = operands[first].term;
      invert(goal, side, others.values(other), inner);
      charge(2 * (operands.size() - first));
      for (const Lead& second : std::span(operands).subspan(first)) {
        if (!inner.met_by(others.values(second.term))) continue;
        offer_pair(attempt, side, other, bank_.derivation(known, second.term));
        break;
      }
    }
  }

  follow(attempt, operands,
         !goal.sort.is_string() ? mask_share
         : side.unknown == 1    ? prefix_share
                                : suffix_share,
         shared);
}

void Deducer::descend(Attempt& attempt, Side side, TermId other, double share, bool shared) {
  const Rule& rule = rules_[side.rule];
  const Terms& others = bank_[rule.arguments[1 - side.unknown]];
  const unsigned taken = rule.size + others.size(other);
  Goal inner;
  if (taken >= attempt.scope.size || !invert(attempt.goal, side, others.values(other), inner)) {
    return;
  }
  Scope scope = attempt.scope.part(taken, share);
  scope.shared = shared;
  offer_pair(attempt, side, other, solve(inner, scope));
}

void Deducer::offer_pair(Attempt& attempt, Side side, TermId other, const Found& deduced) {
  if (!deduced) return;
  const Found known = bank_.derivation(rules_[side.rule].arguments[1 - side.unknown], other);
  attempt.offer(side.unknown == 0 ? compose(side.rule, {&deduced, &known})
                                  : compose(side.rule, {&known, &deduced}));
}

Found Deducer::compose(RuleId rule, std::initializer_list<const Found*> arguments) const {
  if (!std::ranges::all_of(arguments, &Found::has_value)) return {};
  Derivation whole{{{rule}}, rules_[rule].size};
  for (const Found* argument : arguments) {
    whole.steps.insert(whole.steps.end(), (*argument)->steps.begin(), (*argument)->steps.end());
    whole.size += (*argument)->size;
  }
  return whole;
}

std::vector<Word> Deducer::values_of(std::span<const Step> steps) {
  const std::size_t rows = bank_.sample().rows();
  charge(steps.size() * (10 + rows * (bank_.sample().longest_text() > 0 ? 6 : 1)));
  const Word* values = evaluator_.run(steps, texts_);
  return values != nullptr ? std::vector(values, values + rows) : std::vector<Word>();
}

}  // namespace ostend::grammar
