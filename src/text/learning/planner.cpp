#include "text/learning/planner.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace ostend::text {
namespace {

using std::size_t;

constexpr Bits unlimited = std::numeric_limits<Bits>::infinity();

constexpr Bits least_condition = 2;

/// That a reference table has no value for an example's key. It is less than a branch for all such
/// keys, which so takes two examples to show.
constexpr Bits unlisted_key = 6;

/// A weight that belongs to the form of a whole rule.
struct RuleWeight {
  std::string_view name;
  Bits guess;

  operator Bits() const { return weight({"rule", name}, guess); }
  void charge(Bill& bill, float times) const { bill.add({"rule", name}, guess, times); }
};

constexpr RuleWeight a_branch{"a branch", 5};
constexpr RuleWeight falling_through{"no condition", 2};
constexpr RuleWeight memorising{"a branch that spells out one example", 4};
constexpr RuleWeight pointless{"the same in every row", 12};

constexpr size_t most_branches = 8;
constexpr size_t most_plans = 4;
constexpr size_t most_conditions = 10;

/// Planning takes about as much work as invention has, but at least this. It tries so many first
/// branches for each set of examples.
constexpr std::uint64_t least_work = 60'000;
constexpr size_t most_openings = 10;

/// Whether the pieces only spell out the output, for the most part.
bool spells_out(const Concatenation& pieces, std::string_view output) {
  const auto letters = [](std::string_view text) {
    size_t count = 0;
    Pattern::named("alphanumerics").each_match(text, [&](Span run) {
      count += run.end - run.begin;
    });
    return count;
  };
  size_t constant = 0;
  for (const Piece& piece : pieces) constant += letters(piece.constant);
  return constant > 0 && 2 * constant >= letters(output);
}

}  // namespace

Planner::Planner(const Specification& spec, Enumerator& enumerator,
                 std::optional<std::vector<Split>>& splits)
    : spec_(spec),
      enumerator_(enumerator),
      effort_(spec.effort),
      splits_(splits),
      ranker_(spec, enumerator.graph(),
              static_cast<Bits>(spec.effort.budget().options().number("text.margin"))),
      fitter_(spec, enumerator, ranker_) {}

Bits Planner::bound() const {
  Bits best = unlimited;
  for (const Candidate& candidate : candidates_) best = std::min(best, candidate.score);
  return best + ranker_.margin();
}

std::vector<Candidate> Planner::candidates() const {
  std::vector<Candidate> best;
  std::ranges::copy_if(candidates_, std::back_inserter(best),
                       [limit = bound()](const Candidate& other) { return other.score <= limit; });
  std::ranges::stable_sort(best, {}, &Candidate::score);
  return best;
}

void Planner::consider(Candidate candidate) {
  charge_mistakes(candidate);
  if (candidate.bits > bound()) return;
  candidate.score =
      candidate.bits + ranker_.surprise(candidate.program, spec_.all_goals() & ~candidate.mistakes);
  candidates_.push_back(std::move(candidate));
}

Bill::Lines Planner::terms_of(const Candidate& candidate) {
  Bill::Lines lines;
  Bill bill(&lines);
  const DecisionList& program = candidate.program;
  const Mask met = spec_.all_goals() & ~candidate.mistakes;
  ranker_.charge_surprise(program, met, bill);
  memorising.charge(bill, program.size() > 1 ? std::popcount(candidate.memorised) : 0);
  pointless.charge(bill, columns_of(program).empty() && candidate.mistakes == 0);
  a_branch.charge(bill, program.size() - 1.0F);
  for (const Branch& branch : program) {
    if (branch.condition) {
      for (const Clause& clause : branch.condition->clauses) {
        charge(clause.test.steps, bill);
        charge_fit(clause, spec_, bill);
      }
    }
    falling_through.charge(bill, !branch.condition && &branch != &program.back());
    std::vector<const Goal*> goals;
    each_in(met, [&](size_t example) {
      interpreter_.load(spec_.goals[example].inputs);
      interpreter_.run(program);
      if (&program[interpreter_.branch()] == &branch) goals.push_back(&spec_.goals[example]);
    });
    if (!goals.empty()) charge_pieces(branch.pieces, goals, bill);
  }
  return lines;
}

void Planner::charge_pieces(const Concatenation& pieces, std::span<const Goal* const> goals,
                            Bill& bill) {
  size_t written = 0;
  for (const Piece& piece : pieces) {
    std::vector<std::string> texts;
    for (const Goal* goal : goals) {
      Value value;
      interpreter_.load(goal->inputs);
      texts.emplace_back(interpreter_.evaluate(piece, value) ? value.text : "");
    }
    charge_cut(goals[0]->output, written += texts[0].size(), bill);
    charge(piece.steps, bill);
    if (!piece.is_constant()) charge_use(Row(texts.begin(), texts.end()), goals, bill);
  }
}

