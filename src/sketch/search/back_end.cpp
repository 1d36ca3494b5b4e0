#include "sketch/search/back_end.hpp"

#include <algorithm>

namespace ostend::sketch {

unsigned Job::workers() const {
  const std::size_t each = (8 << 20) + 1024 * problem.hoisted.weight();
  return std::clamp<std::size_t>(memory / each, 1, budget.threads());
}

search::Best race(const Job& job, unsigned workers,
                  const std::function<void(search::Worker&)>& work) {
  return search::race(job.budget, workers, [&](search::Worker& worker) {
    try {
      work(worker);
    } catch (const Halt& halt) {
      worker.give_up(halt.stop);
    }
    if (worker.solved() && worker.running()) worker.finish();
  });
}

}  // namespace ostend::sketch
