#include "text/values/escapes.hpp"

#include <unicode/utf16.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/utf8.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

std::optional<char32_t> code_of(std::string_view digits, int base) {
  unsigned code = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, base);
  const bool valid = code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return error == std::errc{} && end == digits.end() && valid ? std::optional<char32_t>(code)
                                                              : std::nullopt;
}

/// Arrays, as thousands of pointers would have to be relocated at every start.
struct Entity {
  char name[32];
  char text[8];
};

/// All of WHATWG's, sorted by name.
constexpr Entity entities[] = {
#include "html_entities.inc"
};

bool append_code(std::optional<char32_t> code, std::string& out) {
  if (code) out += to_utf8({&*code, 1});
  return code.has_value();
}

bool append_entity(std::string_view name, std::string& out) {
  if (name.starts_with("#x") || name.starts_with("#X"))
    return append_code(code_of(name.substr(2), 16), out);
  if (name.starts_with('#')) return append_code(code_of(name.substr(1), 10), out);
  const auto name_of = [](const Entity& entity) { return std::string_view(entity.name); };
  const Entity* found = std::ranges::lower_bound(entities, name, {}, name_of);
  if (found == std::end(entities) || name_of(*found) != name) return false;
  out += found->text;
  return true;
}

/// Takes a "\u00e9" off the front of the text, or the two that make up a larger code.
std::optional<char32_t> take_unicode_escape(std::string_view& text) {
  const auto take_unit = [&]() -> char32_t {
    unsigned unit = 0;
    if (text.size() < 6 || !text.starts_with("\\u") ||
        std::from_chars(&text[2], text.data() + 6, unit, 16).ptr != text.data() + 6) {
      return 0;
    }
    text.remove_prefix(6);
    return unit;
  };
  const char32_t first = take_unit();
  if (first == 0 || U16_IS_TRAIL(first)) return {};
  if (!U16_IS_LEAD(first)) return first;
  const char32_t second = take_unit();
  return U16_IS_TRAIL(second) ? std::optional<char32_t>(U16_GET_SUPPLEMENTARY(first, second))
                              : std::nullopt;
}

}  // namespace

void append_url_decoded(std::string_view text, std::string& out) {
  const std::size_t start = out.size();
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escape = text[at] == '%' && at + 2 < text.size();
    const auto byte = escape ? code_of(text.substr(at + 1, 2), 16) : std::nullopt;
    out += byte ? static_cast<char>(*byte) : text[at];
    at += byte ? 2 : 0;
  }
  if (find_invalid_utf8(std::string_view(out).substr(start)) != npos) {
    out.replace(start, npos, text);
  }
}

void append_html_decoded(std::string_view text, std::string& out) {
  constexpr std::size_t longest_name = sizeof(Entity::name);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t size = text[at] == '&' ? text.substr(at + 1, longest_name).find(';') : npos;
    if (size != npos && append_entity(text.substr(at + 1, size), out)) {
      at += size + 1;
    } else {
      out += text[at];
    }
  }
}

bool append_json_decoded(std::string_view text, std::string& out) {
  constexpr std::string_view letters = "\"\\/bfnrt";
  constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
  while (!text.empty()) {
    if (text[0] != '\\') {
      out += text[0];
      text.remove_prefix(1);
    } else if (const std::size_t index = text.size() > 1 ? letters.find(text[1]) : npos;
               index != npos) {
      out += meanings[index];
      text.remove_prefix(2);
    } else if (!append_code(take_unicode_escape(text), out)) {
      return false;
    }
  }
  return true;
}

void append_url_encoded(std::string_view text, std::string& out) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_ascii(c) && ((ascii_kinds[byte] & kind::alphanumeric) != 0 ||
                        std::string_view("-._~").find(c) != npos)) {
      out += c;
    } else {
      out += {'%', digits[byte / 16], digits[byte % 16]};
    }
  }
}

void append_html_encoded(std::string_view text, std::string& out) {
  for (const char c : text) {
    switch (c) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      default: out += c;
    }
  }
}

}  // namespace ostend::text
