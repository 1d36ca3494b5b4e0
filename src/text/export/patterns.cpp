#include "text/export/patterns.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <map>

#include "core/utf8.hpp"

namespace ostend::text {
namespace {

using namespace core;
using std::size_t;
using std::string;
using std::string_view;

Chars with_property(UProperty property, int value) {
  UErrorCode status = U_ZERO_ERROR;
  Chars chars;
  chars.applyIntPropertyValue(property, value, status);
  return chars;
}

Chars in_category(int mask) { return with_property(UCHAR_GENERAL_CATEGORY_MASK, mask); }
Chars breaking_as(int type) { return with_property(UCHAR_GRAPHEME_CLUSTER_BREAK, type); }

/// A class of tokens, or literal text, as an expression.
struct Token {
  Regex regex;
  Chars goes_on;                 ///< What may follow a match within a longer one.
  std::optional<Regex> trouble;  ///< Text in which the two differ.
  bool stands_alone = false;     ///< It cannot be part of a sequence.
};

class Tokens {
 public:
  Tokens(Lowered& value, Lowering& lowering) : value_(value), lowering_(lowering) {}

  Token of(const Atom& atom) {
    if (atom.type == nullptr) return {core::text(atom.literal)->form};
    const Kinds kinds = atom.type->kinds;
    if (atom.type->match == nullptr) return {some(any_of(kinds)), set(kinds)};
    if (atom.type->match == character_end)
      return {any_of(kinds, marks()) + repeat(one_of(marks())), marks()};

    const string_view name = atom.type->name;
    if (name == "name") return linked(kind::letter, "-'’");
    if (name == "phrase") return linked(kind::letter, "-'’ ");
    if (name == "number") return with_sign(linked(kind::digit, ".,"));
    if (name == "decimal") {
      const Regex run = some(any_of(kind::digit));
      return with_sign({run + maybe(among(".") + run), set(kind::digit) | chars_of(".")});
    }
    if (name == "numerals") return linked(kind::digit, " -./:()", 2);
    if (name == "capitalized") {
      const Regex rest = any_of(kind::lower) + repeat(any_of(kind::lower | kind::mark));
      return {any_of(kind::upper) + repeat(one_of(marks())) + rest, set(kind::lower | kind::mark)};
    }
    if (name == "email") {
      const Regex local = linked(kind::alphanumeric, ".-_+'’").regex;
      const Regex address = local + literal("@") + linked(kind::alphanumeric, ".-").regex;
      return {address, {}, repeat(one_of(chars_in(address)), 250 / widest()), true};
    }
    if (name == "bracketed") return bracketed(0);
    const Regex capital = any_of(kind::upper);
    if (name == "camel_word") {
      const Regex rest = repeat(any_of(kind::lower | kind::mark | kind::digit));
      return {(some(capital) | any_of(kind::lower)) + rest,
              {},
              capital + capital + any_of(kind::lower),
              true};
    }
    if (name == "acronym") {
      const Regex other = any_of(kind::lower | kind::uncased);
      return {repeat(capital, 2),
              {},
              (other + capital + capital) | (capital + capital + other) | any_of(kind::mark),
              true};
    }
    throw Unfaithful{
        fmt::format("only the matches of {} can be had, not what is around them", name)};
  }

  /// With at least that much inside.
  Token bracketed(int least) {
    std::vector<Regex> pairs;
    std::vector<Regex> nested;
    for (const string_view pair : {"()", "[]", "{}", "<>"}) {
      if (!lowering_.alphabet(value_).contains(pair[0])) continue;
      const Regex open = literal(pair.substr(0, 1));
      const Regex inside = one_of(all_chars() - chars_of(pair));
      pairs.push_back(open + repeat(inside, least) + literal(pair.substr(1)));
      nested.push_back(open + repeat(inside) + open);
    }
    if (pairs.empty()) return {one_of("")};
    // Brackets that are further apart are no pair.
    value_.assumes(compare(Op::at_most, length(value_.value), count(1000 / widest())));
    return {either(pairs), {}, either(nested), true};
  }

