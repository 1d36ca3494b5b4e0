// Whether a blank output is an example, a missing value or a row still to fill.
#pragma once

#include "ostend/text.hpp"

namespace ostend {

/// Blank outputs at the end are rows still to fill, unless blanks are common above them too. The
/// others are examples if a rule fits them, and else missing values. `learn_from_frame` goes by the
/// same.
LearnedRule learn_around_blanks(const TextTask& task, const Options& options);

}  // namespace ostend
