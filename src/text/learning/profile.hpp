// What a column holds, as far as the examples and the sampled rows tell.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace ostend::text {

struct Profile {
  explicit Profile(std::span<const std::string_view> cells);

  /// How many values it has, if they are few and repeat. Otherwise zero.
  std::size_t categories = 0;

  bool numeric = false;  ///< Most of its cells are plain numbers.
  double magnitude = 0;  ///< The median of those, without their signs.
};

}  // namespace ostend::text
