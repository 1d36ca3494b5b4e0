#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ostend/error.hpp"

namespace ostend::tokens {

/// Reads the words and punctuation of facts and programs, past white space and Prolog's comments,
/// and knows where it is for errors.
class Scanner {
 public:
  Scanner(std::string_view text, std::string file) : text_(text), file_(std::move(file)) {}

  bool at_end() { return peek() == 0 && at_ == text_.size(); }

  /// The next character, or 0 at the end.
  char peek();
  std::string_view rest() const { return text_.substr(at_); }
  bool take(char mark);
  void expect(char mark);

  /// Passes over any lines such as `:- dynamic pos/2.`, which are for Prolog itself.
  void skip_directives();

  /// Letters, digits and underscores. `what` names them if there are none.
  std::string_view word(std::string_view what);

  /// One character in quotes, with Python's escapes.
  char32_t quoted_character();

  /// Of the last thing that was looked at.
  std::size_t line() const { return line_; }

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void unexpected(std::string_view wanted);

 private:
  char32_t escape();

  std::string_view text_;
  std::string file_;
  std::size_t at_ = 0;
  std::size_t token_ = 0;
  std::size_t line_ = 1;
  std::size_t line_start_ = 0;
  std::size_t last_taken_line_ = 1;
};

}  // namespace ostend::tokens
