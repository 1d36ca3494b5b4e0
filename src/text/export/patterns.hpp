// Patterns and characters in the core.
#pragma once

#include <optional>

#include "text/export/lowering.hpp"

namespace ostend::text {

core::Chars chars_of_kind(Kinds kinds);

/// An expression with just the pattern's matches in the value. The value is assumed to lack what
/// would take lookaround.
core::Regex regex_of(const Pattern& pattern, Lowered& value, Lowering& lowering);

/// The same for steps that need only the matches, not what stands between them. It assumes less.
class Matches {
 public:
  Matches(const Pattern& pattern, Lowered& value, Lowering& lowering);

  core::Expr at_least(int count) const;
  core::Expr count() const;
  core::Expr nth(int position) const;
  core::Expr list() const;

 private:
  core::Expr text_;
  core::Regex regex_;
  bool enclosed_ = false;  ///< The expression takes a bracket too much at either end.
};

/// Whether any stretch of text that looks like a match is one, whatever came before it.
bool matches_anywhere(const Pattern& pattern);

core::Expr has_matches(const core::Expr& text, const core::Regex& regex, int at_least);

/// What matches one character of the value. Nothing if each code point is one.
std::optional<core::Regex> character_in(Lowered& value, Lowering& lowering);

core::Expr count_characters(Lowered& value, Lowering& lowering);

/// `op` is `left`, `right`, `drop_left` or `drop_right`.
core::Expr cut_characters(core::Op op, int count, Lowered& value, Lowering& lowering);

/// `op` is `upper` or `lower`.
core::Expr in_case(core::Op op, Lowered& value, Lowering& lowering);

/// Each character in what `write` makes of it alone, which has to be how it treats any text.
core::Expr by_character(void (*write)(std::string_view, std::string&), Lowered& value,
                        Lowering& lowering);

}  // namespace ostend::text
