#include "grammar/search/subtree_landscape.hpp"

#include <array>
#include <cmath>

#include "grammar/search/cost.hpp"

namespace ostend::grammar {
namespace {

/// Rules with one more argument are together this much less likely, so that a subtree mostly ends
/// after a few rules.
constexpr double chance_per_argument = 0.45;

}  // namespace

using search::Candidate;

SubtreeLandscape::SubtreeLandscape(const Rules& rules, const Sample& sample, std::size_t most_rules)
    : rules_(rules),
      sample_(sample),
      most_rules_(most_rules),
      chances_(rules.rules().size()),
      alike_(rules.rules().size()),
      evaluator_(rules, sample) {
  for (const Nonterminal& nonterminal : rules.nonterminals()) {
    std::vector<RuleId> listed = nonterminal.rules;
    std::erase_if(listed, [&](RuleId id) { return rules[id].is_any_constant(); });
    std::array<double, limit::arity + 1> counts{};
    for (const RuleId id : listed) ++counts[rules[id].arguments.size()];

    double total = 0;
    std::vector<Slot>& slots = slots_.emplace_back();
    for (const RuleId id : listed) {
      const std::vector<NonterminalId>& arguments = rules[id].arguments;
      total += chances_[id] =
          std::pow(chance_per_argument, arguments.size()) / counts[arguments.size()];
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (arguments[i] == rules[id].owner) slots.push_back({id, i});
      }
      for (const RuleId other : listed) {
        if (rules[other].arguments == arguments) alike_[id].push_back(other);
      }
    }
    for (const RuleId id : listed) chances_[id] /= total;
  }
}

SubtreeLandscape::Subtree SubtreeLandscape::subtree(const Candidate& term, std::size_t at) const {
  std::size_t end = at;
  for (std::size_t open = 1; open > 0; --open) open += rules_[term[end++]].arguments.size();
  return Subtree(term).subspan(at, end - at);
}

double SubtreeLandscape::log_chance(Subtree rules) const {
  double sum = 0;
  for (const RuleId id : rules) sum += std::log(chances_[id]);
  return sum;
}

/// It stops once the term is too large. That proposal is then refused, which keeps the ratio exact.
void SubtreeLandscape::grow(NonterminalId nonterminal, Random& random) {
  if (grown_.size() > most_rules_) return;
  double left = random.uniform();
  RuleId chosen = 0;
  for (const RuleId id : rules_.nonterminals()[nonterminal].rules) {
    if (chances_[id] > 0) chosen = id;
    left -= chances_[id];
    if (left < 0) break;
  }
  grown_.push_back(chosen);
  for (const NonterminalId argument : rules_[chosen].arguments) grow(argument, random);
}

void SubtreeLandscape::replace(const Candidate& term, Subtree old, Subtree fresh) {
  proposal_.clear();
  if (term.size() - old.size() + fresh.size() > most_rules_) return;
  proposal_.insert(proposal_.end(), term.data(), old.data());
  proposal_.insert(proposal_.end(), fresh.begin(), fresh.end());
  proposal_.insert(proposal_.end(), old.data() + old.size(), term.data() + term.size());
}

double SubtreeLandscape::regrow(Subtree old, Random& random) {
  grown_.clear();
  grow(rules_[old[0]].owner, random);
  replace(current_, old, grown_);
  return log_chance(old) - log_chance(grown_);
}

double SubtreeLandscape::relabel(Subtree old, Random& random) {
  replace(current_, old.first(1), {&random.pick(alike_[old[0]]), 1});
  return 0;
}

