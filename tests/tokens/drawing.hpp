// Seeded draws of programs and tasks.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "core/random.hpp"
#include "core/utf8.hpp"
#include "ostend/task.hpp"

namespace ostend::drawing {

inline std::vector<Token> code(const Vocabulary& words, Random& random, int most, int depth) {
  std::vector<Token> tokens;
  for (std::size_t count = random.below(most + 1); count > 0; --count) {
    if (depth == 0 || random.chance(0.5)) {
      tokens.push_back({.word = static_cast<std::uint16_t>(random.below(words.actions.size()))});
      continue;
    }
    const bool loop = random.chance(0.6);
    const auto body = code(words, random, 2, depth - 1);
    const auto rest = code(words, random, loop ? 0 : 2, depth - 1);
    tokens.push_back({loop ? Token::Kind::loop : Token::Kind::branch, random.chance(0.5),
                      static_cast<std::uint16_t>(random.below(words.conditions.size())),
                      static_cast<std::uint32_t>(body.size()),
                      static_cast<std::uint32_t>(rest.size())});
    tokens.insert(tokens.end(), body.begin(), body.end());
    tokens.insert(tokens.end(), rest.begin(), rest.end());
  }
  return tokens;
}

inline Program program(std::string_view domain, Random& random, int most = 4, int depth = 2) {
  const auto words = vocabulary_of(domain);
  return {words, code(*words, random, most, depth)};
}

/// Runs of one kind of character, as real strings have.
inline std::u32string text(Random& random, std::size_t length, bool irregular = false) {
  std::vector<std::u32string_view> kinds{U"abcяé", U"ABCЯÉ", U"01٣²", U" ", U"-.日ª"};
  if (irregular) kinds.emplace_back(U"ßςİǅı");
  std::u32string drawn;
  while (drawn.size() < length) {
    const std::u32string_view kind = random.pick(kinds);
    for (std::size_t count = random.between(1, 4); count > 0; --count) drawn += random.pick(kind);
  }
  return drawn.substr(0, length);
}

inline std::string robot(Random& random, int size) {
  const auto place = [&] {
    return fmt::format("{},{}", random.between(1, size), random.between(1, size));
  };
  const std::string own = place();
  const bool holding = random.chance(0.3);
  return fmt::format("w({},{},{:d},{})", own, holding ? own : place(), holding, size);
}

inline std::string picture(Random& random, int width, int height, double share) {
  std::vector<int> cells(width * height);
  for (int& cell : cells) cell = random.chance(share) ? 1 : 0;
  const std::size_t x = random.between(1, width);
  return fmt::format("w({},{},{},{},[{}])", x, random.between(1, height), width, height,
                     fmt::join(cells, ","));
}

inline std::string fact(const std::string& input, const std::string& output) {
  return fmt::format("pos({},{}).\n", input, output);
}

}  // namespace ostend::drawing
