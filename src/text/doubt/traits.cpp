#include "text/doubt/traits.hpp"

#include <absl/strings/match.h>

#include <algorithm>
#include <bit>

#include "core/random.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;
using std::uint32_t;
using std::uint64_t;
using enum TraitInfo::Values;

constexpr Foci used = focus::piece | focus::cell | focus::result;
constexpr Foci cells = focus::cell | focus::other;

// Saved rules name these, so what one measures must never change: add another instead.
constexpr auto table = std::to_array<TraitInfo>({
    {"before", focus::piece, flags, "follows something else than in any example"},
    {"after", focus::piece, flags, "is followed by something else than in any example"},
    {"far before", focus::piece, flags, "follows another kind of word than in any example"},
    {"far after", focus::piece, flags, "is followed by another kind of word than in any example"},
    {"first", used, flags, "begins differently from every example"},
    {"last", used, flags, "ends differently from every example"},
    {"kinds", used, flags, "has a kind of character that no example has"},
    {"symbols", used, flags, "has a kind of punctuation that no example has"},
    {"words", used, count, "has another number of words than all the examples"},
    {"length", used, count, "has another length than all the examples"},
    {"decimals", used, count, "has another number of decimals than all the examples"},
    {"sign", used, flags, "is negative, as no example is"},
    {"landmarks", focus::piece, count,
     "is picked by something that occurs more or less often than in all the examples"},
    {"skeleton", focus::piece, flags, "is in a cell that is punctuated like no example"},
    {"cell kinds", focus::piece, flags,
     "is in a cell with a kind of character that no example has"},
    {"signs", used, flags, "has a sign that no example has"},
    {"repeated signs", used, flags, "has a sign more often than any example"},
    {"capitals", used, flags, "has a word that is capitalised like none in the examples"},
    {"last word case", used, flags, "ends in another kind of word than any example"},
    {"outline", used, labels, "is laid out like no example"},
    {"digit runs", used, flags, "has a number of digits that no example has"},
    {"spacing", used, flags, "is spaced like no example"},
    {"alphabet", used, flags, "has letters of a kind that no example has"},
    {"width", used, count, "has another width than all the examples"},
    {"size", used, flags, "is much longer or shorter than every example"},
    {"separated", focus::cell, flags, "has a comma, a bracket or the like, as no example has"},

    {"blank", cells | focus::result, flags, "is blank, as it is in no example", Doubt::blank},
    {"missing", focus::cell, flags, "looks like a mark for a missing value"},
    {"reading", focus::result, flags, "comes from something that is written as in no example"},
    {"century", focus::result, flags, "comes from a year of two digits, whose century is open"},
    {"value", cells, labels, "has a value that no example has"},
    {"wording", focus::cell, labels, "has words that no example has"},
    {"first word", focus::cell, labels, "begins with a word that no example begins with"},
    {"last word", focus::cell, labels, "ends in a word that no example ends in"},
    {"surroundings", focus::piece, labels, "stands among other words than in any example"},
    {"unit", focus::piece, labels, "has a unit that it has in no example", Doubt::unit},
    {"unread", focus::piece | focus::cell, labels,
     "has something beside its number or date that no example has"},
    {"neighbours", focus::piece, labels, "is cut from a word or number as in no example"},
    {"leading digit", focus::piece, flags, "begins with a digit far from those of the examples"},
    {"small number", cells | focus::result, flags, "is zero, one or negative, as no example is"},
    {"quintile", cells | focus::result, flags, "is of a size that no example is near"},
    {"range", cells | focus::result, flags, "lies outside the range of the examples"},
    {"season", cells, flags, "is at a time of the year, week or day that no example has"},
});
static_assert(table.size() == static_cast<size_t>(Trait::season) + 1);

// Characters are told apart by a bit each: their kind, or for punctuation, their family.
constexpr uint32_t edge = 1 << 7;
constexpr uint32_t kind_bits = (1 << 8) - 1;

