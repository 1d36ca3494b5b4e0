// Characters of UTF-8 text. ASCII is answered from a table, and everything else by ICU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ostend::text {

inline constexpr std::size_t npos = std::string_view::npos;

/// A set of the kinds below. Every code point is of exactly one.
using Kinds = std::uint8_t;

namespace kind {
inline constexpr Kinds upper = 1;
inline constexpr Kinds lower = 2;
inline constexpr Kinds uncased = 4;  ///< A letter of a script without case.
inline constexpr Kinds mark = 8;     ///< An accent or vowel sign, which belongs to its letter.
inline constexpr Kinds digit = 16;
inline constexpr Kinds space = 32;
inline constexpr Kinds symbol = 64;  ///< Anything else, stray bytes included.
inline constexpr Kinds letter = upper | lower | uncased | mark;
inline constexpr Kinds alphanumeric = letter | digit;
}  // namespace kind

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_ascii(std::string_view text);

inline constexpr auto ascii_kinds = [] {
  std::array<Kinds, 128> kinds{};
  for (int c = 0; c < 128; ++c) {
    kinds[c] = c >= 'A' && c <= 'Z'              ? kind::upper
               : c >= 'a' && c <= 'z'            ? kind::lower
               : c >= '0' && c <= '9'            ? kind::digit
               : c == ' ' || (c >= 9 && c <= 13) ? kind::space
                                                 : kind::symbol;
  }
  return kinds;
}();

struct CodePoint {
  Kinds kind;
  std::uint8_t size;
};

CodePoint wide_code_point_at(std::string_view text, std::size_t at);

inline CodePoint code_point_at(std::string_view text, std::size_t at) {
  return is_ascii(text[at]) ? CodePoint{ascii_kinds[text[at]], 1} : wide_code_point_at(text, at);
}

/// Where the code point that ends at `at` begins.
std::size_t previous_code_point(std::string_view text, std::size_t at);

/// No kind at all past either end of the text.
inline Kinds kind_at(std::string_view text, std::size_t at) {
  return at < text.size() ? code_point_at(text, at).kind : 0;
}
inline Kinds kind_before(std::string_view text, std::size_t at) {
  if (at == 0) return 0;
  return kind_at(text, is_ascii(text[at - 1]) ? at - 1 : previous_code_point(text, at));
}

/// The end of the run of `kinds` that starts at `at`.
inline std::size_t skip(std::string_view text, std::size_t at, Kinds kinds) {
  while (at < text.size()) {
    const CodePoint next = code_point_at(text, at);
    if ((next.kind & kinds) == 0) break;
    at += next.size;
  }
  return at;
}

inline std::size_t skip_to(std::string_view text, std::size_t at, Kinds kinds) {
  return skip(text, at, static_cast<Kinds>(~kinds));
}

inline bool has_kind(std::string_view text, Kinds kinds) {
  return skip_to(text, 0, kinds) < text.size();
}

inline bool is_blank(std::string_view text) { return skip(text, 0, kind::space) == text.size(); }

/// The text less the code points of `kinds` at both ends.
std::string_view trimmed(std::string_view text, Kinds kinds = kind::space);

/// The end of the token at `at`: a run of letters, a run of digits, or any other one character.
/// An ideograph is a token by itself.
std::size_t token_end(std::string_view text, std::size_t at);

/// Whether `at` lies between two letters or between two digits.
bool inside_token(std::string_view text, std::size_t at);

/// A character is what a reader takes for one: a grapheme cluster.
std::size_t character_end(std::string_view text, std::size_t at);
std::size_t count_characters(std::string_view text);

/// The offset after `count` characters, or npos if there are fewer.
std::size_t after_characters(std::string_view text, std::size_t count);

// These append to `out`. A `language` such as "tr" selects its own rules of case.
void append_upper(std::string_view text, std::string& out, const char* language = "");
void append_lower(std::string_view text, std::string& out, const char* language = "");
void append_unaccented(std::string_view text, std::string& out);
void append_composed(std::string_view text, std::string& out);
void append_plain_forms(std::string_view text,
                        std::string& out);  ///< "Ａ" and "²" become "A" and "2".
void append_ascii_digits(std::string_view text, std::string& out);

/// The text less the differences that the functions above make.
std::string folded(std::string_view text);

}  // namespace ostend::text
