// The one interface of the back ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/budget.hpp"
#include "search/worker.hpp"
#include "sketch/problem.hpp"

namespace ostend::sketch {

struct Job {
  const Problem& problem;
  Budget& budget;
  std::size_t memory;    ///< What the problem itself has left of the budget's.
  SketchResult& result;  ///< For what only one back end has to report.
  bool trace = false;

  /// As many as the budget has threads, and the memory has room for.
  unsigned workers() const;
};

struct Found {
  search::Best best;
  bool impossible = false;
};

/// Runs `work` on some workers. A Halt ends only the worker that it is thrown on.
search::Best race(const Job& job, unsigned workers,
                  const std::function<void(search::Worker&)>& work);

Found solve_by_portfolio(const Job& job);
Found solve_by_sat(const Job& job);
Found solve_by_chains(const Job& job);
Found solve_by_gradient(const Job& job);
Found solve_on_landscape(const Job& job);

/// Adds answers, by SAT, until there are `wanted` or no others. Returns why it stopped.
Stop find_other_answers(const Job& job, std::size_t wanted,
                        std::vector<search::Candidate>& answers);

}  // namespace ostend::sketch
