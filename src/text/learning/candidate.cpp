#include "text/learning/candidate.hpp"

#include <algorithm>

#include "core/edit_distance.hpp"
#include "core/utf8.hpp"

namespace ostend::text {

bool is_unlisted(const DecisionList& program, Notes notes) {
  return (notes & note::keys) != 0 && !joins_of(program).empty();
}

Span differing_tokens(std::string_view output, std::string_view other) {
  const std::vector<std::string_view> ours = tokens_of(output);
  const std::vector<std::string_view> theirs = tokens_of(other);
  const auto [first, their_first] = std::ranges::mismatch(ours, theirs);
  const auto last = std::mismatch(ours.rbegin(), std::reverse_iterator(first), theirs.rbegin(),
                                  std::reverse_iterator(their_first))
                        .first.base();
  const auto offset = [&](auto token) {
    return token == ours.end() ? output.size() : token->data() - output.data();
  };
  return {offset(first), offset(last)};
}

std::optional<std::size_t> slip(std::string_view typed, std::string_view meant) {
  constexpr std::size_t most_edits = 3;
  const std::u32string whole_a = from_utf8(typed);
  const std::u32string whole_b = from_utf8(meant);
  const std::size_t longer = std::max(whole_a.size(), whole_b.size());
  std::u32string_view a = whole_a;
  std::u32string_view b = whole_b;
  const std::size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(head);
  b.remove_prefix(head);
  const std::size_t tail =
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  a.remove_suffix(tail);
  b.remove_suffix(tail);
  if (std::max(a.size(), b.size()) > 64) return {};

  const bool swapped = a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
  const std::size_t edits = swapped ? 1 : edit_distance(a, b);
  const bool near = edits <= most_edits && (edits == 1 ? longer >= 2 : longer >= 4 * edits);
  return near ? std::optional(edits) : std::nullopt;
}

Bits mistake_bits(std::string_view typed, std::optional<std::string_view> meant,
                  std::size_t examples) {
  constexpr Bits rarity = 11;
  constexpr Bits an_edit = 3.5;
  const std::optional<std::size_t> edits = meant ? slip(typed, *meant) : std::nullopt;
  const Bits one = rarity + choice_bits(examples);
  if (edits) return one + an_edit * *edits;

  // Words that stray into an output leave the rest of it as it was meant.
  const Span stray = meant ? differing_tokens(typed, *meant) : Span{0, typed.size()};
  const Bits whole = 4 + literal_bits(typed);
  return one + (has_kind(stray.of(typed), kind::letter)
                    ? std::min(whole, 8 + literal_bits(stray.of(typed)))
                    : whole);
}

}  // namespace ostend::text
