#include "text/learning/round.hpp"

#include <algorithm>
#include <cmath>

#include "text/learning/itemwise.hpp"
#include "text/learning/joins.hpp"
#include "text/learning/planner.hpp"

namespace ostend::text {
namespace {

constexpr std::size_t ranking_rows = 24;
constexpr double first_work = 6000;
constexpr double growth = 4;

/// A concatenation as short as this is not bettered by a rule for each item of a list.
constexpr Bits convincing = 24;

Specification spec_of(const TextTask& task, std::span<const std::size_t> chosen,
                      const Statistics& statistics, Effort& effort) {
  Specification spec{.names = task.columns, .statistics = statistics, .effort = effort};
  for (const std::size_t index : chosen) {
    const Goal& goal = spec.goals.emplace_back(task.examples[index]);
    effort.tick(goal.inputs.size() + goal.output.size());
  }
  for (const Statistics::Row* row : statistics.sample()) {
    if (spec.rows.size() == ranking_rows) break;
    // A row without inputs says nothing about any rule.
    if (!std::ranges::all_of(row->cells, is_blank)) {
      spec.rows.emplace_back(row->cells.begin(), row->cells.end());
    }
  }
  join_references(task, spec);
  spec.take_stock();
  return spec;
}

/// The work, for each example, that it is worth spending in the hope of a better account. A long
/// one is more likely to have a shorter rival that is yet to be invented.
double work_warranted(const Candidate& best, std::size_t examples) {
  std::size_t pieces = 0;
  Bits settled = 0;
  for (const Piece& piece : best.program[0].pieces) {
    pieces += piece.is_constant() ? 0 : 1;
    // Words that several outputs share are unlikely to have come from their inputs.
    const bool shared =
        examples > 1 && best.program.size() == 1 && best.mistakes == 0 && piece.constant.size() > 3;
    if (shared || !has_kind(piece.constant, kind::alphanumeric)) {
      settled += literal_bits(piece.constant);
    }
  }
  // With enough other examples, mistakes are no sign that something was missed.
  const Bits excused = examples >= 6 && 2 * std::popcount(best.mistakes) < int(examples)
                           ? 0.9F * best.mistake_bits
                           : 0;
  const double length =
      (best.score - settled - excused) / std::sqrt(std::max<std::size_t>(pieces, 1));
  return first_work * std::exp2((length - 12) / 3);
}

}  // namespace

void learn_round(const TextTask& task, std::span<const std::size_t> chosen,
                 const Statistics& statistics, Effort& effort, Depth depth,
                 std::vector<Candidate>& best) {
  const Specification spec = spec_of(task, chosen, statistics, effort);
  // Every step takes more work on long cells, and a simple rule should still be found there.
  const double most_work = effort.budget().options().number("text.effort") *
                           (spec.is_long() ? 3 : 1) / (depth == Depth::items ? 3 : 1);
  const double examples = 1.0 + static_cast<double>(spec.goals.size());
  Enumerator enumerator(spec);
  std::optional<std::vector<Split>> splits;
  std::optional<std::vector<Candidate>> itemwise;
  Bits lowest = search::infinite;

  for (double work = first_work;;) {
    const bool more =
        enumerator.grow(static_cast<std::uint64_t>(std::min(work * examples, most_work))) &&
        work * examples < most_work;
    Planner planner(spec, enumerator, splits);
    // More pieces bring more rivals, but can also lead a search that is not exact astray.
    const auto keep_best = [&] {
      std::vector<Candidate> found = planner.candidates();
      if (found.empty() || found[0].score > lowest + 1) return;
      lowest = std::min(lowest, found[0].score);
      best = std::move(found);
      if (!effort.audited()) return;
      for (Candidate& candidate : best) candidate.terms = planner.terms_of(candidate);
    };
    planner.try_concatenations();
    keep_best();
    const bool wanting = planner.candidates().empty() || best[0].score > convincing;
    if (!itemwise && depth == Depth::cells && wanting && work > first_work) {
      itemwise = learn_itemwise(spec);
    }
    for (const Candidate& candidate : itemwise.value_or(std::vector<Candidate>())) {
      planner.consider(candidate);
    }
    planner.try_the_rest();
    const std::vector<Candidate> planned = planner.candidates();
    const Bits limit = planned.empty() ? search::infinite : planner.bound();
    for (const auto& proposer : enumerator.proposers()) {
      for (Candidate& whole : proposer->propose_rules(task, limit))
        planner.consider(std::move(whole));
    }
    keep_best();

    const double warranted = planned.empty() ? most_work : work_warranted(best[0], chosen.size());
    if (warranted > 1.5 * work && enumerator.out_of_memory()) throw Halt{Stop::memory};
    if (!more || warranted <= 1.5 * work) return;
    work = std::min(work * growth, warranted);
  }
}

std::optional<Candidate> learn_lookup(const TextTask& task, std::span<const std::size_t> chosen,
                                      const Statistics& statistics, Effort& effort) {
  const Specification spec = spec_of(task, chosen, statistics, effort);
  Enumerator enumerator(spec);
  enumerator.grow(static_cast<std::uint64_t>(first_work));
  for (const auto& proposer : enumerator.proposers()) {
    for (Candidate& whole : proposer->propose_rules(task, search::infinite)) {
      if (whole.borne_out) return std::move(whole);
    }
  }
  return {};
}

}  // namespace ostend::text