constexpr auto ascii_bits = [] {
  constexpr auto families = std::to_array<string_view>(
      {",", ".", "-'", "/\\", ":", ";|", "([{<", ")]}>", "\"", "@", "_", "=", "\n\r\t"});
  std::array<uint32_t, 128> bits{};
  for (int c = 0; c < 128; ++c) bits[c] = ascii_kinds[c] == kind::symbol ? 1 << 8 : ascii_kinds[c];
  for (size_t family = 0; family < families.size(); ++family) {
    for (const char c : families[family]) bits[c] = 1 << (9 + family);
  }
  return bits;
}();

uint32_t bit_at(string_view text, size_t at) {
  if (at >= text.size()) return edge;
  if (is_ascii(text[at])) return ascii_bits[text[at]];
  const Kinds kind = kind_at(text, at);
  return kind == kind::symbol ? 1 << 8 : kind == kind::mark ? kind::lower : kind;
}

uint32_t bit_before(string_view text, size_t at) {
  return at == 0 ? edge : bit_at(text, previous_code_point(text, at));
}

/// Any letter or digit is as good as another on the far side of a space.
uint32_t coarse(uint32_t bit) { return bit & kind::letter ? kind::letter : bit; }

uint32_t bits_in(string_view text) {
  uint32_t content = text.empty() ? edge : 0;
  for (size_t at = 0; at < text.size(); at += code_point_at(text, at).size) {
    content |= bit_at(text, at);
  }
  return content;
}

uint32_t count_bit(size_t count) { return 1U << std::min<size_t>(count, 31); }

/// The values of all traits that follow the shape, by their names.
struct Found {
  ShapeTraits& values;

  uint64_t& operator[](Trait trait) const { return values[static_cast<size_t>(trait)]; }
};

/// No number has groups after a leading zero, but a shape does not tell a zero from other digits.
bool is_shaped_as_number(string_view text) {
  if (text.empty() || !is_digit(text[0])) return false;
  const Numeral numeral = scan_numeral(text, 0, false);
  if (numeral.end != text.size()) return false;
  return numeral.marks != Numeral::Marks::neither ||
         (text[0] == '0' && is_shaped_as_number("1" + std::string(text.substr(1))));
}

void describe_value(string_view text, Found found) {
  using enum Trait;
  // A sign and separators come and go with the size of a number, and tell nothing of the pick.
  const size_t digits = text.starts_with('-') ? 1 : 0;
  if (is_shaped_as_number(text.substr(digits))) {
    const size_t mark = text.find_last_of(".,");
    const size_t places = mark == npos ? 0 : text.size() - mark - 1;
    found[first] = found[last] = found[kinds] = kind::digit;
    found[words] = count_bit(0);
    found[length] = count_bit(mark == npos ? text.size() - digits : 0);
    found[decimals] = count_bit(places == 3 && text[mark] == ',' ? 0 : places);
    found[sign] = digits;
    return;
  }
  const uint32_t content = bits_in(text);
  found[first] = bit_at(text, 0);
  found[last] = bit_before(text, text.size());
  found[kinds] = content & kind_bits & ~kind::space;
  found[symbols] = content & ~kind_bits;
  found[words] = count_bit(std::min<size_t>(std::ranges::count(text, ' '), 3));
  // Words have any length; codes and numbers often have just one.
  found[length] = count_bit(content & (kind::lower | kind::uncased) ? 0 : count_characters(text));
}

uint64_t extend(uint64_t hash, uint64_t next) { return mix(hash + next, 0x9e3779b97f4a7c15); }

/// Short enough that many texts share it, so that a saved rule does not give the text away.
uint64_t label(uint64_t hash) { return hash & 0xffff; }

/// Flags for all the steps up to `step` and for all from it on, of 16. What is new to the union of
/// such values lies beyond them all.
uint64_t on_scale(size_t step) {
  const uint64_t up_to = (uint64_t{2} << step) - 1;
  return up_to | (0xffff & ~(up_to >> 1)) << 16;
}

