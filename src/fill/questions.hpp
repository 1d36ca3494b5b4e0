// From a tally to what a person is asked, and shown.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fill/guesser.hpp"
#include "fill/tally.hpp"

namespace ostend::filling {

/// The most useful first, then a row of each group that has none among them.
std::vector<Question> questions_of(const Tally& tally, const Job& job);

std::vector<UnusualRow> unusual_rows(const Tally& tally, const Job& job);

/// Asks whether an example that the rule does not meet is meant as it was typed.
Question question_example(const TrainingSet::Odd& example, const Job& job);

/// The guesses for all doubtful rows of that cause that have one, as answers. Takes a pass.
std::vector<Answer> accept_group(std::uint32_t cause, Scanner& scanner, const Job& job);

}  // namespace ostend::filling
