#include "sketch/search/back_end.hpp"

#include <algorithm>

namespace ostend::sketch {

unsigned Job::workers() const {
  const std::size_t each = (64 << 20) + 4096 * problem.hoisted.weight();
  return std::clamp<std::size_t>(memory / each, 1, budget.threads());
}

Found race(const Job& job, unsigned workers, const std::function<void(Referee&)>& work) {
  std::vector<Ledger> ledgers(workers);
  const std::uint64_t before = job.budget.evaluations();
  Found found{search::race(job.budget, workers, [&](search::Worker& worker) {
    Referee referee(job.problem, worker, ledgers[worker.index()], job.errors);
    work(referee);
    if (worker.solved() && worker.running()) referee.finish();
  })};
  found.evaluations = job.budget.evaluations() - before;

  const auto first = std::ranges::min_element(ledgers, {}, [](const Ledger& ledger) {
    return ledger.finish ? ledger.finish->time : search::infinite;
  });
  for (const Ledger& ledger : ledgers) {
    for (const Ledger::NearAnswer& near : ledger.near_answers) {
      if (first->finish && near.time > first->finish->time) break;
      if (!found.near_answer || near.wrong < found.near_answer->wrong) found.near_answer = near;
    }
  }
  if (!first->finish || first->finish->time == 0) return found;
  found.winner = first - ledgers.begin();
  found.evaluations = first->finish->evaluations;
  for (const Ledger& ledger : ledgers) {
    if (&ledger == &*first) continue;
    const auto later =
        std::ranges::lower_bound(ledger.entries, first->finish->time, {}, &Ledger::Entry::time);
    found.evaluations += std::prev(later)->evaluations;
  }
  return found;
}

}  // namespace ostend::sketch
