// From a tally to what a person is asked, and shown.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fill/guesser.hpp"
#include "fill/tally.hpp"

namespace ostend::filling {

/// A row to ask about, with the group of doubts that it stands for.
struct Question {
  std::uint32_t cause = 0;  ///< Zero for an example that is in question.
  DoubtGroup group;
  std::vector<std::string> row;
};

/// The most useful first, then a row of each group that has none among them.
std::vector<Question> questions_of(const Tally& tally, const Knowledge& knowledge,
                                   const Header& header);

std::vector<UnusualRow> unusual_rows(const Tally& tally, const Knowledge& knowledge,
                                     const Header& header);

/// Asks whether an example that the rule does not meet is meant as it was typed.
Question question_example(RowPlace place, std::vector<std::string> row,
                          const std::optional<std::string>& implied, const Knowledge& knowledge,
                          const Header& header);

/// The guesses for all doubtful rows of that cause that have one, as answers. Takes a pass.
std::vector<Answer> accept_group(std::uint32_t cause, Sheet& sheet, const Knowledge& knowledge,
                                 const FillSettings& settings);

}  // namespace ostend::filling
