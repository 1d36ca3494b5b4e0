// What rules look for in text: classes of tokens, literal text, and sequences of the two.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/values/unicode.hpp"

namespace ostend::text {

/// Bytes of a text. One that was not found begins at npos.
struct Span {
  std::size_t begin = npos;
  std::size_t end = npos;

  explicit operator bool() const { return begin != npos; }
  std::string_view of(std::string_view text) const { return {text.data() + begin, end - begin}; }
};

struct TokenClass {
  std::string_view name;
  float bits;  ///< What naming it adds to a description.

  /// The kinds that a match can begin with. Without `match`, a match is a whole run of them.
  Kinds kinds;

  /// The end of the match that begins at `at`, or npos.
  std::size_t (*match)(std::string_view text, std::size_t at) = nullptr;
};

std::span<const TokenClass> token_classes();

/// Null if there is none of that name.
const TokenClass* find_class(std::string_view name);

/// A class, or else literal text that is not empty.
struct Atom {
  const TokenClass* type = nullptr;
  std::string literal;

  bool operator==(const Atom&) const = default;
};

/// Atoms that follow each other at once. Each takes all that it can and gives nothing back, and
/// matches do not overlap.
struct Pattern {
  std::vector<Atom> atoms;

  static Pattern named(std::string_view name) { return {{{find_class(name)}}}; }
  static Pattern literal(std::string_view text) { return {{{nullptr, std::string(text)}}}; }

  /// The first match that begins at or after `from`.
  Span find(std::string_view text, std::size_t from = 0) const;

  /// The nth match, from 1; or from the end, from -1.
  Span nth(std::string_view text, int n) const;

  /// The nth of the stretches that the matches part. Text without a match is one field.
  Span field(std::string_view text, int n) const;

  std::size_t count(std::string_view text) const;

  /// Calls `visit(span)` for each match.
  void each_match(std::string_view text, auto visit) const {
    for (Span match = find(text); match; match = find(text, match.end)) visit(match);
  }

  void each_field(std::string_view text, auto visit) const {
    std::size_t begin = 0;
    each_match(text, [&](Span match) {
      visit(Span{begin, match.begin});
      begin = match.end;
    });
    visit(Span{begin, text.size()});
  }

  bool operator==(const Pattern&) const = default;
};

}  // namespace ostend::text
