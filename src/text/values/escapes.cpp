#include "text/values/escapes.hpp"

#include <array>
#include <charconv>
#include <optional>
#include <utility>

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

std::optional<char32_t> entity(std::string_view name) {
  constexpr auto named =
      std::to_array<std::pair<std::string_view, char32_t>>({{"amp", U'&'},
                                                            {"lt", U'<'},
                                                            {"gt", U'>'},
                                                            {"quot", U'"'},
                                                            {"apos", U'\''},
                                                            {"nbsp", U'\u00a0'}});
  if (name.starts_with("#x")) return code_of(name.substr(2), 16);
  if (name.starts_with('#')) return code_of(name.substr(1), 10);
  for (const auto& [known, code] : named) {
    if (known == name) return code;
  }
  return {};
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
  constexpr std::size_t longest_name = 10;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t size = text[at] == '&' ? text.substr(at + 1, longest_name).find(';') : npos;
    if (const auto code = size == npos ? std::nullopt : entity(text.substr(at + 1, size))) {
      out += to_utf8({&*code, 1});
      at += size + 1;
    } else {
      out += text[at];
    }
  }
}

}  // namespace ostend::text
