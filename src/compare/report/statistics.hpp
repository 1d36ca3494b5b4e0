// What a set of runs says, with 95% confidence intervals.
//
// Runs of one task are not independent: ten seeds of a search that draws no random numbers say no
// more than one. So each task counts once, with the mean of its runs. Only where all runs are of
// one task do they count singly, and then the interval is about that task alone.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "compare/row.hpp"

namespace ostend::comparing {

/// The runs of a task stand together.
using Rows = std::vector<const Row*>;

struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

/// Of values from 0 to 1: Wilson's score interval, which holds up at 0% and 100%.
Estimate estimate_share(std::span<const double> shares);

/// Of values that are not negative: Student's interval on the mean's logarithm, which keeps it so.
Estimate estimate_amount(std::span<const double> amounts);

struct Figures {
  std::size_t runs = 0;
  std::size_t tasks = 0;
  Estimate solved;
  std::optional<Estimate> accuracy;
  Estimate cpu_seconds;  ///< Of all runs, solved or not.
  double evaluations = 0;
  std::optional<double> program_size;  ///< Of the solved runs.
};

/// Of at least one run.
Figures figures_of(const Rows& rows);

}  // namespace ostend::comparing
