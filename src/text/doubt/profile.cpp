#include "text/doubt/profile.hpp"

#include <algorithm>
#include <bit>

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
  reading,
};

struct TraitInfo {
  Bits surprise;
  float doubt;  ///< A row is unfamiliar when these add up to one.
  string_view description;
};

constexpr std::array<TraitInfo, Profile::trait_count> traits{{
    {3, 0.5, "follows something else than in any example"},
    {3, 0.5, "is followed by something else than in any example"},
    {1, 0.25, "follows another kind of word than in any example"},
    {1, 0.25, "is followed by another kind of word than in any example"},
    {2, 0.5, "begins differently from every example"},
    {2, 0.5, "ends differently from every example"},
    {2, 0.5, "has a kind of character that no example has"},
    {1.5, 0.5, "has punctuation that no example has"},
    {0.5, 0.25, "has another number of words than any example"},
    {1, 0.5, "has another length than all the examples"},
    {1, 1, "is written in a way that no example is"},
}};

constexpr Bits no_result = 6;
constexpr Bits against_the_custom = 6;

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

Profile::Traits traits_of(const Trace& trace) {
  Profile::Traits found{};
  const auto [value, cell, picked, notes] = trace;
  constexpr Notes telling = note::packed_date | note::lettered | note::percent | note::bracketed |
                            note::this_century | note::last_century;
  found[reading] = notes & telling;

  if (!picked.empty()) {
    const size_t begin = picked.data() - cell.data();
    const size_t end = begin + picked.size();
    const string_view left = trimmed(cell.substr(0, begin));
    found[before] = bit_before(cell, begin);
    found[after] = bit_at(cell, end);
    found[far_before] = coarse(bit_before(left, left.size()));
    found[far_after] = coarse(bit_at(cell, skip(cell, end, kind::space)));
  }

  found[first] = bit_at(value, 0);
  found[last] = bit_before(value, value.size());
  uint32_t content = value.empty() ? edge : 0;
  size_t spaces = 0;
  size_t size = 0;
  for (size_t at = 0; at < value.size(); at += code_point_at(value, at).size, ++size) {
    const uint32_t bit = bit_at(value, at);
    content |= bit;
    spaces += bit == kind::space ? 1 : 0;
  }
  found[kinds] = content & kind_bits & ~kind::space;
  found[symbols] = content & ~kind_bits;
  found[words] = 1U << std::min<size_t>(spaces, 3);
  // Words have any length; codes and numbers often have just one.
  found[length] = content & (kind::lower | kind::uncased) ? 1 : 2U << size % 31;
  return found;
}

}  // namespace

void Profile::add(const Trace& trace) {
  const Traits found = traits_of(trace);
  for (size_t trait = 0; trait < trait_count; ++trait) seen_[trait] |= found[trait];
}

uint32_t Profile::novelties(const Trace& trace) const {
  const Traits found = traits_of(trace);
  uint32_t novel = 0;
  for (size_t trait = 0; trait < trait_count; ++trait) {
    // A count that varies among the examples may take any value.
    if ((trait == length || trait == words) && !std::has_single_bit(seen_[trait])) continue;
    if ((found[trait] & ~seen_[trait]) != 0) novel |= 1U << trait;
  }
  return novel;
}

Bits Profile::surprise(const std::optional<Trace>& trace) const {
  if (!trace) return no_result;
  if (trace->notes & (note::other_order | note::other_mark)) return against_the_custom;
  Bits total = 0;
  for (uint32_t novel = novelties(*trace); novel != 0; novel &= novel - 1) {
    total += traits[std::countr_zero(novel)].surprise;
  }
  return std::min(total, no_result);
}

std::optional<size_t> Profile::objection(const Trace& trace) const {
  float total = 0;
  std::optional<size_t> most_telling;
  for (uint32_t novel = novelties(trace); novel != 0; novel &= novel - 1) {
    const size_t trait = std::countr_zero(novel);
    total += traits[trait].doubt;
    if (!most_telling || traits[trait].doubt > traits[*most_telling].doubt) most_telling = trait;
  }
  return total >= 1 ? most_telling : std::nullopt;
}

string_view Profile::describe(size_t trait) { return traits[trait].description; }

std::optional<Trace> watch(Machine& machine, const Program& program, size_t branch, size_t piece,
                           Cells cells) {
  const Concatenation& pieces = program[branch].pieces;
  if (!pieces[piece].is_constant()) return machine.trace(pieces[piece]);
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
