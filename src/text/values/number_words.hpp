// Numbers in words, by ICU's rules for each language.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "text/values/decimal.hpp"
#include "text/values/languages.hpp"

namespace ostend::text {

enum class Wording : std::uint8_t {
  plain,    ///< "one hundred five"
  verbose,  ///< "one hundred and five"
  ordinal,  ///< "one hundred fifth"
};

/// False if the language lacks that wording, or words for that number.
bool write_words(Decimal number, Wording wording, const Language& language, std::string& out);

/// The number that the whole text spells, in any wording and any case.
std::optional<Decimal> read_words(std::string_view text, const Language& language);

/// Whether the text begins with a word made of the language's words for numbers. Takes far less
/// time than loading its rules.
bool begins_with_number_word(std::string_view text, const Language& language);

}  // namespace ostend::text
