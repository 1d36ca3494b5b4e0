#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ostend {

/// Takes the code point at `at` and moves past it. Negative for bytes that are not UTF-8.
int next_code_point(std::string_view text, std::size_t& at);

/// The offset of the first byte that is not UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);

/// Bytes that are not UTF-8 become U+FFFD.
std::u32string from_utf8(std::string_view text);
std::string to_utf8(std::u32string_view text);

}  // namespace ostend
