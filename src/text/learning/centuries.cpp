#include "text/learning/centuries.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "text/language/interpreter.hpp"

namespace ostend::text {
namespace {

/// The usual century stands unless another brings the column's years this much closer together.
constexpr int decisive_years = 30;

/// The two digits of the year that the piece reads in the row, if it has no more.
std::optional<int> short_year(const Piece& piece, const Row& row, Interpreter& interpreter) {
  interpreter.load(row);
  Value value;
  if (!interpreter.evaluate(piece, value) || (interpreter.notes & note::centuries) == 0) return {};
  return Calendar::of({value.number}).value().year % 100;
}

/// How many years lie before the first of the column, and after the last, in that century.
std::pair<int, int> margins(const std::vector<int>& short_years, int century) {
  std::pair<int, int> found{100, 100};
  for (const int year : short_years) {
    const int place = (year - century % 100 + 100) % 100;
    found = {std::min(found.first, place), std::min(found.second, 99 - place)};
  }
  return found;
}

}  // namespace

WrittenYears written_years(const Specification& spec) {
  WrittenYears years;
  for (std::size_t example = 0; example < spec.goals.size(); ++example) {
    for (const std::string_view token : tokens_of(spec.goals[example].output)) {
      int year = 0;
      // A date without separators may begin with its year.
      if (token.size() == 4 || token.size() == 8)
        std::from_chars(token.begin(), token.begin() + 4, year);
      if (year >= 1500 && year < 2200) years.emplace_back(example, year);
    }
  }
  return years;
}

bool has_two_centuries(const WrittenYears& years) {
  return std::ranges::any_of(
      years, [&](const auto& year) { return year.second / 100 != years[0].second / 100; });
}

int century_for(const Specification& spec, const WrittenYears& years, const Piece& piece) {
  Interpreter interpreter;
  std::vector<int> short_years;
  int earliest = 0;
  int latest = std::numeric_limits<int>::max();
  for (const auto& [example, year] : years) {
    if (short_year(piece, spec.goals[example].inputs, interpreter) != year % 100) continue;
    short_years.push_back(year % 100);
    earliest = std::max(earliest, year - 99);
    latest = std::min(latest, year);
  }
  if (short_years.empty() || earliest > latest) return usual_century;
  for (const Row& row : spec.rows) {
    if (const auto year = short_year(piece, row, interpreter)) short_years.push_back(*year);
  }

  // The cut goes in the widest gap between the years: at a round one, and near its middle.
  const auto merit = [&](int century) {
    const auto [before, after] = margins(short_years, century);
    return std::tuple(before + after, century % 10 == 0, std::min(before, after));
  };
  int best = earliest;
  for (int century = earliest; century <= latest; ++century) {
    if (merit(century) > merit(best)) best = century;
  }
  const bool usual_fits = earliest <= usual_century && usual_century <= latest;
  const int gain = std::get<0>(merit(best)) - std::get<0>(merit(usual_century));
  return usual_fits && gain < decisive_years ? usual_century : best;
}

}  // namespace ostend::text
