#include <algorithm>
#include <array>

#include "core/parameters.hpp"
#include "grammar/parameters.hpp"
#include "ostend/options.hpp"
#include "ostend/sketch.hpp"
#include "search/parameters.hpp"
#include "search/search.hpp"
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
                            sketch::parameters, text::parameters, grammar::parameters);

}  // namespace

std::span<const OptionInfo> option_table() { return table; }

bool has_effect(std::string_view option, std::string_view search) {
  const std::string_view owner = option.substr(0, option.find('.'));
  if (owner == search) return true;
  if (search == "auto") return owner != "gradient";
  return std::ranges::count(search::search_names(), owner) == 0 &&
         std::ranges::count(sketch_searches(), owner) == 0;
}

}  // namespace ostend
