// How the runs of a series get on over processor time.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "compare/report/sections.hpp"

namespace ostend::comparing {

/// Moments that span the runs of a section, evenly on a logarithmic scale.
class Timeline {
 public:
  explicit Timeline(const Section& section);

  const std::vector<double>& seconds() const { return seconds_; }

  /// The share of the runs that have ended with an answer by each moment.
  std::vector<double> solved(const Rows& rows) const;

  /// The mean best cost at each moment. Costs are shares of the highest at which any search started
  /// on that task with that cost function, so that tasks of all sizes weigh alike.
  std::vector<double> cost(const Rows& rows) const;

 private:
  /// Adds to the curve of changes at the first moment that is no earlier.
  void step(std::vector<double>& changes, double at, double change) const;

  std::vector<double> seconds_;
  absl::flat_hash_map<std::pair<std::string, std::string>, double> first_costs_;
};

}  // namespace ostend::comparing
