#include <fmt/core.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "ostend/table.hpp"

namespace ostend {
namespace {

icu::UnicodeString folded(std::string_view name) {
  return icu::UnicodeString::fromUTF8(name).trim().foldCase();
}

}  // namespace

std::optional<std::size_t> Header::find(std::string_view name) const {
  std::vector<std::size_t> found;
  for (const bool exact : {true, false}) {
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (exact ? names[column] == name : folded(names[column]) == folded(name)) {
        found.push_back(column);
      }
    }
    if (found.size() == 1) return found[0];
    if (found.size() > 1) {
      throw Error({file, line}, fmt::format("columns {} and {} are both named {}; rename one",
                                            found[0] + 1, found[1] + 1, quote(name)));
    }
  }
  return {};
}

std::size_t Header::require(std::string_view name) const {
  if (const auto column = find(name)) return *column;
  constexpr std::size_t most_listed = 20;
  std::string list;
  for (std::size_t column = 0; column < std::min(names.size(), most_listed); ++column) {
    list += (column > 0 ? ", " : "") + quote(names[column]);
  }
  throw Error({file, line}, fmt::format("there is no column {}; the header has {}{}", quote(name),
                                        list, names.size() > most_listed ? " and more" : ""));
}

}  // namespace ostend