/// Whether an example with another output differs only in cells that the program does not read. No
/// branch for the cells that it reads can then mend it.
bool Planner::is_ambiguous(const DecisionList& program, const Goal& goal) const {
  const std::vector<size_t> read = columns_of(program);
  return std::ranges::any_of(spec_.goals, [&](const Goal& other) {
    const auto same = [&](size_t column) { return other.inputs[column] == goal.inputs[column]; };
    return other.output != goal.output && other.inputs != goal.inputs &&
           std::ranges::all_of(read, same);
  });
}

void Planner::charge_mistakes(Candidate& candidate) {
  for (size_t example = 0; example < spec_.goals.size(); ++example) {
    const Goal& goal = spec_.goals[example];
    interpreter_.load(goal.inputs);
    const std::optional<std::string_view> result = interpreter_.run(candidate.program);
    if (result == goal.output) continue;
    candidate.mistakes |= only(example);
    // An example that someone vouches for is no slip, but an exception for the rule to spell out.
    const Bits bits =
        !result && is_unlisted(candidate.program, interpreter_.notes)
            ? unlisted_key + literal_bits(goal.output)
            : mistake_bits(goal.output, goal.trusted ? std::nullopt : result, spec_.goals.size());
    const Bits total = bits + (goal.trusted && is_ambiguous(candidate.program, goal) ? bits : 0);
    candidate.bits += total;
    candidate.mistake_bits += total;
  }
  effort_.spend(spec_.goals.size() * candidate.program.size());
}

Mask Planner::fitted_by(const DecisionList& program) {
  Candidate candidate{program};
  charge_mistakes(candidate);
  return spec_.all_goals() & ~candidate.mistakes;
}

void Planner::try_concatenations() {
  for (const Fit& fit : fitter_.ranked({spec_.all_goals(), spec_.all_rows()})) {
    // Nobody asks for a rule to write the same in every row.
    const bool constant = std::ranges::all_of(fit.pieces, &Piece::is_constant);
    const Bits extra = constant ? Bits(pointless) : 0;
    candidates_.push_back({{{{}, fit.pieces}}, fit.bits, fit.score + extra});
  }
}

void Planner::try_the_rest() {
  const auto as_first = [&](const Goal& goal) { return goal.output == spec_.goals[0].output; };
  if (std::ranges::all_of(spec_.goals, as_first)) return;
  try_mistakes();
  const Mask slips = slips_of(candidates());
  try_branches(spec_.all_goals());
  if (spec_.goals.size() < 5) return;

  // Beside real branches, a mistake shows as a slip from the commonest one, or as an example with
  // a branch of its own.
  const std::vector<Candidate> best = candidates();
  if (slips != 0 && !best.empty() && best[0].mistakes != slips) {
    try_branches(spec_.all_goals() & ~slips);
  }
  if (best.empty() || best[0].program.size() < 3) return;
  std::vector<Mask> taken(best[0].program.size() + 1);
  for (size_t example = 0; example < spec_.goals.size(); ++example) {
    interpreter_.load(spec_.goals[example].inputs);
    interpreter_.run(best[0].program);
    taken[interpreter_.branch()] |= only(example);
  }
  std::erase_if(taken, [](Mask examples) { return !std::has_single_bit(examples); });
  taken.resize(std::min<size_t>(taken.size(), 2));
  for (const Mask examples : taken) try_branches(spec_.all_goals() & ~examples);
}

/// The examples that the best candidate misses by no more than a slip of the fingers.
Mask Planner::slips_of(const std::vector<Candidate>& candidates) {
  Mask slips = 0;
  each_in(candidates.empty() ? 0 : candidates[0].mistakes, [&](size_t example) {
    const Goal& goal = spec_.goals[example];
    interpreter_.load(goal.inputs);
    const std::optional<std::string_view> result = interpreter_.run(candidates[0].program);
    if (!goal.trusted && result && slip(goal.output, *result)) slips |= only(example);
  });
  return slips;
}

