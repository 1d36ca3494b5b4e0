#include "ostend/outcome.hpp"

#include <array>

namespace ostend {

std::string_view name(Status status) {
  constexpr std::array names{"solved", "limit", "impossible", "interrupted", "tested"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name(Stop stop) {
  constexpr std::array names{"finished",    "exhausted", "time",
                             "evaluations", "memory",    "interrupted"};
  return names.at(static_cast<std::size_t>(stop));
}

}  // namespace ostend