/// A flag for each sign of ASCII, and one of 32 for any other.
uint64_t sign_flag(string_view sign) {
  constexpr string_view ascii = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
  if (const size_t at = ascii.find(sign[0]); at != npos) return uint64_t{1} << at;
  uint64_t hash = 0;
  for (const unsigned char byte : sign) hash = extend(hash, byte);
  return uint64_t{1} << (32 + hash % 32);
}

/// A flag for a letter alone, small letters, a capital first, all capitals, or any other mix.
uint64_t case_flag(string_view word) {
  const size_t rest = code_point_at(word, 0).size;
  const bool capital = kind_at(word, 0) == kind::upper;
  if (!has_kind(word.substr(rest), kind::upper)) return !capital ? 1 : rest == word.size() ? 2 : 4;
  return has_kind(word, kind::lower) ? 8 : 16;
}

void describe_tokens(string_view text, Found found) {
  using enum Trait;
  uint64_t thrice = 0;
  uint64_t layout = 0;
  Kinds last_solid = 0;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    const auto [kind, bytes] = code_point_at(text, at);
    const Kinds run = kind & kind::letter ? kind::letter : kind;
    end = kind == kind::symbol ? at + bytes : skip(text, at, run);
    const string_view token = text.substr(at, end - at);
    uint64_t stand_in = run;
    if (run == kind::symbol) {
      stand_in = sign_flag(token);
      thrice |= found[repeated_signs] & stand_in;
      found[repeated_signs] |= found[signs] & stand_in;
      found[signs] |= stand_in;
    } else if (run == kind::letter) {
      found[capitals] |= found[last_word_case] = case_flag(token);
      found[alphabet] |= is_ascii(token) ? 1 : kind == kind::uncased ? 4 : 2;
    } else if (run == kind::digit) {
      found[digit_runs] |= count_bit(token.size());
      found[last_word_case] = 32;
    } else {
      found[spacing] |= (at == 0 ? 1 : 0) | (end == text.size() ? 2 : 0) | (token != " " ? 4 : 0);
      continue;
    }
    // Words that follow each other are one stretch of the outline.
    if (run != kind::letter || last_solid != kind::letter) layout = extend(layout, stand_in);
    last_solid = run;
  }
  found[repeated_signs] |= std::rotl(thrice, 32);
  found[separated] = text.find_first_of(",;:|/\\@()[]<>\n") != npos ? 1 : 0;
  found[outline] = label(layout);
  const size_t characters = count_characters(text);
  found[width] = uint64_t{1} << characters % 64;
  found[size] = on_scale(std::min<size_t>(std::bit_width(characters), 15));
}

/// Of the letters alone, whatever their case in ASCII; zero if there are none.
uint64_t hash_letters(string_view text, uint64_t hash = 0) {
  for (const unsigned char byte : text) {
    const bool letter = byte >= 0x80 || (ascii_kinds[byte] & kind::letter) != 0;
    if (letter) hash = hash * 131 + (byte | 0x20);
  }
  return hash;
}

uint64_t wording_of(string_view text) { return label(extend(0, hash_letters(text))); }

uint64_t hash_bytes(string_view text) {
  uint64_t hash = 0;
  for (const unsigned char byte : text) hash = extend(hash, byte);
  return hash;
}

constexpr size_t longest_missing_mark = 7;

/// Whether the word is one that belongs to a date or a time.
bool is_calendar_word(string_view word) {
  const std::string plain = folded(word);
  constexpr auto small = std::to_array<string_view>({"am", "pm", "st", "nd", "rd", "th", "t"});
  const auto is_day = [&](const std::string& day) {
    return plain.size() > 2 && folded(day).starts_with(plain);
  };
  return english().month(word) != 0 || std::ranges::count(small, plain) > 0 ||
         std::ranges::any_of(english().days, is_day);
}

