#include "text/learning/round.hpp"

#include <algorithm>
#include <cmath>

#include "text/language/limits.hpp"
#include "text/learning/lookup.hpp"
#include "text/learning/planner.hpp"

namespace ostend::text {
namespace {

constexpr std::size_t ranking_rows = 24;
constexpr double first_work = 6000;
constexpr double growth = 4;

Lesson lesson_of(const TextTask& task, std::span<const std::size_t> chosen,
                 const Evidence& evidence) {
  Lesson lesson{.evidence = evidence};
  for (const std::size_t index : chosen) lesson.goals.emplace_back(task.examples[index]);
  for (const Evidence::Row* row : evidence.sample()) {
    if (lesson.rows.size() == ranking_rows) break;
    // A row without inputs says nothing about any rule.
    if (!std::ranges::all_of(row->cells, is_blank))
      lesson.rows.emplace_back(row->cells.begin(), row->cells.end());
  }
  return lesson;
}

/// The work, for each example, that it is worth spending in the hope of a better account. A long
/// one is more likely to have a shorter rival that is yet to be invented.
double work_warranted(const Candidate& best) {
  std::size_t pieces = 0;
  Bits punctuation = 0;
  for (const Piece& piece : best.program[0].pieces) {
    pieces += piece.is_constant() ? 0 : 1;
    if (!has_kind(piece.constant, kind::alphanumeric)) punctuation += literal_bits(piece.constant);
  }
  const double length = (best.score - punctuation) / std::sqrt(std::max<std::size_t>(pieces, 1));
  return first_work * std::exp2((length - 12) / 3);
}

}  // namespace

void learn_round(const TextTask& task, std::span<const std::size_t> chosen,
                 const Evidence& evidence, Effort& effort, std::vector<Candidate>& best) {
  const Lesson lesson = lesson_of(task, chosen, evidence);
  const double most_work = effort.budget().options().number("text.effort");
  const double examples = 1.0 + static_cast<double>(lesson.goals.size());
  Inventor inventor(lesson, effort);
  std::optional<std::vector<Split>> splits;

  for (double work = first_work;;) {
    const bool more =
        inventor.grow(static_cast<std::uint64_t>(std::min(work * examples, most_work))) &&
        work * examples < most_work;
    Planner planner(lesson, inventor, effort, splits);
    const auto keep_best = [&] {
      if (std::vector<Candidate> found = planner.candidates(); !found.empty())
        best = std::move(found);
    };
    planner.try_concatenations();
    keep_best();
    planner.try_the_rest();
    const std::vector<Candidate> planned = planner.candidates();
    const Bits limit = planned.empty() ? search::infinite : planned[0].score;
    if (std::optional<Candidate> lookup = find_lookup(task, lesson, inventor, effort, limit)) {
      planner.consider(std::move(*lookup));
    }
    keep_best();

    const double warranted = planned.empty() ? most_work : work_warranted(best[0]);
    if (warranted > 1.5 * work && inventor.out_of_memory()) throw Halt{Stop::memory};
    if (!more || warranted <= 1.5 * work) return;
    work = std::min(work * growth, warranted);
  }
}

}  // namespace ostend::text
