#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ostend {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Where the text starts: after the byte order mark, if there is one.
inline std::size_t start_of(std::string_view text) {
  return text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

/// Takes the code point at `at` and moves past it. Negative for bytes that are not UTF-8.
int next_code_point(std::string_view text, std::size_t& at);

/// The offset of the first byte that is not UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);

inline bool is_utf8(std::string_view text) { return find_invalid_utf8(text) == text.npos; }

/// Bytes that are not UTF-8 become U+FFFD.
std::u32string from_utf8(std::string_view text);
std::string to_utf8(std::u32string_view text);

}  // namespace ostend
