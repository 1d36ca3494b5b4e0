#include "text/values/unicode.hpp"

#include <unicode/brkiter.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "core/utf8.hpp"

namespace ostend::text {
namespace {

using Sink = icu::StringByteSink<std::string>;

/// ICU sees this much of the text when it looks for the end of one character.
constexpr std::size_t longest_character = 256;

/// Latin letters that have no decomposition, and how they are spelled without their strokes.
constexpr auto plain_spellings = std::to_array<std::pair<char32_t, std::string_view>>({
    {U'ß', "ss"},
    {U'æ', "ae"},
    {U'Æ', "AE"},
    {U'œ', "oe"},
    {U'Œ', "OE"},
    {U'ø', "o"},
    {U'Ø', "O"},
    {U'ł', "l"},
    {U'Ł', "L"},
    {U'đ', "d"},
    {U'Đ', "D"},
    {U'ð', "d"},
    {U'Ð', "D"},
    {U'þ', "th"},
    {U'Þ', "Th"},
    {U'ı', "i"},
    {U'ħ', "h"},
    {U'Ħ', "H"},
});

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

/// Chinese and Japanese are written without spaces, so any character may be a word.
bool is_ideograph(std::string_view text, std::size_t at) {
  return !is_ascii(text[at]) && u_hasBinaryProperty(next_code_point(text, at), UCHAR_IDEOGRAPHIC);
}

bool never_joins(int code) {
  return code < 0 || u_getIntPropertyValue(code, UCHAR_GRAPHEME_CLUSTER_BREAK) == U_GCB_OTHER;
}

std::size_t first_character_size(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  // An iterator takes long to make and cannot be shared between threads.
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
  UText bytes = UTEXT_INITIALIZER;
  utext_openUTF8(&bytes, text.data(), static_cast<std::int64_t>(text.size()), &status);
  breaks->setText(&bytes, status);
  const int size = breaks->next();
  utext_close(&bytes);
  return std::max(size, 1);
}

void append_shifted(std::string_view text, std::string& out, Kinds from) {
  const std::size_t start = out.size();
  out += text;
  for (std::size_t i = start; i < out.size(); ++i) {
    if (ascii_kinds[out[i]] == from) out[i] ^= 'a' ^ 'A';
  }
}

void append_normal(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text,
                   std::string& out) {
  UErrorCode status = U_ZERO_ERROR;
  Sink sink(&out);
  form(status)->normalizeUTF8(0, piece(text), sink, nullptr, status);
}

}  // namespace

bool is_ascii(std::string_view text) {
  char bits = 0;
  for (const char byte : text) bits |= byte;
  return is_ascii(bits);
}

CodePoint wide_code_point_at(std::string_view text, std::size_t at) {
  std::size_t end = at;
  const int code = next_code_point(text, end);
  const std::uint32_t category = code < 0 ? 0 : U_GET_GC_MASK(code);
  const Kinds found = category & (U_GC_LU_MASK | U_GC_LT_MASK) ? kind::upper
                      : category & U_GC_LL_MASK                ? kind::lower
                      : category & U_GC_L_MASK                 ? kind::uncased
                      : category & U_GC_M_MASK                 ? kind::mark
                      : category & U_GC_ND_MASK                ? kind::digit
                      : category & U_GC_Z_MASK                 ? kind::space
                      : code == 0x200c ? kind::mark  // Inside Persian words.
                                       : kind::symbol;
  return {found, static_cast<std::uint8_t>(end - at)};
}

std::size_t previous_code_point(std::string_view text, std::size_t at) {
  const std::size_t limit = at - std::min<std::size_t>(at, U8_MAX_LENGTH);
  while (--at > limit && U8_IS_TRAIL(text[at])) {
  }
  return at;
}

std::string_view trimmed(std::string_view text, Kinds kinds) {
  text.remove_prefix(skip(text, 0, kinds));
  while (kind_before(text, text.size()) & kinds) {
    text = text.substr(0, previous_code_point(text, text.size()));
  }
  return text;
}

std::size_t token_end(std::string_view text, std::size_t at) {
  const Kinds first = kind_at(text, at);
  if ((first & kind::letter) && !is_ideograph(text, at)) {
    do {
      at += code_point_at(text, at).size;
    } while ((kind_at(text, at) & kind::letter) && !is_ideograph(text, at));
    return at;
  }
  return first == kind::digit ? skip(text, at, kind::digit) : character_end(text, at);
}

bool inside_token(std::string_view text, std::size_t at) {
  const Kinds before = kind_before(text, at);
  const Kinds after = kind_at(text, at);
  if ((before & kind::letter) && (after & kind::letter)) {
    return !is_ideograph(text, at) && !is_ideograph(text, previous_code_point(text, at));
  }
  return (before & after & kind::digit) != 0;
}

std::size_t character_end(std::string_view text, std::size_t at) {
  if (at + 1 == text.size() || (is_ascii(text[at]) && is_ascii(text[at + 1]))) return at + 1;
  std::size_t end = at;
  const int first = next_code_point(text, end);
  if (end == text.size()) return end;
  std::size_t next = end;
  if (never_joins(first) && never_joins(next_code_point(text, next))) return end;
  return at + first_character_size(text.substr(at, longest_character));
}

std::size_t count_characters(std::string_view text) {
  if (is_ascii(text)) return text.size();
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); at = character_end(text, at)) ++count;
  return count;
}

