#include "text/learning/candidate.hpp"

#include <algorithm>

#include "core/edit_distance.hpp"
#include "core/utf8.hpp"

namespace ostend::text {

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
  constexpr Bits rarity = 13;
  constexpr Bits an_edit = 5;
  const std::optional<std::size_t> edits = meant ? slip(typed, *meant) : std::nullopt;
  return rarity + choice_bits(examples) + (edits ? an_edit * *edits : 2 + literal_bits(typed));
}

}  // namespace ostend::text