/// Of what a reader of numbers or dates passes over: a sign such as "<", a unit, a suffix.
uint64_t unread_in(string_view text) {
  uint64_t hash = 0;
  for (size_t at = 0; at < text.size();) {
    const char byte = text[at];
    if ((byte >= ',' && byte <= ':') || byte == ' ') {
      ++at;
      continue;
    }
    const string_view token = text.substr(at, token_end(text, at) - at);
    const bool word = (kind_at(text, at) & kind::letter) != 0;
    if (!word || !is_calendar_word(token))
      hash = extend(hash, word ? hash_letters(token) : hash_bytes(token));
    at += token.size();
  }
  return label(hash);
}

uint64_t neighbours_of(const Trace& trace) {
  const Span span = trace.span();
  if (!span) return 0;
  const char left = inside_token(trace.cell, span.begin) ? trace.cell[span.begin - 1] : '\0';
  const char right = inside_token(trace.cell, span.end) ? trace.cell[span.end] : '\0';
  return label(hash_bytes(std::string{is_digit(left) ? left : ' ', is_digit(right) ? right : ' '}));
}

uint64_t season_of(string_view text) {
  Notes notes = 0;
  const std::optional<Moment> moment = read_moment(text, {}, notes);
  const std::optional<Calendar> date = moment ? Calendar::of(*moment) : std::nullopt;
  if (!date) return 0;
  uint64_t found = date->known & known::month ? 1 << (date->month - 1) / 3 : 0;
  const bool weekend = (date->days % 7 + 12) % 7 < 2;
  if ((date->known & known::date) == known::date) found |= weekend ? 1 << 4 : 1 << 5;
  if (date->known & known::time) {
    // Twelve o'clock is a case of its own on a clock of twelve hours.
    found |= 1 << (date->hour % 12 == 0 ? 10 + date->hour / 12 : 6 + date->hour / 6);
  }
  return found;
}

uint64_t trait_of_number(Trait trait, double number, std::span<const double> deciles) {
  if (trait == Trait::small_number) return number < 0 ? 1 : number == 0 ? 2 : number == 1 ? 4 : 0;
  const size_t decile = std::ranges::upper_bound(deciles, number) - deciles.begin();
  return trait == Trait::range ? on_scale(decile) : uint64_t{1} << decile / 2;
}

}  // namespace

bool marks_missing(string_view text) {
  constexpr auto marks =
      std::to_array<string_view>({"na", "n/a", "n.a.", "#n/a", "nan", "nil", "null", "none",
                                  "unknown", "missing", "tbd", "tba"});
  if (text.empty() || text.size() > longest_missing_mark || is_digit(text[0])) return false;
  return !has_kind(text, kind::alphanumeric) || std::ranges::any_of(marks, [&](string_view mark) {
    return absl::EqualsIgnoreCase({text.data(), text.size()}, {mark.data(), mark.size()});
  });
}

std::span<const TraitInfo> traits() { return table; }

std::optional<Trait> find_trait(string_view name) {
  const auto* found = std::ranges::find(table, name, &TraitInfo::name);
  return found == table.end() ? std::nullopt : std::optional(Trait(found - table.begin()));
}

ShapeTraits ranking_traits_of(const Trace& trace) {
  using enum Trait;
  ShapeTraits values{};
  const Found found{values};
  describe_value(trace.value, found);
  const string_view cell = trace.cell;
  if (const Span span = trace.span()) {
    const string_view left = trimmed(cell.substr(0, span.begin));
    found[before] = bit_before(cell, span.begin);
    found[after] = bit_at(cell, span.end);
    found[far_before] = coarse(bit_before(left, left.size()));
    found[far_after] = coarse(bit_at(cell, skip(cell, span.end, kind::space)));
  }
  return values;
}

