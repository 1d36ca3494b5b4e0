#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace ostend {

/// Keeps its keys in the order in which they were added, for people who read the output.
using Json = nlohmann::ordered_json;

/// Throws an Error with the line and column.
Json parse_json(std::string_view text, const std::string& file);

/// The text of a saved program: the format's name and version, the kind, then the fields of `body`.
std::string saved_program(std::string_view kind, const Json& body);

/// The kind of a saved program: "tokens", "sketch" or "text".
std::string saved_kind(std::string_view text, const std::string& file);

/// Checks the format, version and kind of a saved program, and hands its fields to `read`.
/// A field that `read` finds missing or of the wrong type becomes an Error.
void read_saved_program(std::string_view text, const std::string& file, std::string_view kind,
                        const std::function<void(const Json&)>& read);

}  // namespace ostend
