#pragma once

#include <string_view>
#include <vector>

#include "text/learning/candidate.hpp"

namespace ostend::text {

/// What a rule is assessed on. All rows have the task's columns.
struct Evidence {
  /// An example that the rule does not meet, or only by a branch made for it.
  struct Exception {
    Row cells;
    bool slip;
  };

  std::vector<Row> examples;  ///< Those that it meets, or a varied part of them.
  std::vector<std::string_view> outputs;
  std::vector<Exception> exceptions;
  std::vector<Row> rows;  ///< A sample of those to fill.
  std::size_t columns = 0;
  bool large = false;  ///< The table has more rows than a spot check looks at.
};

}  // namespace ostend::text
