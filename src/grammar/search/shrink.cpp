// Makes a term smaller from the top down: each part gives way to one of its own arguments, or to
// whatever a deduction finds for the rows that reach it.
#include "grammar/search/deducer.hpp"

namespace ostend::grammar {

void Deducer::shrink(Derivation& term, const Goal& goal, double effort) {
  shrink_at(term.steps, 0, goal, effort / term.size);
  term.size = rules_.size_of(term.steps);
}

/// `effort` is for each unit of size.
void Deducer::shrink_at(std::vector<Step>& steps, std::size_t at, const Goal& goal, double effort) {
  const auto term_at = [&](std::size_t begin) {
    return std::span<const Step>(steps).subspan(begin, rules_.end_of(steps, begin) - begin);
  };
  const unsigned size = rules_.size_of(term_at(at));
  if (size <= 1 || tired()) return;

  Attempt attempt{goal, {size - 1, effort * size, at > 0}};
  if (at > 0) attempt.offer(solve(goal, attempt.scope));
  for (std::size_t i = 0, next = at + 1; i < rules_[steps[at].rule].arguments.size(); ++i) {
    const auto part = term_at(next);
    next += part.size();
    if (rules_[part[0].rule].owner != goal.nonterminal) continue;
    const std::vector<Word> values = values_of(part);
    if (values.empty() || !goal.met_by(values.data())) continue;
    attempt.offer(Derivation{{part.begin(), part.end()}, rules_.size_of(part)});
  }
  if (attempt.best) {
    const auto place = steps.erase(steps.begin() + at, steps.begin() + at + term_at(at).size());
    steps.insert(place, attempt.best->steps.begin(), attempt.best->steps.end());
  }

  for (std::size_t i = 0, next = at + 1; i < rules_[steps[at].rule].arguments.size(); ++i) {
    if (const Goal inner = goal_of_argument(term_at(at), i, goal); inner.size() > 0) {
      shrink_at(steps, next, inner, effort);
    }
    next = rules_.end_of(steps, next);
  }
}

/// What an argument has to give while the others stay as they are. It has no rows if that is
/// unknown.
Goal Deducer::goal_of_argument(std::span<const Step> steps, std::size_t argument,
                               const Goal& goal) {
  const Rule& rule = rules_[steps[0].rule];
  Goal inner = empty_goal(rule.arguments[argument]);
  std::vector<std::vector<Word>> values;
  for (std::size_t begin = 1; begin < steps.size(); begin = rules_.end_of(steps, begin)) {
    values.push_back(values_of(steps.subspan(begin, rules_.end_of(steps, begin) - begin)));
    if (values.back().empty()) return inner;
  }
  const bool branch = rule.is(Role::branch) && !bank_.sample().coupled();
  if (branch && argument > 0) inner.relation = goal.relation;
  const Inverse inverse =
      goal.relation == nullptr && values.size() <= 2 ? rule.callee->traits.inverse : nullptr;

  for (std::size_t at = 0; at < goal.size(); ++at) {
    const Row row = goal.rows[at];
    const Word value = values[argument][row];
    if (branch && argument > 0) {
      if ((values[0][row] != 0) == (argument == 1)) inner.add(row, goal.wants[at]);
      continue;
    }
    if (branch && goal.admits(at, values[1][row]) && goal.admits(at, values[2][row])) continue;
    Want want = goal.wants[at];
    const bool loosened =
        inverse != nullptr && !inner.sort.is_string() &&
        inverse(*rule.callee, argument, values[values.size() - 1 - argument][row], want) &&
        want.admits(value);
    inner.add(row, loosened ? want : Want::exactly(inner.sort, value));
  }
  return inner;
}

}  // namespace ostend::grammar