  /// A hyphen that is no sign.
  Regex hyphen() { return group(any_of(kind::alphanumeric)) + literal("-"); }

  Regex any_of(Kinds kinds, const Chars& but = {}) {
    const Chars members = set(kinds) - but;
    const Chars others = lowering_.alphabet(value_) - members;
    const bool shorter =
        (kinds & kind::symbol) && others.getRangeCount() <= members.getRangeCount();
    return one_of(shorter ? all_chars() - others : members);
  }

 private:
  Chars set(Kinds kinds) { return lowering_.alphabet(value_) & chars_of_kind(kinds); }
  Regex among(string_view chars) { return one_of(lowering_.alphabet(value_) & chars_of(chars)); }

  /// The most bytes in a character.
  int widest() {
    const Chars alphabet = lowering_.alphabet(value_);
    return alphabet.isEmpty() ? 1 : U8_LENGTH(alphabet.charAt(alphabet.size() - 1));
  }

  Chars marks() {
    const std::optional<Regex> character = character_in(value_, lowering_);
    return character ? chars_in(character->parts[1]) : Chars();
  }

  Token linked(Kinds kinds, string_view links, int most_links = 1) {
    const Regex run = some(any_of(kinds));
    const Regex link = among(links);
    if (link.chars.isEmpty()) return {run, set(kinds)};
    return {run + repeat(repeat(link, 1, most_links) + run), set(kinds) | link.chars};
  }

  Token with_sign(Token token) {
    token.regex = maybe(among("-")) + token.regex;
    token.trouble = hyphen() + any_of(kind::digit);
    return token;
  }

