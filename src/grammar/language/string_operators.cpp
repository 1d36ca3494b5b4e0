// Strings of code points.
#include <algorithm>
#include <array>
#include <charconv>

#include "grammar/language/lanes.hpp"

namespace ostend::grammar {
namespace {

using Made = std::optional<Word>;

Made concatenate(Arena& arena, Text a, Text b) {
  return a.empty() ? word_of(b) : b.empty() ? word_of(a) : arena.join({a, b});
}

Text substring(Text text, Integer start, Integer length) {
  return start < 0 || start >= std::ssize(text) || length <= 0 ? Text()
                                                               : text.substr(start, length);
}

Integer index_of(Text text, Text pattern, Integer from) {
  return from < 0 ? -1 : static_cast<Integer>(text.find(pattern, from));
}

Made replace(Arena& arena, Text text, Text pattern, Text by) {
  const std::size_t at = text.find(pattern);
  if (at == Text::npos) return word_of(text);
  return arena.join({text.substr(0, at), by, text.substr(at + pattern.size())});
}

Made replace_all(Arena& arena, Text text, Text pattern, Text by) {
  if (pattern.empty()) return word_of(text);
  std::wstring done;
  for (std::size_t at = 0; (at = text.find(pattern)) != Text::npos;) {
    if (done.append(text.substr(0, at)).append(by).size() > limit::characters) return {};
    text.remove_prefix(at + pattern.size());
  }
  return arena.join({done, text});
}

bool is_digit(wchar_t character) { return character >= '0' && character <= '9'; }

std::optional<Integer> to_integer(Text text) {
  if (text.empty() || !std::ranges::all_of(text, is_digit)) return -1;
  Integer number = 0;
  for (const wchar_t digit : text) {
    if (__builtin_mul_overflow(number, 10, &number) ||
        __builtin_add_overflow(number, digit - '0', &number)) {
      return {};
    }
  }
  return number;
}

Made from_integer(Arena& arena, Integer number) {
  if (number < 0) return word_of({});
  std::array<char, 20> digits{};
  std::array<wchar_t, 20> characters{};
  char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  return arena.join({{characters.begin(), std::copy(digits.begin(), end, characters.begin())}});
}

Made from_code(Arena& arena, Integer code) {
  const auto character = static_cast<wchar_t>(code);
  return arena.join({{&character, code >= 0 && code <= last_code_point ? 1U : 0U}});
}

bool undo_concatenate(const Operator&, unsigned unknown, Word other, Want& want) {
  const Text whole = text_of(want.value);
  const Text part = text_of(other);
  if (unknown == 0 ? !whole.ends_with(part) : !whole.starts_with(part)) return false;
  want.value = word_of(whole.substr(unknown == 0 ? 0 : part.size(), whole.size() - part.size()));
  return true;
}

bool undo_from_integer(const Operator&, unsigned, Word, Want& want) {
  const Text text = text_of(want.value);
  if (text.empty()) {
    want = Want::between(INT32_MIN, -1);
    return true;
  }
  const Integer number = to_integer(text).value_or(-1);
  want = Want::between(number, number);
  return number >= 0 && (text[0] != '0' || text.size() == 1);
}

constexpr auto table = std::to_array<Declaration>({
    {"str.++",
     "ss:s",
     each<concatenate>,
     {.inverse = undo_concatenate, .role = Role::concatenation, .delay = 2},
     Fold::left},
    {"str.len", "s:i", each<[](Text text) { return text.size(); }>},
    {"str.at",
     "si:s",
     each<[](Text text, Integer at) { return substring(text, at, 1); }>,
     {.role = Role::slice, .delay = 1}},
    {"str.substr", "sii:s", each<substring>, {.role = Role::slice, .delay = 2}},
    {"str.indexof", "ssi:i", each<index_of>, {.role = Role::find, .patterns = 0b10}},
    {"str.replace", "sss:s", each<replace>, {.role = Role::replace, .delay = 3, .patterns = 0b110}},
    {"str.replace_all", "sss:s", each<replace_all>, {.delay = 3, .patterns = 0b110}},

    {"str.contains",
     "ss:b",
     each<[](Text a, Text b) { return a.find(b) != Text::npos; }>,
     {.patterns = 0b10}},
    {"str.prefixof",
     "ss:b",
     each<[](Text a, Text b) { return b.starts_with(a); }>,
     {.patterns = 0b01}},
    {"str.suffixof",
     "ss:b",
     each<[](Text a, Text b) { return b.ends_with(a); }>,
     {.patterns = 0b01}},
    {"str.<", "ss:b", each<[](Text a, Text b) { return a < b; }>, {}, Fold::chain},
    {"str.<=", "ss:b", each<[](Text a, Text b) { return a <= b; }>, {}, Fold::chain},
    {"str.is_digit", "s:b", each<[](Text text) { return text.size() == 1 && is_digit(text[0]); }>},

    {"str.to_int", "s:i", each<to_integer>, {.delay = 1}},
    {"str.from_int", "i:s", each<from_integer>, {.inverse = undo_from_integer, .delay = 3}},
    {"str.to_code", "s:i",
     each<[](Text text) { return Integer{text.size() == 1 ? text[0] : -1}; }>},
    {"str.from_code", "i:s", each<from_code>, {.delay = 3}},
});

}  // namespace

std::span<const Declaration> string_operators() { return table; }

}  // namespace ostend::grammar