/// Fits a few examples, and takes those that then do not fit for mistakes.
void Planner::try_mistakes() {
  const size_t count = spec_.goals.size();
  const Mask all = spec_.all_goals();
  if (mistake_bits("", "", count) > bound()) return;
  std::set<Mask> fitted;
  for (size_t first = 0; first < std::min<size_t>(count, 8); ++first) {
    const Mask pair = only(first) | only((first + 1) % count);
    for (const Mask seeds : {all & ~only(first), pair, only(first)}) {
      const Fit* fit = fitter_.shortest(seeds);
      if (fit == nullptr) continue;
      fitted.insert(fitted_by({{{}, fit->pieces}}));
      break;
    }
  }
  fitted.erase(all);
  std::vector<Mask> largest(fitted.begin(), fitted.end());
  std::ranges::stable_sort(largest, std::greater(), std::popcount<Mask>);
  largest.resize(std::min<size_t>(largest.size(), 3));
  for (const Mask examples : largest) {
    const Fit* fit = fitter_.shortest(examples);
    if (fit == nullptr) continue;
    Candidate shortest{{{{}, fit->pieces}}, fit->bits};
    charge_mistakes(shortest);
    if (shortest.bits <= bound()) realise({{examples}});
  }
}

void Planner::try_branches(Mask examples) {
  if (bound() < 2 * a_branch + least_condition + ranker_.margin()) return;
  if (!splits_) splits_ = find_splits(spec_, enumerator_);
  work_limit_ = effort_.work() + std::max(least_work, enumerator_.work() / 2);
  const Bits omitted = std::popcount(spec_.all_goals() & ~examples) * mistake_bits("", "", 1);
  for (const Plan& plan : plans(examples, bound() - omitted, most_branches)) {
    if (plan.groups.size() > 1 && plan.bits + omitted <= bound()) realise(plan);
  }
}

bool Planner::fails_on(const Concatenation& pieces, Mask examples) {
  const DecisionList program{{{}, pieces}};
  bool fails = true;
  each_in(examples, [&](size_t example) {
    interpreter_.load(spec_.goals[example].inputs);
    fails = fails && !interpreter_.run(program);
  });
  return fails;
}

/// The shortest few decision lists for the examples that are below the limit.
std::vector<Planner::Plan> Planner::plans(Mask examples, Bits limit, size_t branches) {
  const bool outermost = branches == most_branches;
  std::vector<Plan> found;
  const auto keep = [&](Plan plan) {
    if (plan.bits > limit) return;
    limit = std::min(limit, plan.bits + (outermost ? 2 * ranker_.margin() : 0));
    found.push_back(std::move(plan));
  };
  if (const Fit* whole = fitter_.shortest(examples); whole != nullptr && !outermost) {
    keep({{examples}, whole->bits});
  }

  std::vector<std::pair<Mask, Bits>> openings;
  for (const Split& split : *splits_) {
    const Mask group = split.holds & examples;
    if (group == 0 || group == examples) continue;
    if (std::ranges::count(openings, group, &std::pair<Mask, Bits>::first) == 0) {
      openings.emplace_back(group, split.bits);
    }
  }
  effort_.tick(splits_->size());
  std::ranges::stable_sort(openings, {}, [](const auto& opening) {
    return opening.second - 3.0F * std::popcount(opening.first);
  });

  size_t opened = 0;
  for (const auto& [group, condition] : openings) {
    if (branches == 1 || opened == most_openings || effort_.work() > work_limit_) break;
    if (a_branch + std::min<Bits>(condition, falling_through) > limit) continue;
    const Fit* fit = fitter_.shortest(group);
    if (fit == nullptr) continue;
    ++opened;
    const Mask rest = examples & ~group;
    const Bits bits =
        a_branch + fit->bits +
        (fails_on(fit->pieces, rest) ? std::min<Bits>(falling_through, condition) : condition);
    if (std::optional<Plan> plan =
            bits > limit ? std::nullopt : best_plan(rest, limit - bits, branches - 1)) {
      plan->groups.insert(plan->groups.begin(), group);
      plan->bits += bits;
      keep(std::move(*plan));
    }
  }
  std::ranges::stable_sort(found, {}, &Plan::bits);
  found.resize(std::min(found.size(), most_plans));
  return found;
}

std::optional<Planner::Plan> Planner::best_plan(Mask examples, Bits limit, size_t branches) {
  const auto [entry, fresh] = best_plans_.try_emplace(examples);
  auto& [plan, none_below] = entry->second;
  if (!plan && (fresh || limit > none_below)) {
    none_below = limit;
    if (std::vector<Plan> found = plans(examples, limit, branches); !found.empty()) plan = found[0];
  }
  return plan && plan->bits <= limit ? plan : std::nullopt;
}

