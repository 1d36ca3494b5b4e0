// Helpers for putting the user's text into messages.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace ostend {

/// The text with control characters and stray bytes escaped, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// The printable text in quotes, shortened if it is long.
std::string quote(std::string_view text);

/// "; did you mean 'x'?" for the nearest of the known names, or nothing if none is near.
std::string did_you_mean(std::string_view name, std::span<const std::string_view> known);

/// "a, b or c".
std::string alternatives(std::span<const std::string_view> names);

/// "1 row", "12,000 rows".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace ostend
