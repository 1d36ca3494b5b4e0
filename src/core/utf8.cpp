#include "core/utf8.hpp"

#include <unicode/utf8.h>

#include <algorithm>

namespace ostend {

int next_code_point(std::string_view text, std::size_t& at) {
  const char* bytes = text.data();
  UChar32 code = 0;
  U8_NEXT(bytes, at, text.size(), code);
  return code;
}

std::size_t find_invalid_utf8(std::string_view text) {
  constexpr std::size_t block = 64;
  for (std::size_t at = 0; at < text.size();) {
    // Most blocks are ASCII, which this loop finds with vector instructions.
    const std::size_t end = std::min(at + block, text.size());
    unsigned char bits = 0;
    for (std::size_t i = at; i < end; ++i) bits |= static_cast<unsigned char>(text[i]);
    if (U8_IS_SINGLE(bits)) at = end;
    while (at < end) {
      const std::size_t start = at;
      if (next_code_point(text, at) < 0) return start;
    }
  }
  return std::string_view::npos;
}

std::u32string from_utf8(std::string_view text) {
  std::u32string codes(text.size(), 0);
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size();) {
    const int code = next_code_point(text, at);
    codes[count++] = code < 0 ? U'\uFFFD' : static_cast<char32_t>(code);
  }
  codes.resize(count);
  return codes;
}

std::string to_utf8(std::u32string_view text) {
  std::size_t length = 0;
  for (const char32_t code : text) length += U8_LENGTH(code) > 0 ? U8_LENGTH(code) : U8_MAX_LENGTH;
  std::string bytes(length, 0);
  length = 0;
  for (const char32_t code : text) U8_APPEND_UNSAFE(bytes, length, code);
  bytes.resize(length);
  return bytes;
}

}  // namespace ostend
