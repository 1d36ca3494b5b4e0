#include "tokens/domains/plain_string.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <limits>

#include "core/edit_distance.hpp"
#include "core/messages.hpp"
#include "core/utf8.hpp"

namespace ostend::tokens {
namespace {

using View = std::u32string_view;

constexpr double unreachable = std::numeric_limits<double>::infinity();

bool is_ascii(View cell) { return cell.size() == 1 && cell[0] < 0x80; }

std::u32string change_case(View cell, bool to_upper) {
  if (is_ascii(cell)) {
    const auto c = static_cast<unsigned char>(cell[0]);
    return {static_cast<char32_t>(to_upper ? absl::ascii_toupper(c) : absl::ascii_tolower(c))};
  }
  icu::UnicodeString text;
  for (const char32_t code : cell) text.append(static_cast<UChar32>(code));
  const icu::Locale& root = icu::Locale::getRoot();
  std::string bytes;
  return from_utf8((to_upper ? text.toUpper(root) : text.toLower(root)).toUTF8String(bytes));
}

std::u32string spelled(View codes) {
  std::u32string plain(codes);
  for (char32_t& code : plain) code &= ~PlainString::joined;
  return plain;
}

std::size_t cell_end(View codes, std::size_t at) {
  while (++at < codes.size() && (codes[at] & PlainString::joined) != 0) {
  }
  return at;
}

std::size_t cell_before(View codes, std::size_t at) {
  while ((codes[--at] & PlainString::joined) != 0) {
  }
  return at;
}

std::u32string cell_at(View codes, std::size_t at) {
  return spelled(codes.substr(at, cell_end(codes, at) - at));
}

struct Form {
  std::u32string text;
  int changes;
};

/// Everything that changes of case can make of a cell, each with the fewest changes.
std::vector<Form> forms_of(View cell) {
  std::vector<Form> forms{{std::u32string(cell), 0}};
  for (std::size_t i = 0; i < forms.size(); ++i) {
    for (const bool to_upper : {true, false}) {
      std::u32string next = change_case(forms[i].text, to_upper);
      if (std::ranges::find(forms, next, &Form::text) == forms.end()) {
        forms.push_back({std::move(next), forms[i].changes + 1});
      }
    }
  }
  return forms;
}

/// For each length of the goal's start, the fewest drops and changes of case that leave just it.
std::vector<double> alignments(View codes, View goal) {
  std::vector<double> least(goal.size() + 1, unreachable);
  least[0] = 0;
  for (std::size_t at = 0; at < codes.size(); at = cell_end(codes, at)) {
    const std::vector<Form> forms = forms_of(cell_at(codes, at));
    for (std::size_t length = goal.size() + 1; length-- > 0;) {
      least[length] += 1;
      for (const Form& form : forms) {
        if (!goal.substr(0, length).ends_with(form.text)) continue;
        least[length] = std::min(least[length], least[length - form.text.size()] + form.changes);
      }
    }
  }
  return least;
}

}  // namespace

namespace cell {

bool is_letter(View cell) {
  return is_ascii(cell) ? absl::ascii_isalpha(cell[0]) : std::ranges::all_of(cell, u_isalpha);
}

bool is_upper(View cell) {
  if (is_ascii(cell)) return absl::ascii_isupper(cell[0]);
  return std::ranges::any_of(cell, u_isUUppercase) && std::ranges::none_of(cell, u_isULowercase);
}

bool is_lower(View cell) {
  if (is_ascii(cell)) return absl::ascii_islower(cell[0]);
  return std::ranges::any_of(cell, u_isULowercase) && std::ranges::none_of(cell, u_isUUppercase);
}

bool is_number(View cell) {
  if (is_ascii(cell)) return absl::ascii_isdigit(cell[0]);
  const int type = u_getIntPropertyValue(static_cast<UChar32>(cell[0]), UCHAR_NUMERIC_TYPE);
  return type == U_NT_DECIMAL || type == U_NT_DIGIT;
}

std::u32string upper(View cell) { return change_case(cell, true); }
std::u32string lower(View cell) { return change_case(cell, false); }

bool is_regular(char32_t code) {
  if (code < 0x80 ||
      !u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_CHANGES_WHEN_CASEMAPPED))
    return true;
  const std::vector<Form> forms = forms_of({&code, 1});
  const std::u32string big = upper(forms[0].text);
  const std::u32string small = lower(forms[0].text);
  return forms.size() == 2 && forms[1].text.size() == 1 && is_upper(big) && is_lower(small) &&
         lower(big) == small && upper(small) == big && is_letter(big) == is_letter(small);
}

char32_t letter(char32_t code) {
  if (code < 0x80) return absl::ascii_tolower(static_cast<unsigned char>(code));
  return is_regular(code) ? static_cast<char32_t>(u_tolower(static_cast<UChar32>(code))) : code;
}

}  // namespace cell

