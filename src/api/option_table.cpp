#include <algorithm>
#include <array>

#include "core/parameters.hpp"
#include "ostend/options.hpp"
#include "search/parameters.hpp"
#include "sketch/parameters.hpp"
#include "text/parameters.hpp"
#include "tokens/parameters.hpp"

namespace ostend {
namespace {

template <std::size_t... Sizes>
constexpr auto join(const std::array<OptionInfo, Sizes>&... parts) {
  std::array<OptionInfo, (Sizes + ...)> rows{};
  auto next = rows.begin();
  ((next = std::copy(parts.begin(), parts.end(), next)), ...);
  return rows;
}

constexpr auto table = join(common_parameters, search::parameters, tokens::parameters,
                            sketch::parameters, text::parameters);

}  // namespace

std::span<const OptionInfo> option_table() { return table; }

}  // namespace ostend
