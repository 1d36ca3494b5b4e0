#pragma once

#include <exception>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "ostend/outcome.hpp"

namespace ostend {

/// For writing. It keeps its keys in the order in which they were added, for people who read them.
using Json = nlohmann::ordered_json;

/// For reading. The ordered kind takes linear time to find a key.
using Fields = nlohmann::json;

inline constexpr std::size_t deepest_json = 200;

/// The fields that every JSON answer has.
Json to_json(const Outcome& outcome);
Json to_json(const Score& score);

/// On one line, with U+FFFD for any bytes that are not UTF-8.
std::string compact(const Json& value);

/// The cause in a message of the JSON library.
std::string cause_of(const std::exception& json_error);

}  // namespace ostend
