// The names of months and days.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ostend::text {

struct Language {
  std::string_view code;
  std::array<std::string, 12> months;       ///< As they stand in a date.
  std::array<std::string, 12> lone_months;  ///< As they stand alone; some languages decline them.
  std::array<std::string, 12> short_months;
  std::array<std::string, 7> days;  ///< From Sunday.
  std::array<std::string, 7> short_days;

  /// Every way to spell a month, folded and sorted, with its number.
  std::vector<std::pair<std::string, int>> spellings;

  /// The month that the word names, from 1, or else 0.
  int month(std::string_view word) const;
};

/// Needs none of ICU's locale data.
const Language& english();

std::span<const std::string_view> language_codes();

/// Loads the language when it is first asked for. Null if it is not among the codes.
const Language* find_language(std::string_view code);

}  // namespace ostend::text