/// Ranks each branch's concatenations by the rows that reach it under the `chosen` conditions.
/// Where there are none yet, the shortest stand in.
std::vector<Planner::Arm> Planner::arms_of(const Plan& plan,
                                           const std::vector<const Split*>& chosen) {
  Mask examples = 0;
  for (const Mask group : plan.groups) examples |= group;
  Mask rows = spec_.all_rows();
  std::vector<Arm> arms;
  std::vector<Mask> reached;
  for (const Mask group : plan.groups) {
    Arm& arm = arms.emplace_back(Arm{.examples = group});
    const Concatenation& shortest = fitter_.shortest(group)->pieces;
    if (group == examples || fails_on(shortest, examples & ~group)) arm.splits.push_back(nullptr);
    for (size_t i = 0;
         group != examples && i < splits_->size() && arm.splits.size() < most_conditions; ++i) {
      if (((*splits_)[i].holds & examples) == group) arm.splits.push_back(&(*splits_)[i]);
    }
    if (!chosen.empty()) {
      const auto first = std::ranges::find(arm.splits, chosen[arms.size() - 1]);
      std::rotate(arm.splits.begin(), first, first + 1);
    }

    Mask taken = 0;
    each_in(rows, [&](size_t row) {
      interpreter_.load(spec_.rows[row]);
      const Split* split = arm.splits[0];
      const bool takes = split != nullptr ? interpreter_.holds(split->condition)
                                          : group == examples || interpreter_.run({{{}, shortest}});
      if (takes) taken |= only(row);
    });
    arm.fits = &fitter_.ranked({group, taken});
    if (arm.fits->empty()) return {};
    examples &= ~group;
    rows &= ~taken;
    reached.push_back(taken);
  }

  // Branches tend to be alike, so the one with the most examples lends its pieces to the others.
  const auto lender = std::ranges::max_element(
      arms, {}, [](const Arm& arm) { return std::popcount(arm.examples); });
  for (size_t i = 0; i < arms.size(); ++i) {
    if (&arms[i] == &*lender) continue;
    arms[i].fits = &fitter_.ranked({arms[i].examples, reached[i]}, lender->fits->front().nodes);
    if (arms[i].fits->empty()) return {};
  }
  return arms;
}

/// The best of everything, but for one arm, which has that condition and that concatenation.
Candidate Planner::assemble(const std::vector<Arm>& arms, size_t arm, size_t split,
                            size_t fit) const {
  Candidate candidate;
  for (size_t i = 0; i < arms.size(); ++i) {
    const Split* condition = arms[i].splits[i == arm ? split : 0];
    const Fit& used = (*arms[i].fits)[i == arm ? fit : 0];
    candidate.program.push_back(
        {condition != nullptr ? std::optional(condition->condition) : std::nullopt, used.pieces});
    candidate.bits += used.bits;
    if (i + 1 < arms.size()) {
      candidate.bits += a_branch + (condition != nullptr ? condition->bits : Bits(falling_through));
    }
    const Mask examples = arms[i].examples;
    if (std::has_single_bit(examples) &&
        spells_out(used.pieces, spec_.goals[std::countr_zero(examples)].output)) {
      candidate.memorised |= examples;
      if (arms.size() > 1) candidate.bits += memorising;
    }
  }
  return candidate;
}

void Planner::realise(const Plan& plan) {
  std::vector<Arm> arms = arms_of(plan, {});
  if (arms.empty()) return;
  Mask examples = 0;
  for (const Mask group : plan.groups) examples |= group;

  std::vector<const Split*> chosen;
  for (size_t arm = 0; arm < arms.size(); ++arm) {
    std::pair<Bits, const Split*> best{unlimited, nullptr};
    for (size_t split = 0; split < arms[arm].splits.size() && arms.size() > 1; ++split) {
      const Candidate candidate = assemble(arms, arm, split, 0);
      if (candidate.bits > best.first || (examples & ~fitted_by(candidate.program)) != 0) continue;
      const Bits score = candidate.bits + ranker_.surprise(candidate.program, examples);
      if (score < best.first) best = {score, arms[arm].splits[split]};
    }
    chosen.push_back(best.first < unlimited ? best.second : arms[arm].splits[0]);
  }

  arms = arms_of(plan, chosen);
  for (size_t arm = 0; arm < arms.size(); ++arm) {
    for (size_t split = arm == 0 ? 0 : 1; split < arms[arm].splits.size(); ++split) {
      consider(assemble(arms, arm, split, 0));
    }
    const size_t fits = std::min(arms[arm].fits->size(), size_t{24} / arms.size());
    for (size_t fit = 1; fit < fits; ++fit) consider(assemble(arms, arm, 0, fit));
  }
}

}  // namespace ostend::text