std::size_t after_characters(std::string_view text, std::size_t count) {
  std::size_t at = 0;
  for (; count > 0 && at < text.size(); --count) at = character_end(text, at);
  return count == 0 ? at : npos;
}

void append_upper(std::string_view text, std::string& out, const char* language) {
  if (*language == 0 && is_ascii(text)) return append_shifted(text, out, kind::lower);
  UErrorCode status = U_ZERO_ERROR;
  Sink sink(&out);
  icu::CaseMap::utf8ToUpper(language, 0, piece(text), sink, nullptr, status);
}

void append_lower(std::string_view text, std::string& out, const char* language) {
  if (*language == 0 && is_ascii(text)) return append_shifted(text, out, kind::upper);
  UErrorCode status = U_ZERO_ERROR;
  Sink sink(&out);
  icu::CaseMap::utf8ToLower(language, 0, piece(text), sink, nullptr, status);
}

void append_unaccented(std::string_view text, std::string& out) {
  if (is_ascii(text)) {
    out += text;
    return;
  }
  std::string apart;
  append_normal(icu::Normalizer2::getNFDInstance, text, apart);
  std::string plain;
  for (std::size_t at = 0; at < apart.size();) {
    const std::size_t start = at;
    const int code = next_code_point(apart, at);
    // The marks of other blocks are vowels, without which a word is another word.
    if (code >= 0 && ublock_getCode(code) == UBLOCK_COMBINING_DIACRITICAL_MARKS) continue;
    const auto* spelling = std::ranges::find_if(
        plain_spellings, [&](const auto& entry) { return entry.first == char32_t(code); });
    plain += spelling == plain_spellings.end() ? std::string_view(apart).substr(start, at - start)
                                               : spelling->second;
  }
  append_composed(plain, out);
}

void append_composed(std::string_view text, std::string& out) {
  append_normal(icu::Normalizer2::getNFCInstance, text, out);
}

void append_plain_forms(std::string_view text, std::string& out) {
  append_normal(icu::Normalizer2::getNFKCInstance, text, out);
}

void append_ascii_digits(std::string_view text, std::string& out) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const int code = next_code_point(text, at);
    if (code >= 0x80 && u_isdigit(code)) {
      out += static_cast<char>('0' + u_charDigitValue(code));
    } else {
      out += text.substr(start, at - start);
    }
  }
}

std::string folded(std::string_view text) {
  std::string result;
  if (is_ascii(text)) {
    append_lower(text, result);
    return result;
  }
  std::string narrow;
  append_plain_forms(text, narrow);
  std::string plain;
  append_unaccented(narrow, plain);
  std::string digits;
  append_ascii_digits(plain, digits);
  // Through capitals, so that the two small sigmas meet.
  std::string capitals;
  append_upper(digits, capitals);
  for (std::size_t at = 0; at < capitals.size();) {
    const std::size_t size = code_point_at(capitals, at).size;
    append_lower(std::string_view(capitals).substr(at, size), result);
    at += size;
  }
  return result;
}

}  // namespace ostend::text