double SubtreeLandscape::wrap(Subtree old, Random& random) {
  const std::vector<Slot>& slots = slots_[rules_[old[0]].owner];
  if (slots.empty()) return relabel(old, random);
  const auto [id, kept] = random.pick(slots);
  grown_.assign(1, id);
  for (std::size_t i = 0; i < rules_[id].arguments.size(); ++i) {
    if (i == kept) grown_.insert(grown_.end(), old.begin(), old.end());
    if (i != kept) grow(rules_[id].arguments[i], random);
  }
  replace(current_, old, grown_);
  const double siblings = log_chance(Subtree(grown_).subspan(1)) - log_chance(old);
  const auto ways_back = static_cast<double>(std::ranges::count(slots, id, &Slot::rule));
  return std::log(static_cast<double>(slots.size()) / ways_back) - siblings;
}

double SubtreeLandscape::unwrap(Subtree old, Random& random) {
  const std::vector<Slot>& slots = slots_[rules_[old[0]].owner];
  const auto own = std::ranges::equal_range(slots, old[0], {}, &Slot::rule);
  if (own.empty()) return relabel(old, random);
  std::size_t at = old.data() - current_.data() + 1;
  for (std::size_t skipped = random.pick(own).argument; skipped > 0; --skipped) {
    at += subtree(current_, at).size();
  }
  const Subtree kept = subtree(current_, at);
  replace(current_, old, kept);
  const double siblings = log_chance(old.subspan(1)) - log_chance(kept);
  return siblings - std::log(static_cast<double>(slots.size()) / static_cast<double>(own.size()));
}

double SubtreeLandscape::propose_move(Random& random) {
  const Subtree old = subtree(current_, random.below(current_.size()));
  const std::size_t move = random.below(5);
  const double log_ratio = move < 2    ? regrow(old, random)
                           : move == 2 ? relabel(old, random)
                           : move == 3 ? wrap(old, random)
                                       : unwrap(old, random);
  if (proposal_.empty()) return 0;
  return log_ratio +
         std::log(static_cast<double>(current_.size()) / static_cast<double>(proposal_.size()));
}

void SubtreeLandscape::propose_fresh(Random& random) {
  grown_.clear();
  grow(Rules::start, random);
  replace(current_, current_, grown_);
}

void SubtreeLandscape::propose_cross(const Candidate& mother, const Candidate& father,
                                     Random& random) {
  const Subtree old = subtree(mother, random.below(mother.size()));
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < father.size(); ++at) {
    if (rules_[father[at]].owner == rules_[old[0]].owner) places.push_back(at);
  }
  replace(mother, old, places.empty() ? old : subtree(father, random.pick(places)));
}

/// A part is a subtree of up to `depth` calls of two arguments. A repair may keep it as an
/// argument.
void SubtreeLandscape::propose_repair(std::size_t depth, std::size_t tries, search::Bound bound,
                                      search::Worker& worker) {
  Random& random = worker.random();
  const Subtree old = subtree(current_, random.below(current_.size()));
  const auto repair = [&] {
    const std::size_t way = random.below(4);
    if (way == 0) return wrap(old, random);
    if (way == 1) return random.chance(0.5) ? relabel(old, random) : unwrap(old, random);
    return old.size() <= 2 * depth + 1 ? regrow(old, random) : wrap(old, random);
  };
  if (tries == 1) return static_cast<void>(repair());

  Candidate best;
  for (std::size_t count = 0; count < tries && worker.spend(); ++count) {
    repair();
    if (proposal_ == current_) continue;
    if (const search::Grade grade = score(bound); bound.admits(grade)) {
      bound.energy = grade.energy(bound.size_price);
      best = proposal_;
      if (grade.cost == 0) break;
    }
  }
  proposal_ = std::move(best);
}

search::Grade SubtreeLandscape::score(search::Bound bound) {
  steps_.clear();
  for (const RuleId id : proposal_) steps_.push_back({id});
  const search::Size size = rules_.size_of(steps_);
  const search::Cost room = bound.energy - bound.size_price * size;
  texts_.clear();
  const Word* values = steps_.empty() || room < 0 ? nullptr : evaluator_.run(steps_, texts_);
  return {values != nullptr ? cost_of(sample_, values, room) : search::infinite, size};
}

double SubtreeLandscape::size_price() const { return price_of_size; }

}  // namespace ostend::grammar
