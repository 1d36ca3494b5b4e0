// What is known of countries, their subdivisions, currencies and languages. It comes from ICU and
// from the files of iso-codes, and is loaded when it is first asked for.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/values/languages.hpp"

namespace ostend::text {

enum class Topic : std::uint8_t { country, subdivision, currency, language };

/// One attribute of whatever a text names.
struct Query {
  Topic topic = Topic::country;
  std::uint8_t attribute = 0;  ///< An index into `attributes(topic)`.
  std::string country;         ///< If not empty, the one whose subdivisions are meant.

  bool operator==(const Query&) const = default;
};

/// The first is "name", and the second is the usual code.
std::span<const std::string_view> attributes(Topic topic);

/// False if the topic needs iso-codes, and that is not installed.
bool is_available(Topic topic);

/// The text may be any name or code, in any case. Names are understood in English and in the
/// language, and written in the language. Empty if the text names nothing, or things whose answers
/// differ.
std::string_view look_up(const Query& query, std::string_view text, const Language& language);

/// The attributes of everything that the topic has.
std::span<const std::vector<std::string>> records_of(Topic topic, const Language& language);

/// Every name and code that `look_up` understands, in its plainest spelling, and sorted.
std::vector<std::string_view> known_names(Topic topic, const Language& language);

/// The codes of the countries that have a subdivision of that name or code.
std::vector<std::string_view> countries_with_subdivision(std::string_view text);

/// Whether the name of some subdivision begins with the word. Takes far less time than loading
/// them.
bool begins_subdivision(std::string_view word);

}  // namespace ostend::text
