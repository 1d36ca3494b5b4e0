#include "sketch/search/back_end.hpp"

#include <algorithm>

namespace ostend::sketch {

unsigned Job::workers() const {
  const std::size_t each = (64 << 20) + 4096 * problem.hoisted.weight();
  return std::clamp<std::size_t>(memory / each, 1, budget.threads());
}

Found race(const Job& job, unsigned workers, const std::function<void(Verifier&)>& work) {
  std::vector<WorkLog> logs(workers);
  const std::uint64_t before = job.budget.evaluations();
  Found found{search::race(job.budget, workers, [&](search::Worker& worker) {
    Verifier verifier(job.problem, worker, logs[worker.index()], job.errors);
    work(verifier);
    if (worker.solved() && worker.running()) verifier.finish();
  })};
  found.evaluations = job.budget.evaluations() - before;

  const auto first = std::ranges::min_element(logs, {}, [](const WorkLog& log) {
    return log.finish ? log.finish->time : search::infinite;
  });
  for (const WorkLog& log : logs) {
    for (const WorkLog::NearAnswer& near : log.near_answers) {
      if (first->finish && near.time > first->finish->time) break;
      if (!found.near_answer || near.wrong < found.near_answer->wrong) found.near_answer = near;
    }
  }
  if (!first->finish || first->finish->time == 0) return found;
  found.winner = first - logs.begin();
  found.evaluations = first->finish->evaluations;
  for (const WorkLog& log : logs) {
    if (&log == &*first) continue;
    const auto later =
        std::ranges::lower_bound(log.entries, first->finish->time, {}, &WorkLog::Entry::time);
    found.evaluations += std::prev(later)->evaluations;
  }
  return found;
}

}  // namespace ostend::sketch
