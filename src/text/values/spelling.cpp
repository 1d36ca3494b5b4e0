#include "text/values/spelling.hpp"

#include <algorithm>

#include "text/values/dates.hpp"
#include "text/values/numbers.hpp"

namespace ostend::text {
namespace {

/// Every moment that the text may stand for.
std::vector<Decimal> moments_in(std::string_view text) {
  std::vector<Decimal> found;
  Notes notes = 0;
  for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
    if (const auto moment = read_moment(text, {order}, notes)) found.push_back(moment->seconds);
  }
  return found;
}

/// A spreadsheet drops the zeros at either end of a number, and adds none.
bool is_bare_form_of(std::string_view saved, std::string_view typed) {
  if (typed.find_first_not_of("0123456789.,+-") != npos) return false;
  std::string bare(saved);
  std::ranges::replace(bare, ',', '.');
  Notes notes = 0;
  return std::ranges::any_of(std::string_view(".,"), [&](char mark) {
    const std::optional<Decimal> number = read_number(typed, mark, notes);
    return number && plain(*number) == bare;
  });
}

}  // namespace

bool respells(std::string_view saved, std::string_view typed) {
  if (is_bare_form_of(saved, typed)) return true;
  // A date that is given the format of a number shows its days since the end of 1899.
  const auto is_serial = [&](Decimal moment) {
    return plain({moment.floor() / seconds_a_day + 25569}) == saved;
  };
  if (saved.size() == 5 && std::ranges::any_of(moments_in(typed), is_serial)) return true;
  // Padding a date that begins with its year is far likelier to be a correction.
  if (saved.size() == 10 && saved[4] == '-' && typed.find('-') == 4) return false;
  // Nor does a spreadsheet write the words of a date out.
  const std::string_view rest = trimmed(saved, kind::letter | kind::space);
  if (count_characters(saved) - count_characters(rest) > 3) return false;
  const std::vector<Decimal> theirs = moments_in(typed);
  return std::ranges::any_of(moments_in(saved),
                             [&](Decimal value) { return std::ranges::count(theirs, value) > 0; });
}

}  // namespace ostend::text
