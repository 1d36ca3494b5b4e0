#include "text/doubt/shape.hpp"

#include <array>
#include <cstring>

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

constexpr std::uint64_t each_byte = 0x0101010101010101;

/// Eight bytes of ASCII, with every digit a "0" and every letter an "@" or a "`" by its case.
std::uint64_t classed(std::uint64_t bytes) {
  const auto within = [](std::uint64_t all, int low, int high) {
    return ((all + (128 - low) * each_byte) & ~(all + (127 - high) * each_byte)) >> 7 & each_byte;
  };
  const std::uint64_t letters = within(bytes | 0x20 * each_byte, 'a', 'z');
  // The high bit tells a letter from the signs that stand for it.
  return (bytes & ~(letters * 0x1f | within(bytes, '0', '9') * 0x0f)) | letters << 7;
}

std::uint64_t wide_shape_hash(std::string_view text, std::uint64_t hash) {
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
  std::uint64_t hash = seed + (text.size() << 48);
  std::uint64_t all = 0;
  const auto add = [&](std::uint64_t bytes) {
    all |= bytes;
    hash = finish(hash ^ classed(bytes) ^ 0x9e3779b97f4a7c15);
  };
  // The last load overlaps the one before it, so that no byte is taken alone.
  const std::size_t size = text.size();
  if (size >= 8) {
    for (std::size_t at = 0; at + 8 < size; at += 8) add(load(std::uint64_t{}, at));
    add(load(std::uint64_t{}, size - 8));
  } else if (size >= 4) {
    add(load(std::uint32_t{}, 0) << 32 | load(std::uint32_t{}, size - 4));
  } else {
    const std::uint8_t byte = 0;
    add(size == 0 ? 0 : load(byte, 0) << 16 | load(byte, size / 2) << 8 | load(byte, size - 1));
  }
  return (all & 0x80 * each_byte) == 0 ? hash : wide_shape_hash(text, seed);
}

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
