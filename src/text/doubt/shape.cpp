#include "text/doubt/shape.hpp"

#include <array>

#include "core/random.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

constexpr char stand_in(Kinds kind, char itself) {
  return kind == kind::upper ? 'A' : kind & kind::letter ? 'a' : kind == kind::digit ? '9' : itself;
}

constexpr auto ascii_stand_ins = [] {
  std::array<char, 128> table{};
  for (int c = 0; c < 128; ++c) table[c] = stand_in(ascii_kinds[c], static_cast<char>(c));
  return table;
}();

/// Calls `add(character, repeated)`. The lengths of words vary too much to be part of a shape, so
/// a small letter that follows another is `repeated`.
void walk(Cells cells, auto add) {
  for (const std::string_view cell : cells) {
    char previous = 0;
    for (std::size_t at = 0; at < cell.size();) {
      char next = 0;
      if (is_ascii(cell[at])) {
        next = ascii_stand_ins[cell[at++]];
      } else {
        const CodePoint wide = wide_code_point_at(cell, at);
        next = wide.kind == kind::digit ? '8'
                                        : stand_in(wide.kind, wide.kind == kind::space ? 's' : 'x');
        at += wide.size;
      }
      add(next, (next == 'a') & (previous == 'a'));
      previous = next;
    }
    add('\x1f', false);
  }
}

std::uint64_t extend(std::uint64_t hash, char next) { return (hash + next) * 0x9e3779b97f4a7c15; }
std::uint64_t finish(std::uint64_t hash) { return mix(hash, 0xe7037ed1a0b428db); }

}  // namespace

std::string shape_of(Cells cells) {
  std::string shape;
  walk(cells, [&](char next, bool repeated) {
    if (!repeated) shape += next;
  });
  return shape;
}

std::uint64_t shape_hash(Cells cells) {
  std::uint64_t hash = 0;
  // A mask in place of a branch, which the ends of words would make mispredict.
  walk(cells, [&](char next, bool repeated) {
    hash ^= (hash ^ extend(hash, next)) & (std::uint64_t{repeated} - 1);
  });
  return finish(hash);
}

std::uint64_t hash_of_shape(std::string_view shape) {
  std::uint64_t hash = 0;
  for (const char next : shape) hash = extend(hash, next);
  return finish(hash);
}

}  // namespace ostend::text
