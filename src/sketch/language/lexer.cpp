#include "sketch/language/lexer.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "sketch/limits.hpp"

namespace ostend::sketch {
namespace {

using Kind = Token::Kind;

/// The longer come first.
constexpr auto long_symbols = std::to_array<std::string_view>(
    {"**=", "//=", "<<=", ">>=", "**", "//", "<<", ">>", "<=", ">=", "==",
     "!=",  "<>",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^="});
constexpr std::string_view short_symbols = "+-*/%&|^~<>=()[]},:;.@";

constexpr std::size_t tab_stop = 8;

bool in_word(char c) { return absl::ascii_isalnum(c) || c == '_'; }
bool is_quote(char c) { return c == '"' || c == '\''; }

}  // namespace

Token Lexer::next() {
  if (at_line_start_) {
    measure_indentation();
    at_line_start_ = false;
    if (indentation_ > open_blocks_.back()) {
      open_blocks_.push_back(indentation_);
      return take(Kind::indent, 0);
    }
  }
  if (indentation_ < open_blocks_.back()) {
    open_blocks_.pop_back();
    if (indentation_ > open_blocks_.back()) {
      fail_at(file_, at_, "this indentation matches no outer block (a tab counts as 8 spaces)");
    }
    return take(Kind::dedent, 0);
  }

  const Offset before_space = at_;
  skip_space();
  if (at_end() && !open_brackets_.empty()) {
    fail_at(file_, open_brackets_.back(), "this bracket is never closed");
  }
  if (at_end() && line_is_empty_) return take(Kind::end, 0);
  if (at_end() || skip_line_break()) {
    at_line_start_ = line_is_empty_ = true;
    return {Kind::newline, {}, before_space};
  }
  line_is_empty_ = false;
  if (peek() == 'f' && is_quote(peek(1))) return string(1);
  if (in_word(peek())) return word();
  return is_quote(peek()) ? string(0) : symbol();
}

char Lexer::peek(std::size_t ahead) const {
  return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
}

bool Lexer::skip_line_break() {
  const Offset before = at_;
  if (peek() == '\r') ++at_;
  if (peek() == '\n') ++at_;
  return at_ > before;
}

void Lexer::skip_comment() {
  if (peek() == '#') at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
}

void Lexer::skip_space() {
  do {
    while (peek() == ' ' || peek() == '\t' || peek() == '\f') ++at_;
    skip_comment();
    if (peek() == '\\' && (peek(1) == '\n' || peek(1) == '\r')) {
      ++at_;
    } else if (open_brackets_.empty()) {
      return;
    }
  } while (skip_line_break());
}

void Lexer::measure_indentation() {
  do {
    for (indentation_ = 0; peek() == ' ' || peek() == '\t' || peek() == '\f'; ++at_) {
      if (peek() == ' ') ++indentation_;
      if (peek() == '\t') indentation_ += tab_stop - indentation_ % tab_stop;
    }
    skip_comment();
  } while (skip_line_break());
  if (at_end()) indentation_ = 0;
}

Token Lexer::take(Kind kind, std::size_t length) {
  const Token token{kind, text_.substr(at_, length), at_};
  at_ += length;
  return token;
}

Token Lexer::word() {
  std::size_t length = 1;
  while (in_word(peek(length))) ++length;
  if (length > limit::name_length) {
    fail_at(file_, at_, past_limit("a word", limit::name_length, "letter"));
  }
  if (!absl::ascii_isdigit(peek())) return take(Kind::name, length);
  if (peek(length) == '.') fail_at(file_, at_, "a model has whole numbers only");
  return take(Kind::number, length);
}

Token Lexer::string(std::size_t prefix) {
  const bool triple = peek(prefix + 1) == peek(prefix) && peek(prefix + 2) == peek(prefix);
  const std::string_view quotes = text_.substr(at_ + prefix, triple ? 3 : 1);
  for (std::size_t i = at_ + prefix + quotes.size();
       i < text_.size() && (triple || text_[i] != '\n'); ++i) {
    if (text_.substr(i).starts_with(quotes)) return take(Kind::string, i + quotes.size() - at_);
    if (text_[i] == '\\') ++i;
  }
  fail_at(file_, at_, "this string is never closed");
}

Token Lexer::symbol() {
  const std::string_view rest = text_.substr(at_);
  const char first = peek();
  if (short_symbols.find(first) == std::string_view::npos && !rest.starts_with("!=")) {
    std::size_t length = 0;
    const int code = next_code_point(rest, length);
    fail_at(file_, at_,
            fmt::format("unexpected character {}{}", quote(rest.substr(0, length)),
                        code > 0x7f ? fmt::format(" (U+{:04X})", code) : ""));
  }
  if (first == '(' || first == '[') open_brackets_.push_back(at_);
  if ((first == ')' || first == ']') && !open_brackets_.empty()) open_brackets_.pop_back();
  if (peek(1) == '=' || peek(1) == '>' || peek(1) == first) {
    for (const std::string_view known : long_symbols) {
      if (rest.starts_with(known)) return take(Kind::symbol, known.size());
    }
  }
  return take(Kind::symbol, 1);
}

}  // namespace ostend::sketch
