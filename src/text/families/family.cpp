#include "text/families/family.hpp"

#include <array>
#include <vector>

namespace ostend::text {

std::span<const families::Family* const> families::all() {
#define OSTEND_ADDRESS(name) &families::name,
  static constexpr std::array listed{OSTEND_FAMILIES(OSTEND_ADDRESS)};
#undef OSTEND_ADDRESS
  return listed;
}

std::span<const Operator> operators() {
  static const std::vector<Operator> rows = [] {
    std::vector<Operator> all;
    for (const families::Family* family : families::all()) {
      all.insert(all.end(), family->operators.begin(), family->operators.end());
    }
    return all;
  }();
  return rows;
}

}  // namespace ostend::text
