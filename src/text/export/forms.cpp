#include "text/export/forms.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <limits>
#include <map>

#include "core/utf8.hpp"
#include "text/export/patterns.hpp"

namespace ostend::text {
namespace {

using namespace core;
using std::size_t;
using std::string;
using std::string_view;

struct Run {
  string_view text;
  char type;  ///< Zero for text that stands for itself.
};

char type_of(string_view text, size_t at, Detail detail) {
  const Kinds kind = kind_at(text, at);
  if (detail == Detail::alphabet) return 'x';
  if (kind == kind::symbol) {
    return detail <= Detail::separators && string_view(".-'_").find(text[at]) != npos ? 'x' : 0;
  }
  if (kind == kind::space) return detail <= Detail::signs ? 'x' : ' ';
  return detail <= Detail::words ? 'x'
         : kind == kind::digit   ? '9'
         : kind == kind::upper   ? 'A'
                                 : 'a';
}

std::vector<Run> runs_of(string_view text, Detail detail, int window) {
  constexpr size_t longest_unit = 3;
  std::vector<Run> runs;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    char type = type_of(text, at, detail);
    for (end = at + code_point_at(text, at).size;
         type != 0 && end < text.size() && type_of(text, end, detail) == type;) {
      end += code_point_at(text, end).size;
    }
    if (detail == Detail::units && (type == 'a' || type == 'A')) {
      const size_t word_end = skip(text, at, kind::letter);
      const string_view before = trimmed(text.substr(0, at));
      if (word_end - at <= longest_unit && kind_before(before, before.size()) == kind::digit) {
        end = word_end;
        type = 0;
      }
    }
    runs.push_back({text.substr(at, end - at), type});
  }
  if (window != 0 && std::cmp_less(std::abs(window), runs.size())) {
    window > 0 ? runs.erase(runs.begin() + window, runs.end())
               : runs.erase(runs.begin(), runs.end() + window);
  }
  return runs;
}

/// What the runs at one place of an outline have been.
struct Slot {
  string literal;
  Chars chars;
  int least = std::numeric_limits<int>::max();
  int most = 0;
};

}  // namespace

string outline_of(string_view text, Detail detail, int window) {
  string outline;
  if (detail == Detail::alphabet) return outline;
  for (const auto& [run, type] : runs_of(text, detail, window)) {
    outline += type != 0 ? string{'\0', type} : string(run);
  }
  return outline;
}

std::optional<Regex> form_of(std::span<const string> texts, Detail detail, size_t most, int window,
                             bool of_numbers) {
  std::map<string, std::vector<Slot>> outlines;
  Chars separators;
  bool has_empty = false;
  for (const string& text : texts) {
    has_empty |= text.empty();
    if (text.empty()) continue;
    const std::vector<Run> runs = runs_of(text, detail, window);
    std::vector<Slot>& slots = outlines[outline_of(text, detail, window)];
    if (outlines.size() > most) return {};
    slots.resize(runs.size());
    for (size_t at = 0; at < runs.size(); ++at) {
      Slot& slot = slots[at];
      const auto& [run, type] = runs[at];
      if (type == 0) separators.addAll(chars_of(slot.literal = run));
      int size = 0;
      for (size_t next = 0; next < run.size(); ++size) slot.chars.add(next_code_point(run, next));
      slot.least = std::min(slot.least, size);
      slot.most = std::max(slot.most, size);
    }
  }
  std::vector<Regex> choices(has_empty ? 1 : 0);
  for (const auto& [outline, slots] : outlines) {
    Regex& choice = choices.emplace_back();
    for (const Slot& slot : slots) {
      const Regex member =
          one_of(detail == Detail::fields ? all_chars() - separators : alphabet_like(slot.chars));
      // The lengths of words say little, but a single space or capital is mostly meant.
      const bool is_word = slot.chars.containsSome(chars_of_kind(kind::lower | kind::uncased));
      const bool counted =
          detail >= Detail::lengths || (slot.most == 1 && detail >= Detail::words &&
                                        (slot.chars == chars_of(" ") || detail == Detail::kinds) &&
                                        !slot.chars.containsSome('0', '9'));
      // Numbers that are read have a limit on their digits anyway.
      const int longest = of_numbers && Chars('0', '9').containsAll(slot.chars)
                              ? std::max(slot.most, 6)
                              : Regex::unbounded;
      choice = choice + (!slot.literal.empty() ? literal(slot.literal)
                         : counted && !is_word ? repeat(member, slot.least, slot.most)
                                               : repeat(member, 1, longest));
    }
    if (window != 0) choice = window > 0 ? choice + anything() : anything() + choice;
  }
  if (choices.empty()) return {};
  return either(std::move(choices));
}

Chars alphabet_like(const Chars& chars) {
  Chars alphabet = chars;
  // Latin letters of both cases make a few ranges, and those of one case many.
  const Chars accented = Chars(0xc0, 0x17f) & chars_of_kind(kind::letter);
  if (chars.containsSome(accented) && chars.containsSome('A', 'Z') && chars.containsSome('a', 'z'))
    alphabet.addAll(accented);
  for (const Kinds kind : {kind::upper, kind::lower, kind::uncased, kind::mark, kind::digit}) {
    const Chars of_kind = chars_of_kind(kind);
    for (Chars rest = chars & of_kind; !rest.isEmpty();) {
      const UChar32 first = rest.charAt(0);
      UErrorCode status = U_ZERO_ERROR;
      Chars block = first >= 0xc0 && first <= 0xff
                        ? Chars(0xc0, 0xff)
                        : Chars().applyIntPropertyValue(UCHAR_BLOCK, ublock_getCode(first), status);
      if (first < 0xc0 && first > 0x7f) block = Chars(first, first);
      alphabet.addAll(block & of_kind);
      rest.removeAll(block.add(first));
    }
  }
  return alphabet;
}

}  // namespace ostend::text
