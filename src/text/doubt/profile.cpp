#include "text/doubt/profile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/random.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;
using std::uint32_t;

enum Trait : size_t {
  before,
  after,
  far_before,
  far_after,
  first,
  last,
  kinds,
  symbols,
  words,
  length,
  decimals,
  reading,
  sign,
  landmarks,
  skeleton,
  cell_kinds,
};

struct TraitInfo {
  Bits surprise;
  float doubt;  ///< A row is unfamiliar when these add up to one.
  string_view description;
};

// The weights follow how often a novelty went with a wrong result on public tasks.
constexpr std::array<TraitInfo, Profile::trait_count> traits{{
    {4, 0.1, "follows something else than in any example"},
    {4, 0.4, "is followed by something else than in any example"},
    {1.4, 0.6, "follows another kind of word than in any example"},
    {1.4, 0.1, "is followed by another kind of word than in any example"},
    {2, 0.3, "begins differently from every example"},
    {2, 0.1, "ends differently from every example"},
    {1.5, 0.2, "has a kind of character that no example has"},
    {1.5, 0.6, "has punctuation that no example has"},
    {0.5, 0.35, "has another number of words than any example"},
    {1, 0.35, "has another length than all the examples"},
    {1.5, 0.2, "has another number of decimals than all the examples"},
    {1, 1, "is written in a way that no example is"},
    {0, 0.3, "is negative, as no example is"},
    {0, 0.4, "is picked by something that occurs more or less often than in all the examples"},
    {0, 0.55, "is in a cell that is punctuated like no example"},
    {0, 0.55, "is in a cell with a kind of character that no example has"},
}};

/// To have no result on an odd row is a little better than to have a very odd one.
constexpr Bits no_result = 6;
constexpr Bits oddest_result = 7;

// Characters are told apart by a bit each: their kind, or for punctuation, their family.
constexpr uint32_t edge = 1 << 7;
constexpr uint32_t kind_bits = (1 << 8) - 1;

constexpr auto ascii_bits = [] {
  constexpr auto families = std::to_array<string_view>(
      {",", ".", "-'", "/\\", ":", ";|", "([{<", ")]}>", "\"", "@", "_", "=", "\n\r\t"});
  std::array<uint32_t, 128> table{};
  for (int c = 0; c < 128; ++c) table[c] = ascii_kinds[c] == kind::symbol ? 1 << 8 : ascii_kinds[c];
  for (size_t family = 0; family < families.size(); ++family) {
    for (const char c : families[family]) table[c] = 1 << (9 + family);
  }
  return table;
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

void describe_value(string_view value, Profile::Traits& found) {
  // A sign and separators come and go with the size of a number, and tell nothing of the pick.
  const size_t digits = value.starts_with('-') ? 1 : 0;
  const Numeral numeral = digits < value.size() && is_digit(value[digits])
                              ? scan_numeral(value, digits, false)
                              : Numeral{npos};
  if (numeral.end == value.size() && numeral.marks != Numeral::Marks::neither) {
    const size_t mark = value.find_last_of(".,");
    const size_t places = mark == npos ? 0 : value.size() - mark - 1;
    found[first] = found[last] = found[kinds] = kind::digit;
    found[words] = count_bit(0);
    found[length] = count_bit(mark == npos ? value.size() - digits : 0);
    found[decimals] = count_bit(places == 3 && value[mark] == ',' ? 0 : places);
    found[sign] = digits;
    return;
  }
  const uint32_t content = bits_in(value);
  found[first] = bit_at(value, 0);
  found[last] = bit_before(value, value.size());
  found[kinds] = content & kind_bits & ~kind::space;
  found[symbols] = content & ~kind_bits;
  found[words] = count_bit(std::min<size_t>(std::ranges::count(value, ' '), 3));
  // Words have any length; codes and numbers often have just one.
  found[length] = count_bit(content & (kind::lower | kind::uncased) ? 0 : count_characters(value));
}

Profile::Traits traits_of(const Trace& trace) {
  Profile::Traits found{};
  const auto [value, cell, picked, notes, count] = trace;
  describe_value(value, found);
  found[reading] = notes & Profile::telling_notes;
  found[landmarks] = count_bit(count);

  std::uint64_t punctuation = 0;
  for (size_t at = 0; at < cell.size(); at += code_point_at(cell, at).size) {
    const uint32_t bit = bit_at(cell, at);
    found[cell_kinds] |= bit & kind_bits;
    if (bit > kind_bits) punctuation = mix(punctuation + bit, 0x9e3779b97f4a7c15);
  }
  found[skeleton] = 1U << punctuation % 32;
  if (picked.empty()) return found;

  const size_t begin = picked.data() - cell.data();
  const size_t end = begin + picked.size();
  const string_view left = trimmed(cell.substr(0, begin));
  found[before] = bit_before(cell, begin);
  found[after] = bit_at(cell, end);
  found[far_before] = coarse(bit_before(left, left.size()));
  found[far_after] = coarse(bit_at(cell, skip(cell, end, kind::space)));
  return found;
}

}  // namespace