ShapeTraits shape_traits_of(const Trace& trace) {
  ShapeTraits values = ranking_traits_of(trace);
  const Found found{values};
  found[Trait::landmarks] = count_bit(trace.landmarks);
  uint64_t punctuation = 0;
  for (size_t at = 0; at < trace.cell.size(); at += code_point_at(trace.cell, at).size) {
    const uint32_t bit = bit_at(trace.cell, at);
    found[Trait::cell_kinds] |= bit & kind_bits;
    if (bit > kind_bits) punctuation = extend(punctuation, bit);
  }
  found[Trait::skeleton] = 1U << punctuation % 32;
  describe_tokens(trace.value, found);
  return values;
}

uint64_t text_trait_of(Trait trait, const Trace& trace, std::span<const double> deciles) {
  const string_view text = trace.picked;
  switch (trait) {
    case Trait::blank: return is_blank(text) ? 1 : 2;
    case Trait::missing: return marks_missing(text) ? 1 : 0;
    case Trait::reading: return trace.notes & note::unusual;
    case Trait::century: return trace.notes & note::centuries;
    case Trait::value: return label(hash_bytes(text));
    case Trait::wording: return wording_of(text);
    case Trait::first_word: return wording_of(text.substr(0, text.find(' ')));
    case Trait::last_word: return wording_of(text.substr(text.rfind(' ') + 1));
    case Trait::surroundings: {
      const Span span = trace.span();
      const uint64_t left = hash_letters(trace.cell.substr(0, span.begin));
      return label(extend(0, span ? hash_letters(trace.cell.substr(span.end), left) : left));
    }
    case Trait::unit: return static_cast<uint32_t>(hash_bytes(unit_of(trace)));
    case Trait::unread: return unread_in(text);
    case Trait::neighbours: return neighbours_of(trace);
    case Trait::leading_digit:
      return text.empty() || !is_digit(text[0]) ? 0 : on_scale((text[0] - '0' + 1) / 2);
    case Trait::season: return season_of(text);
    default: {
      const std::optional<double> number = number_in(text);
      return number ? trait_of_number(trait, *number, deciles) : 0;
    }
  }
}

bool shape_decides(Trait trait, string_view text) {
  // Outside ASCII, an exact shape does not tell one digit or letter from another.
  const auto wordless = [](string_view part) {
    return is_ascii(part) && !has_kind(part, kind::letter);
  };
  switch (trait) {
    case Trait::blank:
    case Trait::reading:
    case Trait::century: return true;
    case Trait::missing: return text.size() > longest_missing_mark || wordless(text);
    case Trait::wording:
    case Trait::unread: return wordless(text);
    case Trait::first_word: return wordless(text.substr(0, text.find(' ')));
    case Trait::last_word: return wordless(text.substr(text.rfind(' ') + 1));
    default: return false;
  }
}

unsigned zone_of(string_view text, std::span<const double> deciles) {
  const std::optional<double> number = number_in(text);
  if (!number) return 0;
  unsigned below = 0;
  for (const double decile : deciles) below += decile <= *number ? 1 : 0;
  return 1 + 8 * below + trait_of_number(Trait::small_number, *number, {});
}

std::optional<double> number_in(string_view text) {
  if (const std::optional<PlainNumber> plain = read_plain(text, '.')) {
    return Decimal{plain->units, plain->scale}.approximate();
  }
  Notes notes = 0;
  const std::optional<Decimal> number = read_number(text, '.', notes);
  return number ? std::optional(number->approximate()) : std::nullopt;
}

std::string unit_of(const Trace& trace) {
  const std::size_t digit = trace.picked.find_last_of("0123456789");
  if (digit == npos) return "";
  std::string_view rest = trace.cell.substr(trace.picked.data() + digit + 1 - trace.cell.data());
  for (;;) {
    rest = rest.substr(skip(rest, 0, kind::space));
    if (rest.starts_with("°")) rest.remove_prefix(std::string_view("°").size());
    const std::size_t length = skip(rest, 0, kind::letter);
    std::string word = folded(rest.substr(0, length));
    if (word != "am" && word != "pm") return word;
    rest.remove_prefix(length);
  }
}

}  // namespace ostend::text
