#pragma once

#include <string_view>
#include <vector>

#include "core/utf8.hpp"
#include "sketch/language/source.hpp"

namespace ostend::sketch {

struct Token {
  enum class Kind { name, number, string, symbol, newline, indent, dedent, end };

  Kind kind = Kind::newline;
  std::string_view text;
  Offset at = 0;
};

/// Python's tokens and indentation, one token at a time.
class Lexer {
 public:
  explicit Lexer(const SketchFile& file)
      : file_(file), text_(file.text), at_(start_of(file.text)) {}

  /// For a part of a line: the field of an f-string.
  Lexer(const SketchFile& file, Offset from, Offset to)
      : file_(file), text_(file.text.data(), to), at_(from), at_line_start_(false) {}

  Token next();

 private:
  char peek(std::size_t ahead = 0) const;
  bool at_end() const { return at_ >= text_.size(); }
  bool skip_line_break();
  void skip_comment();
  void skip_space();
  void measure_indentation();
  Token take(Token::Kind kind, std::size_t length);
  Token word();
  Token string(std::size_t prefix);
  Token symbol();

  const SketchFile& file_;
  std::string_view text_;
  Offset at_;
  bool at_line_start_ = true;
  bool line_is_empty_ = true;
  std::size_t indentation_ = 0;
  std::vector<std::size_t> open_blocks_{0};
  std::vector<Offset> open_brackets_;
};

}  // namespace ostend::sketch
