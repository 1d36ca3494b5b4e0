#include "text/values/pattern.hpp"

#include <algorithm>
#include <array>

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// Runs of `kinds`, linked by single characters of `links`.
size_t linked_runs(string_view text, size_t at, Kinds kinds, string_view links) {
  size_t end = skip(text, at, kinds);
  while (end < text.size()) {
    const size_t size = text.substr(end).starts_with("’") && links.find('\'') != npos ? 3
                        : links.find(text[end]) != npos                               ? 1
                                                                                      : 0;
    if (size == 0 || (kind_at(text, end + size) & kinds) == 0) break;
    end = skip(text, end + size, kinds);
  }
  return end;
}

/// Where the digits of a number begin. A hyphen that follows a word or number is no sign.
size_t after_sign(string_view text, size_t at) {
  if (text[at] == '-' && (kind_before(text, at) & kind::alphanumeric) == 0) ++at;
  return kind_at(text, at) == kind::digit ? at : npos;
}

size_t number(string_view text, size_t at) {
  at = after_sign(text, at);
  return at == npos ? npos : linked_runs(text, at, kind::digit, ".,");
}

size_t decimal(string_view text, size_t at) {
  at = after_sign(text, at);
  if (at == npos) return npos;
  const size_t end = skip(text, at, kind::digit);
  const bool fraction = kind_at(text, end + 1) == kind::digit && text[end] == '.';
  return fraction ? skip(text, end + 1, kind::digit) : end;
}

size_t name(string_view text, size_t at) { return linked_runs(text, at, kind::letter, "-'"); }
size_t phrase(string_view text, size_t at) { return linked_runs(text, at, kind::letter, "-' "); }

size_t capitalized(string_view text, size_t at) {
  const size_t rest = character_end(text, at);
  return kind_at(text, rest) == kind::lower ? skip(text, rest, kind::lower | kind::mark) : npos;
}

size_t acronym(string_view text, size_t at) {
  const size_t end = skip(text, at, kind::upper | kind::mark);
  const bool alone = !inside_token(text, at) && !inside_token(text, end);
  return alone && end > character_end(text, at) ? end : npos;
}

/// Digits with the spaces and punctuation between them, as in a telephone number.
size_t numerals(string_view text, size_t at) {
  size_t end = skip(text, at, kind::digit);
  for (;;) {
    const size_t next = text.find_first_not_of(" -./:()", end);
    if (next - end > 2 || kind_at(text, next) != kind::digit) return end;
    end = skip(text, next, kind::digit);
  }
}

size_t address(string_view text, size_t at) {
  constexpr string_view links = ".-_+'";
  if (kind_before(text, at) & kind::alphanumeric) return npos;
  // No address is longer, and a long text full of dots would be walked from each of them.
  text = text.substr(0, at + 254);
  const size_t sign = linked_runs(text, at, kind::alphanumeric, links);
  if ((kind_at(text, sign + 1) & kind::alphanumeric) == 0 || text[sign] != '@') return npos;
  return linked_runs(text, sign + 1, kind::alphanumeric, ".-");
}

/// A word of "parseHTMLText": "parse", "HTML" or "Text".
size_t camel_word(string_view text, size_t at) {
  const size_t capitals = skip(text, at, kind::upper);
  const size_t end = skip(text, capitals, kind::lower | kind::mark | kind::digit);
  const bool two_words = capitals > at && kind_at(text, capitals) == kind::lower &&
                         previous_code_point(text, capitals) > at;
  return two_words ? previous_code_point(text, capitals) : end;
}

/// Past the bracket that closes the one at `at`.
size_t bracketed(string_view text, size_t at) {
  // Without a limit, a long text of opening brackets would be walked from each of them.
  constexpr size_t longest = 1000;
  const size_t type = string_view("([{<").find(text[at]);
  if (type == npos) return npos;
  int depth = 0;
  for (size_t end = at; end < std::min(text.size(), at + longest); ++end) {
    depth += text[end] == text[at] ? 1 : text[end] == ")]}>"[type] ? -1 : 0;
    if (depth == 0) return end + 1;
  }
  return npos;
}

size_t in_brackets(string_view text, size_t at) {
  const size_t end = at == 0 ? npos : bracketed(text, at - 1);
  return end == npos || end - 1 == at ? npos : end - 1;
}

constexpr Kinds any = 0x7f;

