#include "tokens/domains/abridge.hpp"

#include <algorithm>
#include <array>

namespace ostend::tokens {
namespace {

using View = std::u32string_view;

constexpr std::size_t most_pieces = 8;

/// Characters of the input that are next to each other in the goal too.
struct Piece {
  std::size_t begin = 0;
  std::size_t length = 0;
};

std::u32string letters_of(std::u32string text) {
  std::ranges::transform(text, text.begin(), cell::letter);
  return text;
}

/// Takes the longest piece each time: the first match of each letter would scatter a word.
std::optional<std::vector<Piece>> pieces_of(View goal, View input) {
  std::vector<std::size_t> latest(goal.size());
  for (std::size_t made = goal.size(), at = input.size(); made-- > 0;) {
    latest[made] = at = input.substr(0, at).rfind(goal[made]);
    if (at == View::npos) return {};
  }
  std::vector<Piece> pieces;
  for (std::size_t made = 0, from = 0; made < goal.size(); made += pieces.back().length) {
    if (pieces.size() == most_pieces) return {};
    const View rest = goal.substr(made);
    Piece& best = pieces.emplace_back();
    for (std::size_t at = from; at <= latest[made];) {
      const std::size_t length = std::ranges::mismatch(rest, input.substr(at)).in1 - rest.begin();
      if (length > best.length) best = {at, length};
      at += std::max<std::size_t>(length, 1);
    }
    from = best.begin + best.length;
  }
  return pieces;
}

/// Characters of one class answer every condition alike.
unsigned class_of(View code) {
  return code == U" "            ? 0
         : cell::is_number(code) ? 1
         : cell::is_lower(code)  ? 2
         : cell::is_upper(code)  ? 3
         : cell::is_letter(code) ? 4
                                 : 5;
}

/// Appends what stays of a stretch. `result` is what the goal makes of it: as long, or empty.
void add_stretch(View stretch, View result, std::size_t detail, PlainString& brief) {
  const auto kind_at = [&](std::size_t at) {
    return 2 * class_of(stretch.substr(at, 1)) + (!result.empty() && result[at] != stretch[at]);
  };
  struct Run : Piece {
    unsigned kind = 0;
  };
  std::vector<Run> runs;
  std::array<std::size_t, 12> after{};
  for (std::size_t at = 0; at < stretch.size(); ++at) {
    if (const unsigned kind = kind_at(at); runs.empty() || runs.back().kind != kind) {
      runs.push_back({{at, 0}, kind});
      ++after[kind];
    }
    ++runs.back().length;
  }
  decltype(after) before{};
  for (const Run& run : runs) {
    if (std::min(before[run.kind]++, --after[run.kind]) >= detail) continue;
    for (std::size_t at = 0; at < run.length; ++at) {
      if (std::min(at, run.length - 1 - at) >= detail + 6) continue;
      brief.start.codes += stretch[run.begin + at];
      if (!result.empty()) brief.goal += result[run.begin + at];
    }
  }
}

}  // namespace

std::optional<PlainString> abridge(const PlainString& example, std::size_t detail) {
  const View input = example.start.codes;
  const auto pieces = pieces_of(letters_of(example.goal), letters_of(example.start.codes));
  if (!pieces || example.start.cursor != 0) return {};
  PlainString brief;
  std::size_t from = 0;
  View goal = example.goal;
  for (const auto [begin, length] : *pieces) {
    add_stretch(input.substr(from, begin - from), {}, detail, brief);
    add_stretch(input.substr(begin, length), goal.substr(0, length), detail, brief);
    goal.remove_prefix(length);
    from = begin + length;
  }
  add_stretch(input.substr(from), {}, detail, brief);
  return brief;
}

}  // namespace ostend::tokens
