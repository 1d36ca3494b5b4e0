#include "text/values/number_words.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>
#include <unicode/rbnf.h>
#include <unicode/uchar.h>

#include <array>
#include <charconv>
#include <map>
#include <memory>

#include "text/values/numbers.hpp"
#include "text/values/resources.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

/// ICU computes with doubles, which hold this many digits.
constexpr int most_digits = 15;

/// ICU's rules mark where a long word may be broken, which nobody types.
constexpr char16_t soft_hyphen = u'\u00ad';

/// Null if ICU has no rules. Each thread has its own, as parsing changes them.
const icu::RuleBasedNumberFormat* rules_of(const Language& language) {
  thread_local std::map<const Language*, std::unique_ptr<icu::RuleBasedNumberFormat>> loaded;
  const auto [entry, fresh] = loaded.try_emplace(&language);
  if (fresh) {
    icu::UnicodeString source;
    for (const Resource& rule :
         Resource("rbnf", language.code)["RBNFRules"]["SpelloutRules"].children()) {
      source.append(to_icu(rule.text()));
    }
    source.findAndReplace(icu::UnicodeString(soft_hyphen), icu::UnicodeString());
    UErrorCode status = U_ZERO_ERROR;
    UParseError where{};
    entry->second = std::make_unique<icu::RuleBasedNumberFormat>(
        source, icu::Locale(string(language.code).c_str()), where, status);
    if (U_FAILURE(status)) entry->second.reset();
  }
  return entry->second.get();
}

using Vocabulary = absl::flat_hash_set<std::u16string_view>;
constexpr size_t longest_piece = 24;

/// The runs of letters in the language's rules, of which its words are put together.
const Vocabulary& vocabulary_of(const Language& language) {
  thread_local std::map<const Language*, Vocabulary> loaded;
  const auto [entry, fresh] = loaded.try_emplace(&language);
  if (!fresh) return entry->second;
  const auto is_letter = [](char16_t c) {
    return c < 0x80 ? (ascii_kinds[c] & kind::letter) != 0 : u_isUAlphabetic(c) != 0;
  };
  for (const Resource& rule :
       Resource("rbnf", language.code)["RBNFRules"]["SpelloutRules"].children()) {
    const std::u16string_view body = rule.wide_text();
    for (size_t at = 0, end = 0; at < body.size(); at = end + 1) {
      // What follows a percent sign is the name of other rules.
      if (at > 0 && body[at - 1] == u'%')
        at = std::min(body.find_first_of(u"<>=:", at), body.size());
      for (end = at; end < body.size() && is_letter(body[end]);) ++end;
      if (end > at) entry->second.insert(body.substr(at, end - at));
    }
  }
  return entry->second;
}

string letters_of(string_view text) {
  string letters = folded(text);
  std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == ','; });
  return letters;
}

/// Small letters, and for English the hyphens and no "and", as the plain wording has it.
string tidied(string_view text, const Language& language) {
  string small;
  append_lower(trimmed(text), small);
  if (&language != &english()) return small;
  absl::StrReplaceAll({{" and ", " "}, {",", ""}, {"-", " "}}, &small);
  for (size_t at = 0; (at = small.find("ty ", at)) != npos; at += 2) {
    const string next = small.substr(at + 3, skip(small, at + 3, kind::letter) - at - 3);
    if (!next.starts_with("thousand") && next.find("illion") == npos && next != "point") {
      small[at + 2] = '-';
    }
  }
  return small;
}

}  // namespace

bool write_words(Decimal number, Wording wording, const Language& language, string& out) {
  constexpr auto rule_sets = std::to_array<std::array<const char*, 2>>(
      {{"%spellout-numbering"},
       {"%spellout-numbering-verbose"},
       {"%spellout-ordinal", "%spellout-ordinal-masculine"}});
  number = number.reduced();
  const icu::RuleBasedNumberFormat* rules = rules_of(language);
  if (rules == nullptr || Decimal{number.magnitude().units} >= Decimal::power_of_ten(most_digits)) {
    return false;
  }
  for (const char* name : rule_sets[static_cast<size_t>(wording)]) {
    if (name == nullptr) break;
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeString words;
    icu::FieldPosition position;
    rules->format(number.approximate(), name, words, position, status);
    if (U_FAILURE(status)) continue;
    const string text = from_icu(words);
    // The rules fall back on digits where they have no words.
    if (has_kind(text, kind::digit)) return false;
    out += text;
    return true;
  }
  return false;
}

std::optional<Decimal> read_words(string_view text, const Language& language) {
  constexpr size_t longest = 300;
  const icu::RuleBasedNumberFormat* rules = rules_of(language);
  if (rules == nullptr || text.size() > longest || has_kind(text, kind::digit)) return {};
  UErrorCode status = U_ZERO_ERROR;
  icu::Formattable parsed;
  rules->parse(to_icu(tidied(text, language)), parsed, status);
  const double approximate = parsed.getDouble(status);
  if (U_FAILURE(status)) return {};

  std::array<char, 32> digits{};
  std::to_chars(digits.begin(), digits.end() - 1, approximate, std::chars_format::scientific,
                most_digits - 1);
  Notes notes = 0;
  const std::optional<Decimal> number = read_number(digits.data(), '.', notes);
  // ICU stops at what it does not understand. Only writing the number shows that it read all.
  for (const Wording wording : {Wording::plain, Wording::verbose, Wording::ordinal}) {
    string words;
    if (number && write_words(*number, wording, language, words) &&
        letters_of(words) == letters_of(text)) {
      return number->reduced();
    }
  }
  return {};
}

bool begins_with_number_word(string_view text, const Language& language) {
  const icu::UnicodeString first =
      to_icu(text.substr(0, skip(text, 0, kind::letter))).toLower(icu::Locale::getRoot());
  const std::u16string_view word(first.getBuffer(), first.length());
  if (word.empty()) return false;

  const Vocabulary& vocabulary = vocabulary_of(language);
  std::vector<bool> reached(word.size() + 1);
  reached[0] = true;
  for (size_t at = 0; at < word.size(); ++at) {
    for (size_t size = 1; reached[at] && size <= std::min(word.size() - at, longest_piece);
         ++size) {
      if (vocabulary.contains(word.substr(at, size))) reached[at + size] = true;
    }
  }
  return reached.back();
}

}  // namespace ostend::text
