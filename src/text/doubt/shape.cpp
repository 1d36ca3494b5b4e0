#include "text/doubt/shape.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "core/random.hpp"
#include "core/utf8.hpp"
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

using Words = std::uint64_t __attribute__((vector_size(16)));
using Vector = unsigned char __attribute__((vector_size(16)));

/// Sixteen bytes of ASCII, with every digit a "0" and every letter one of two bytes past ASCII.
Words classed(Words words) {
  const auto bytes = std::bit_cast<Vector>(words);
  const Vector letters = (bytes | 0x20) - 'a' < 26;
  const Vector digits = bytes - '0' < 10;
  return std::bit_cast<Words>((bytes & ~((letters & 0x1f) | (digits & 0x0f))) | (letters & 0x80));
}

[[gnu::noinline]] std::uint64_t wide_shape_hash(std::string_view text, std::uint64_t hash) {
  for (std::size_t at = 0; at < text.size();) {
    const auto [kind, size] = code_point_at(text, at);
    // Where a letter without case ends a token or a character depends on the letter.
    const bool alike = (kind & (kind::upper | kind::lower | kind::digit)) != 0;
    std::uint64_t next = kind << 8 | size;
    for (const unsigned char byte : text.substr(at, alike ? 0 : size)) next = next << 8 | byte;
    hash = finish(hash + next);
    at += size;
  }
  return hash;
}

}  // namespace

std::uint64_t exact_shape_hash(std::string_view text, std::uint64_t seed) {
  const auto load = [&]<class Word>(Word word, std::size_t at) {
    std::memcpy(&word, text.data() + at, sizeof word);
    return std::uint64_t{word};
  };
  // Mixed first, or a small change of the seed could make up for one of the text.
  const std::uint64_t start = mix(seed ^ 0x8ebc6af09c88c6e3, text.size() ^ 0x589965cc75374cc3);
  std::uint64_t hash = start;
  std::uint64_t all = 0;
  const auto add = [&](Words words) {
    all |= words[0] | words[1];
    words = classed(words);
    hash = mix(hash ^ words[0] ^ 0x9e3779b97f4a7c15, words[1] ^ 0xe7037ed1a0b428db);
  };
  // Loads overlap, so that few branches depend on the size.
  const std::size_t size = text.size();
  const std::uint64_t word = 0;
  if (size >= 8) {
    std::size_t at = 0;
    for (; size - at > 32; at += 16) add(Words{load(word, at), load(word, at + 8)});
    const std::size_t step = (size - at - 8 + 2) / 3;
    add(Words{load(word, at), load(word, at + step)});
    add(Words{load(word, size - 8 - step), load(word, size - 8)});
  } else if (size >= 4) {
    add(Words{load(std::uint32_t{}, 0), load(std::uint32_t{}, size - 4)});
  } else if (const std::uint8_t byte = 0; size > 0) {
    add(Words{load(byte, 0), load(byte, size / 2) << 8 | load(byte, size - 1)});
  }
  return (all & 0x8080808080808080) == 0 ? hash : wide_shape_hash(text, start);
}

std::uint64_t rough_shape_hash(std::string_view text, std::uint64_t seed) {
  std::array<char, 1024> kept;
  if (text.size() > kept.size() || !is_ascii(text)) return exact_shape_hash(text, seed);
  std::size_t size = 0;
  unsigned small = 0;  // A bit for each byte so far.
  for (const char byte : text) {
    kept[size] = byte;
    small = 2 * small + (static_cast<unsigned char>(byte - 'a') < 26 ? 1 : 0);
    size += (small & 7) != 7 ? 1 : 0;
  }
  return exact_shape_hash({kept.data(), size}, finish(seed + std::bit_width(text.size())));
}

std::string shape_of(Cells cells) {
  std::string shape;
  walk(cells, [&](char next, bool repeated) {
    if (!repeated) shape += next;
  });
  return shape;
}

std::string mask_of(std::string_view text) {
  std::string mask;
  for (std::size_t at = 0; at < text.size();) {
    const auto [kind, size] = code_point_at(text, at);
    if (size == 1) {
      mask += is_ascii(text[at]) ? ascii_stand_ins[text[at]] : '?';
    } else if ((kind & kind::alphanumeric) == 0) {
      mask += text.substr(at, size);
    } else {
      // The first of its kind in its block.
      const char32_t code = from_utf8(text.substr(at, size))[0];
      std::u32string first(1, code < 0x100 ? (kind == kind::lower ? U'à' : U'À') : code & ~0x7f);
      while (first[0] < code && kind_at(to_utf8(first), 0) != kind) ++first[0];
      mask += to_utf8(first);
    }
    at += size;
  }
  return mask;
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
