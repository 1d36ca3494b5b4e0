// The pass that fills the table and takes stock of its doubts.
#pragma once

#include <vector>

#include "fill/questions.hpp"

namespace ostend::filling {

/// What a pass serves beside the report and the review file.
struct Outlets {
  bool rows = false;   ///< `on_rows`.
  bool table = false;  ///< `output`.
};

/// Sets the report's counts and listings, and returns the questions, the most useful first. They
/// end with `odd_examples`.
std::vector<Question> apply(Sheet& sheet, const Knowledge& knowledge, const FillSettings& settings,
                            const std::vector<Question>& odd_examples, Outlets outlets,
                            FillReport& report);

}  // namespace ostend::filling