constexpr auto classes = std::to_array<TokenClass>({
    {"word", 2, any & ~kind::space},
    {"digits", 2.5, kind::digit},
    {"letters", 2.75, kind::letter},
    {"number", 2.75, kind::digit | kind::symbol, number},
    {"name", 3.25, kind::letter, name},
    {"alphanumerics", 3.5, kind::alphanumeric},
    {"spaces", 3.5, kind::space},
    {"decimal", 4, kind::digit | kind::symbol, decimal},
    {"phrase", 4, kind::letter, phrase},
    {"capital", 4, kind::upper, character_end},
    {"capitals", 4.5, kind::upper | kind::mark},
    {"capitalized", 4.5, kind::upper, capitalized},
    {"acronym", 4.5, kind::upper, acronym},
    {"lowercase", 4.5, kind::lower | kind::mark},
    {"punctuation", 4.5, kind::symbol},
    {"gap", 4.5, kind::symbol | kind::space},
    {"email", 3, kind::alphanumeric, address},
    {"numerals", 5, kind::digit, numerals},
    {"in_brackets", 3.25, any, in_brackets},
    {"bracketed", 4, kind::symbol, bracketed},
    {"camel_word", 5.5, kind::upper | kind::lower, camel_word},
    {"digit", 5.5, kind::digit, character_end},
    {"small_letter", 6, kind::lower, character_end},
    {"character", 6, any, character_end},
});

size_t match_at(const Atom& atom, string_view text, size_t at) {
  if (atom.type == nullptr) {
    return text.substr(at).starts_with(atom.literal) ? at + atom.literal.size() : npos;
  }
  if ((kind_at(text, at) & atom.type->kinds) == 0) return npos;
  return atom.type->match ? atom.type->match(text, at) : skip(text, at, atom.type->kinds);
}

Span find_atom(const Atom& atom, string_view text, size_t from) {
  if (atom.type == nullptr) {
    const size_t at =
        atom.literal.size() == 1 ? text.find(atom.literal[0], from) : text.find(atom.literal, from);
    return {at, at + atom.literal.size()};
  }
  while ((from = skip_to(text, from, atom.type->kinds)) < text.size()) {
    if (atom.type->match == nullptr) return {from, skip(text, from, atom.type->kinds)};
    if (const size_t end = match_at(atom, text, from); end != npos) return {from, end};
    from += code_point_at(text, from).size;
  }
  return {};
}

/// The last match that ends by `end`, of a class of whole runs or of a single byte.
Span find_last(const Atom& atom, string_view text, size_t end) {
  if (atom.type == nullptr) {
    const size_t at = text.substr(0, end).rfind(atom.literal[0]);
    return {at, at + 1};
  }
  const auto back_over = [&](size_t at, bool matching) {
    while (at > 0 && ((kind_before(text, at) & atom.type->kinds) != 0) == matching) {
      at = is_ascii(text[at - 1]) ? at - 1 : previous_code_point(text, at);
    }
    return at;
  };
  end = back_over(end, false);
  return end == 0 ? Span{} : Span{back_over(end, true), end};
}

}  // namespace

std::span<const TokenClass> token_classes() { return classes; }

const TokenClass* find_class(string_view name) {
  const auto* found = std::ranges::find(classes, name, &TokenClass::name);
  return found == classes.end() ? nullptr : found;
}

Span Pattern::find(string_view text, size_t from) const {
  for (;;) {
    const Span first = find_atom(atoms[0], text, from);
    if (!first) return {};
    size_t end = first.end;
    for (size_t i = 1; i < atoms.size() && end != npos; ++i) end = match_at(atoms[i], text, end);
    if (end != npos) return {first.begin, end};
    from = first.end;
  }
}

size_t Pattern::count(string_view text) const {
  size_t matches = 0;
  each_match(text, [&](Span) { ++matches; });
  return matches;
}

Span Pattern::nth(string_view text, int n) const {
  Span match{0, 0};
  if (const Atom& atom = atoms[0];
      n < 0 && atoms.size() == 1 && (atom.type ? !atom.type->match : atom.literal.size() == 1)) {
    for (match.begin = text.size(); n < 0 && match; ++n) match = find_last(atom, text, match.begin);
    return match;
  }
  if (n == -1) {
    match = {};
    each_match(text, [&](Span next) { match = next; });
    return match;
  }
  if (n < 0) n += static_cast<int>(count(text)) + 1;
  if (n <= 0) return {};
  for (; n > 0 && match; --n) match = find(text, match.end);
  return match;
}

Span Pattern::field(string_view text, int n) const {
  if (n == -1) {
    const Span last = nth(text, -1);
    return {last ? last.end : 0, text.size()};
  }
  if (n < 0) n += static_cast<int>(count(text)) + 2;
  const Span before = n == 1 ? Span{0, 0} : n > 1 ? nth(text, n - 1) : Span{};
  if (!before) return {};
  return {before.end, std::min(find(text, before.end).begin, text.size())};
}

}  // namespace ostend::text