bool PlainString::act(State& state, int action) const {
  auto& [cursor, codes] = state;
  if (codes.empty()) return false;
  const std::size_t end = cell_end(codes, cursor);
  switch (action) {
    case move_right:
      if (end == codes.size()) return false;
      cursor = end;
      return true;
    case move_left:
      if (cursor == 0) return false;
      cursor = cell_before(codes, cursor);
      return true;
    case drop:
      codes.erase(cursor, end - cursor);
      if (cursor == codes.size() && cursor > 0) cursor = cell_before(codes, cursor);
      return true;
    default:
      std::u32string changed = change_case(cell_at(codes, cursor), action == make_uppercase);
      for (std::size_t i = 1; i < changed.size(); ++i) changed[i] |= joined;
      codes.replace(cursor, end - cursor, changed);
      return true;
  }
}

std::optional<bool> PlainString::test(const State& state, int condition) const {
  if (state.codes.empty()) return {};
  const std::size_t end = cell_end(state.codes, state.cursor);
  if (condition == at_start) return state.cursor == 0;
  if (condition == at_end) return end == state.codes.size();
  std::u32string several;
  const View here = end == state.cursor + 1 ? View(&state.codes[state.cursor], 1)
                                            : View(several = cell_at(state.codes, state.cursor));
  switch (condition) {
    case is_letter: return cell::is_letter(here);
    case is_uppercase: return cell::is_upper(here);
    case is_lowercase: return cell::is_lower(here);
    case is_number: return cell::is_number(here);
    default: return here == U" ";
  }
}

double PlainString::cost(const State& state, std::size_t which) const {
  if (which == alignment) return alignments(state.codes, goal).back();
  return static_cast<double>(edit_distance(spelled(state.codes), goal));
}

bool PlainString::reached(const State& state) const {
  return std::ranges::equal(state.codes, goal, {}, [](char32_t code) { return code & ~joined; });
}

bool PlainString::needs(std::size_t action) const {
  if (action != make_uppercase && action != make_lowercase) return true;
  std::size_t length = 0;
  for (const char32_t code : start.codes) length += length < goal.size() && code == goal[length];
  return length < goal.size();
}

std::size_t PlainString::regular_reach() const {
  std::size_t length = 0;
  for (const char32_t code : start.codes) {
    length += length < goal.size() && cell::letter(code) == cell::letter(goal[length]) ? 1 : 0;
  }
  return length;
}

bool PlainString::needs_irregular_case() const {
  return !std::ranges::all_of(start.codes, cell::is_regular) && regular_reach() < goal.size();
}

std::string PlainString::obstacle(const std::vector<PlainString>& all) const {
  std::size_t length = regular_reach();
  if (needs_irregular_case()) {
    const std::vector<double> least = alignments(start.codes, goal);
    for (length = goal.size(); least[length] == unreachable;) --length;
  }
  if (length < goal.size()) {
    return fmt::format(
        "{} is not a subsequence of {}, ignoring case: nothing is left to make character {}, {}",
        quote(to_utf8(goal)), quote(text(start)), length + 1,
        quote(to_utf8(goal.substr(length, 1))));
  }
  const auto needs_work = [](const PlainString& other) {
    return !other.start.codes.empty() && other.start.codes != other.goal;
  };
  if (start.codes.empty() && std::ranges::any_of(all, needs_work)) {
    return "every token fails on its empty input, and other examples need some";
  }
  return "";
}

std::string PlainString::text(const State& state) const { return to_utf8(spelled(state.codes)); }

std::string PlainString::draw(const State& state) const {
  std::u32string shown = spelled(state.codes);
  shown.insert(shown.empty() ? 0 : cell_end(state.codes, state.cursor), U"]");
  shown.insert(state.cursor, U"[");
  return printable(to_utf8(shown)) + "\n";
}

}  // namespace ostend::tokens
