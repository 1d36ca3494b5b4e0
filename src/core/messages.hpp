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

/// "12,000".
std::string grouped(std::size_t number);

/// "1 row", "12,000 rows".
std::string counted(std::size_t count, std::string_view noun);

/// The wording of every refusal: "`what` is past the limit of 2,000 steps", or "of 64 MiB".
std::string past_limit(std::string_view what, std::size_t limit, std::string_view noun);
std::string past_size_limit(std::string_view what, std::size_t bytes);

/// An error's message with a front end's advice, if there is any, at the end of its first line.
std::string with_advice(std::string_view message, std::string_view advice);

}  // namespace ostend