void Profile::add(const Trace& trace) {
  const Traits found = traits_of(trace);
  for (size_t trait = 0; trait < trait_count; ++trait) seen_[trait] |= found[trait];
}

Notes Profile::seen_notes() const { return seen_[reading]; }

uint32_t Profile::novelties(const Trace& trace) const {
  Traits found = traits_of(trace);
  // Only beside years of the last century is one far into this century in question.
  if ((seen_notes() & note::last_century) == 0) found[reading] &= ~note::far_year;
  uint32_t novel = 0;
  for (size_t trait = 0; trait < trait_count; ++trait) {
    // A count that varies among the examples may take any value.
    if ((trait == words || trait == length || trait == decimals || trait == landmarks) &&
        !std::has_single_bit(seen_[trait])) {
      continue;
    }
    if ((found[trait] & ~seen_[trait]) != 0) novel |= 1U << trait;
  }
  return novel;
}

Profile::Objection Profile::objection(uint32_t novelties) {
  Objection objection;
  float heaviest = 0;
  for (; novelties != 0; novelties &= novelties - 1) {
    const size_t trait = std::countr_zero(novelties);
    objection.weight += traits[trait].doubt;
    if (traits[trait].doubt > heaviest) objection.trait = trait;
    heaviest = std::max(heaviest, traits[trait].doubt);
  }
  return objection;
}

string_view Profile::describe(size_t trait) { return traits[trait].description; }

Surprise::Surprise(const Profile& profile, size_t examples)
    : profile_(profile),
      confidence_(static_cast<float>(examples) / (static_cast<float>(examples) + 0.7F)) {}

Bits Surprise::charge(size_t novelty, Bits first_time) {
  const float times = ++times_[novelty];
  return confidence_ * first_time / (times * std::sqrt(times));
}

void Surprise::add(const std::optional<Trace>& trace) {
  if (!trace || (trace->notes & (note::other_order | note::other_mark)) != 0) {
    bits_ += charge(Profile::trait_count, trace ? no_result / 2 : no_result);
    return;
  }
  Bits row = 0;
  for (uint32_t novel = profile_.novelties(*trace); novel != 0; novel &= novel - 1) {
    const size_t trait = std::countr_zero(novel);
    row += charge(trait, traits[trait].surprise);
  }
  bits_ += std::min(row, confidence_ * oddest_result);
}

std::optional<Trace> watch(Interpreter& interpreter, const Program& program, size_t branch,
                           size_t piece, Cells cells) {
  const Concatenation& pieces = program[branch].pieces;
  if (!pieces[piece].is_constant()) return interpreter.trace(pieces[piece]);
  if (pieces.size() > 1 || cells.empty()) return {};
  const string_view cell = cells[watched_column(program)];
  return Trace{cell, cell, cell};
}

size_t watched_column(const Program& program) {
  for (const auto& [condition, pieces] : program) {
    if (condition) return condition->test.columns[0];
    const auto read = std::ranges::find(pieces, false, &Piece::is_constant);
    if (read != pieces.end()) return read->columns[0];
  }
  return 0;
}

}  // namespace ostend::text
