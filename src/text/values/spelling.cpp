#include "text/values/spelling.hpp"

#include <algorithm>

#include "text/values/dates.hpp"
#include "text/values/numbers.hpp"

namespace ostend::text {
namespace {

/// Every number of seconds or of units that the text may stand for.
std::vector<Decimal> readings(std::string_view text) {
  std::vector<Decimal> found;
  Notes notes = 0;
  for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
    if (const auto moment = read_moment(text, {order}, notes)) found.push_back(moment->seconds);
  }
  for (const char mark : {'.', ','}) {
    const auto number = read_number(text, mark, notes);
    if (number && (notes & note::lettered) == 0) found.push_back(*number);
  }
  return found;
}

}  // namespace

bool respells(std::string_view one, std::string_view other) {
  const std::vector<Decimal> theirs = readings(other);
  return std::ranges::any_of(readings(one),
                             [&](Decimal value) { return std::ranges::count(theirs, value) > 0; });
}

}  // namespace ostend::text
