// The one interface of the back ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/budget.hpp"
#include "sketch/search/verifier.hpp"

namespace ostend::sketch {

struct Job {
  const Problem& problem;
  Budget& budget;
  std::size_t memory;    ///< What the problem itself has left of the budget's.
  SketchResult& result;  ///< For what only one back end has to report.
  bool trace = false;
  std::size_t errors = 0;  ///< How many examples an answer may get wrong.

  /// As many as the budget has threads, and the memory has room for.
  unsigned workers() const;
};

struct Found {
  search::Best best;
  std::uint64_t evaluations = 0;  ///< Up to the finish; what others did after it is left out.
  unsigned winner = 0;
  std::optional<WorkLog::NearAnswer> near_answer;  ///< The best.
  bool refuted = false;  ///< There is no answer, or none that is better than the near one.
};

/// Runs `work` on some workers. One that returns with an answer ends the race.
Found race(const Job& job, unsigned workers, const std::function<void(Verifier&)>& work);

Found solve_by_portfolio(const Job& job);
Found solve_by_sat(const Job& job);
Found solve_by_chains(const Job& job);
Found solve_by_gradient(const Job& job);
Found solve_on_landscape(const Job& job);

/// Adds to the one answer, by SAT, until there are `wanted` or no others. Each may get
/// `errors` examples wrong.
Found find_other_answers(const Job& job, std::size_t wanted, std::size_t errors,
                         std::vector<Candidate>& answers);

}  // namespace ostend::sketch