  Lowered& value_;
  Lowering& lowering_;
};

/// Whether two of its occurrences can overlap.
bool overlaps(string_view text) {
  for (size_t size = 1; size < text.size(); ++size) {
    if (text.ends_with(text.substr(0, size))) return true;
  }
  return false;
}

void assume_lacks(Lowered& value, const Regex& regex) {
  value.assumes(negation(search(value.value, regex)));
}

Expr without_ends(const Expr& text) {
  return core::apply(Op::drop_right, {core::apply(Op::drop_left, {text, count(1)}), count(1)});
}

/// What `write` makes of each of those characters that it changes.
std::map<string, string> changes(const Chars& chars, const auto& write) {
  std::map<string, string> changed;
  for (const char32_t code : from_utf8(spell(chars))) {
    string out;
    write(utf8(code), out);
    if (out != utf8(code)) changed[utf8(code)] = out;
  }
  return changed;
}

}  // namespace

Chars chars_of_kind(Kinds kinds) {
  static const std::array<Chars, 7> by_bit = [] {
    std::array<Chars, 7> sets{in_category(U_GC_LU_MASK | U_GC_LT_MASK),
                              in_category(U_GC_LL_MASK),
                              in_category(U_GC_LO_MASK | U_GC_LM_MASK),
                              in_category(U_GC_M_MASK).add(0x200c),
                              in_category(U_GC_ND_MASK),
                              in_category(U_GC_Z_MASK).add('\t', '\r'),
                              all_chars()};
    for (size_t bit = 0; bit + 1 < sets.size(); ++bit) sets.back().removeAll(sets[bit]);
    return sets;
  }();
  Chars chars;
  for (size_t bit = 0; bit < by_bit.size(); ++bit) {
    if (kinds >> bit & 1) chars.addAll(by_bit[bit]);
  }
  return chars;
}

Regex regex_of(const Pattern& pattern, Lowered& value, Lowering& lowering) {
  const std::vector<Atom>& atoms = pattern.atoms;
  Tokens tokens(value, lowering);
  Regex sequence;
  Chars goes_on;
  for (const Atom& atom : atoms) {
    const Token token = tokens.of(atom);
    // An atom gives nothing back to the next, and a failed match is not tried again from within.
    const Chars starts = atom.type ? chars_in(token.regex) & chars_of_kind(atom.type->kinds)
                                   : Chars().add(static_cast<UChar32>(from_utf8(atom.literal)[0]));
    if (atoms.size() > 1 &&
        (token.stands_alone || goes_on.containsSome(starts) || overlaps(atoms[0].literal))) {
      throw Unfaithful{"a regular expression would match its pattern in more ways"};
    }
    if (token.trouble) assume_lacks(value, *token.trouble);
    if (atoms.size() > 1 && atom.type == find_class("decimal")) {
      assume_lacks(value, literal(".") + some(tokens.any_of(kind::digit)) + literal("."));
    }
    sequence = sequence + token.regex;
    goes_on = token.goes_on;
  }
  return sequence;
}

Matches::Matches(const Pattern& pattern, Lowered& value, Lowering& lowering) : text_(value.value) {
  Tokens tokens(value, lowering);
  if (pattern == Pattern::named("in_brackets")) {
    const Token token = tokens.bracketed(1);
    if (token.trouble) assume_lacks(value, *token.trouble);
    regex_ = token.regex;
    enclosed_ = true;
  } else if (pattern == Pattern::named("number") || pattern == Pattern::named("decimal")) {
    regex_ = tokens.of(pattern.atoms[0]).regex;
    text_ = rearrange(text_, tokens.hyphen(), "\\1 ", Op::replace);
  } else {
    regex_ = regex_of(pattern, value, lowering);
  }
}

Expr Matches::at_least(int count) const { return has_matches(text_, regex_, count); }
Expr Matches::count() const { return core::apply(Op::size, {find_all(text_, regex_)}); }

Expr Matches::nth(int position) const {
  if (is_run(regex_)) {
    // Runs with single separators of one kind between them are fields.
    const Regex gap = one_of(text_->alphabet - regex_.parts[0].chars);
    if (gap.chars.size() == 1 && is_never(search(text_, (text_begin | gap) + (gap | text_end)))) {
      return core::nth(split(text_, gap), position);
    }
  }
  const Expr match = core::nth(find_all(text_, regex_), position);
  return enclosed_ ? without_ends(match) : match;
}

Expr Matches::list() const {
  const Expr found = find_all(text_, regex_);
  const Expr item = item_of(found, unnested_item);
  return enclosed_ ? map(found, item, truth(true), without_ends(item)) : found;
}

bool matches_anywhere(const Pattern& pattern) {
  const auto& [type, word] = pattern.atoms[0];
  return pattern.atoms.size() == 1 &&
         (type ? !type->match || type->match == character_end : !overlaps(word));
}

Expr has_matches(const Expr& text, const Regex& regex, int at_least) {
  if (at_least <= 0) return truth(true);
  Expr any_match = search(text, is_run(regex) ? regex.parts[0] : regex);
  if (at_least == 1 || is_never(any_match)) return any_match;
  if (is_run(regex)) {
    const Regex gap = some(one_of(all_chars() - regex.parts[0].chars));
    return search(text, regex.parts[0] + repeat(gap + regex, at_least - 1, at_least - 1));
  }
  if (as_literal(regex) || regex.kind == Regex::Kind::one_of) {
    const Regex several = regex + repeat(anything() + regex, at_least - 1, at_least - 1);
    if (const auto known = decide(several, text->form, text->alphabet)) return truth(*known);
  }
  if (as_literal(regex))
    return compare(Op::less, count(at_least), core::apply(Op::size, {split(text, regex)}));
  return compare(Op::at_most, count(at_least), core::apply(Op::size, {find_all(text, regex)}));
}

std::optional<Regex> character_in(Lowered& value, Lowering& lowering) {
  static const Chars control = breaking_as(U_GCB_CONTROL).add('\r').add('\n');
  static const Chars extending = breaking_as(U_GCB_EXTEND) | breaking_as(U_GCB_SPACING_MARK);
  static const Chars simple =
      control | breaking_as(U_GCB_OTHER) | breaking_as(U_GCB_LV) | breaking_as(U_GCB_LVT);
  // Joiners, flags and viramas bind what follows them too.
  static const Chars binding =
      (all_chars() - simple - extending) | with_property(UCHAR_CANONICAL_COMBINING_CLASS, 9);

  const Chars joining = lowering.avoid(value, all_chars() - simple);
  assume_lacks(value, one_of(joining & binding));
  const Chars marks = joining - binding;
  if (marks.isEmpty()) return {};
  const Chars controls = lowering.alphabet(value) & control;
  assume_lacks(value,
               (controls.isEmpty() ? text_begin : text_begin | one_of(controls)) + one_of(marks));
  return one_of(all_chars() - marks) + repeat(one_of(marks));
}

Expr count_characters(Lowered& value, Lowering& lowering) {
  const std::optional<Regex> character = character_in(value, lowering);
  return length(character ? replace(value.value, character->parts[1].parts[0], "") : value.value);
}

Expr cut_characters(Op op, int count, Lowered& value, Lowering& lowering) {
  const std::optional<Regex> character = character_in(value, lowering);
  if (count == 0) return op == Op::left || op == Op::right ? text("") : value.value;
  if (!character) return core::apply(op, {value.value, core::count(count)});
  const Regex few = repeat(*character, 0, count);
  const Regex end = op == Op::left || op == Op::drop_left ? text_begin + few : few + text_end;
  return op == Op::left || op == Op::right ? extract(value.value, end)
                                           : rearrange(value.value, end, "");
}

Expr in_case(Op op, Lowered& value, Lowering& lowering) {
  // The targets differ on letters that become several, and on the sigma that ends a word.
  Chars special;
  const auto changed = changes(lowering.alphabet(value) & with_property(UCHAR_CASED, 1),
                               [&](string_view in, string& out) {
                                 (op == Op::upper ? append_upper : append_lower)(in, out, "");
                               });
  for (const auto& [from, to] : changed) {
    if (from_utf8(to).size() > 1 || from == "Σ") special.addAll(chars_of(from));
  }
  Expr text = value.value;
  for (const char32_t code : from_utf8(spell(lowering.avoid(value, special)))) {
    const string letter = utf8(code);
    if (letter == "Σ") {
      assume_lacks(value, literal(letter));
    } else {
      text = replace(text, literal(letter), changed.at(letter));
    }
  }
  return change_case(op, text);
}

Expr by_character(void (*write)(string_view, string&), Lowered& value, Lowering& lowering) {
  // Those that become several, or none, take a call each.
  Chars awkward;
  for (const auto& [from, to] : changes(lowering.alphabet(value), write)) {
    if (from_utf8(to).size() != 1 && !is_ascii(from)) awkward.addAll(chars_of(from));
  }
  lowering.avoid(value, awkward - chars_of_kind(kind::mark));

  Expr text = value.value;
  Chars dropped;
  std::array<string, 2> swapped;
  std::vector<std::pair<string, string>> longer;
  for (const auto& [from, to] : changes(lowering.alphabet(value), write)) {
    if (to.empty()) {
      dropped.addAll(chars_of(from));
    } else if (from_utf8(to).size() == 1) {
      swapped = {swapped[0] + from, swapped[1] + to};
    } else {
      // An escape character goes first, as it is in the others' results.
      longer.insert(to.starts_with(from) ? longer.begin() : longer.end(), {from, to});
    }
  }
  text = replace(text, one_of(dropped), "");
  if (!swapped[0].empty()) text = translate(text, swapped[0], swapped[1]);
  for (const auto& [from, to] : longer) text = replace(text, literal(from), to);
  return text;
}

}  // namespace ostend::text
