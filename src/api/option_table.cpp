#include <algorithm>
#include <vector>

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

std::span<const OptionInfo> option_table() {
  static const std::vector<OptionInfo> table = [] {
    std::vector<OptionInfo> rows;
    const auto add = [&](std::span<const OptionInfo> part) {
      rows.insert(rows.end(), part.begin(), part.end());
    };
    add(common_parameters);
    add(search::parameters);
    for (const search::SearchInfo& info : search::searches()) add(info.parameters);
    add(tokens::parameters);
    add(sketch::parameters);
    add(text::parameters);
    add(grammar::parameters);
    return rows;
  }();
  return table;
}

bool has_effect(std::string_view option, std::string_view search) {
  const std::string_view owner = option.substr(0, option.find('.'));
  if (owner == search) return true;
  if (search == "auto") return owner != "gradient";
  return std::ranges::count(search::search_names(), owner) == 0 &&
         std::ranges::count(sketch_searches(), owner) == 0;
}

}  // namespace ostend
