#include "text/learning/profile.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <vector>

#include "text/values/numbers.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {

Profile::Profile(std::span<const std::string_view> cells) {
  constexpr std::size_t longest_number = 40;
  const absl::flat_hash_set<std::string_view> distinct(cells.begin(), cells.end());
  if (2 * distinct.size() <= cells.size()) categories = distinct.size();

  std::vector<double> sizes;
  std::size_t filled = 0;
  for (const std::string_view cell : cells) {
    filled += is_blank(cell) ? 0 : 1;
    if (cell.size() > longest_number || has_kind(cell, kind::letter)) continue;
    Notes notes = 0;
    if (const std::optional<Decimal> number = read_number(cell, '.', notes)) {
      sizes.push_back(number->magnitude().approximate());
    }
  }
  numeric = 2 * sizes.size() > filled;
  if (!numeric) return;
  std::ranges::sort(sizes);
  magnitude = sizes[sizes.size() / 2];
}

}  // namespace ostend::text
