// What a setting that is tuned for one domain or cost loses on the others.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/report/sections.hpp"

namespace ostend::comparing {

/// Every other task picks the best setting, and the rest measure it, so that luck in the picking
/// does not pass for a gain.
struct Transfer {
  struct Tuning {
    std::string problem;  ///< A domain and a cost.
    std::string setting;  ///< The one that solves most there; of equals, the one with least work.
    std::vector<std::optional<double>> solved;  ///< Its share on each problem, in their order.
  };

  std::string title;
  std::vector<Tuning> tunings;
};

/// One for each search that an experiment ran with three or more settings on two or more problems.
std::vector<Transfer> transfers_of(const std::vector<Section>& sections);

}  // namespace ostend::comparing
