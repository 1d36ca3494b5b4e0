// The file of a saved program, of any kind.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/json.hpp"

namespace ostend {

/// The text of a file that holds a program, saved or in its notation.
std::string read_program(const std::string& path);

/// The text of a saved program: the format's name and version, the kind, then the fields of `body`.
/// Each kind writes the earliest version that holds its fields, so that more releases can read it.
std::string saved_program(std::string_view kind, const Json& body, int version = 1);

/// The name that a saved program gives its kind.
std::string saved_kind(std::string_view text, const std::string& file);

/// Checks the format, version and kind of a saved program, and hands its fields to `read`.
/// A field that `read` finds missing or of the wrong type becomes an Error.
void read_saved_program(std::string_view text, const std::string& file, std::string_view kind,
                        const std::function<void(const Fields&)>& read);

}  // namespace ostend
