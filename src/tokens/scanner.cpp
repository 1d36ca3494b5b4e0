#include "tokens/scanner.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <unicode/utf.h>

#include <algorithm>
#include <charconv>

#include "core/messages.hpp"
#include "core/utf8.hpp"

namespace ostend::tokens {

char Scanner::peek() {
  if (at_ != token_) last_taken_line_ = line_;
  for (std::size_t comment_end = 0; at_ < text_.size(); ++at_) {
    const char c = text_[at_];
    if (c == '\n' || (c == '\r' && text_.substr(at_, 2) != "\r\n")) {
      ++line_;
      line_start_ = at_ + 1;
    } else if (at_ < comment_end || absl::ascii_isspace(c)) {
      continue;
    } else if (c == '%') {
      comment_end = text_.find_first_of("\r\n", at_);
    } else if (c == '/' && rest().starts_with("/*") && rest().find("*/", 2) != rest().npos) {
      comment_end = text_.find("*/", at_ + 2) + 2;
    } else {
      break;
    }
  }
  token_ = at_;
  return at_ < text_.size() ? text_[at_] : '\0';
}

void Scanner::skip_directives() {
  while (peek() == ':' && rest().starts_with(":-")) {
    const auto ends_here = [&] { return rest().size() < 2 || absl::ascii_isspace(rest()[1]); };
    while (!at_end() && !(peek() == '.' && ends_here())) ++at_;
    take('.');
  }
}

bool Scanner::take(char mark) {
  if (peek() != mark) return false;
  ++at_;
  return true;
}

void Scanner::expect(char mark) {
  if (!take(mark)) unexpected(fmt::format("'{}'", mark));
}

std::string_view Scanner::word(std::string_view what) {
  peek();
  while (at_ < text_.size() && (absl::ascii_isalnum(text_[at_]) || text_[at_] == '_')) ++at_;
  if (at_ == token_) unexpected(what);
  return text_.substr(token_, at_ - token_);
}

char32_t Scanner::quoted_character() {
  const char mark = peek();
  ++at_;
  const auto next = [&] {
    if (at_ == text_.size() || text_[at_] == '\n' || text_[at_] == '\r') {
      fail("this line is cut off inside quotes");
    }
    return next_code_point(text_, at_);
  };
  int code = next();
  const bool doubled = code == mark && next() == mark;  // Prolog's spelling of the quote itself
  if (code == '\\') code = static_cast<int>(escape());
  if (code < 0 || (code == mark && !doubled && text_[at_ - 2] != '\\') || next() != mark) {
    fail("quotes must hold exactly one character");
  }
  return code;
}

char32_t Scanner::escape() {
  const char letter = at_ < text_.size() ? text_[at_++] : '\0';
  constexpr std::string_view letters = "\\'\"abfnrtv";
  constexpr std::string_view meanings = "\\'\"\a\b\f\n\r\t\v";
  if (const auto at = letters.find(letter); at != std::string_view::npos) return meanings[at];

  const std::size_t length = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  const std::string_view digits = text_.substr(at_, length);
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, 16);
  if (error != std::errc{} || end != digits.begin() + length || code > 0x10ffff ||
      U_IS_SURROGATE(code)) {
    fail("unknown escape in quotes");
  }
  at_ += length;
  return code;
}

void Scanner::fail(std::string_view cause) const {
  const std::size_t column = from_utf8(text_.substr(line_start_, token_ - line_start_)).size() + 1;
  throw Error({file_, line_, column}, cause);
}

void Scanner::unexpected(std::string_view wanted) {
  // What is missing at the start of a line is missing from the line before.
  if (at_end() || (line_ > last_taken_line_ && rest().starts_with("pos"))) {
    throw Error({file_, last_taken_line_}, fmt::format("cut off: expected {}", wanted));
  }
  fail(fmt::format("expected {}, not {}", wanted,
                   quote(rest().substr(0, rest().find_first_of("\r\n")))));
}

}  // namespace ostend::tokens
