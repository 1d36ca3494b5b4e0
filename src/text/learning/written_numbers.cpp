#include "text/learning/written_numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;
using Sign = NumberFormat::Sign;

constexpr size_t most_written = 10;

NumberFormat format_of(string_view numeral, char mark, int decimals) {
  NumberFormat format{.least_decimals = decimals, .most_decimals = decimals, .mark = mark};
  const string_view whole = numeral.substr(0, numeral.find(mark));
  const size_t begin = std::ranges::find_if_not(whole, is_digit) - whole.begin();
  const size_t end = std::ranges::find_if(whole.substr(begin), is_digit) - whole.begin();
  format.group = whole.substr(begin, end - begin);
  format.lakhs = end + 2 < whole.size() && !is_digit(whole[end + 2]);
  if (whole[0] == '0' && begin <= Decimal::most_digits) {
    format.least_digits = static_cast<int>(begin);
  }
  return format;
}

/// Notes the spaces between the number and the ends of the output, where that is all there is.
void note_alignment(string_view before, string_view numeral, string_view rest,
                    NumberFormat& format) {
  const size_t whole = std::min(numeral.find(format.mark), numeral.size());
  if (!before.empty() && is_blank(before)) {
    format.whole_width =
        static_cast<int>(std::min<size_t>(before.size() + whole, Decimal::most_digits));
  }
  const bool bare_mark = whole == numeral.size() && rest.starts_with(format.mark);
  if (bare_mark) rest.remove_prefix(1);
  if (rest.empty() || !is_blank(rest) || (whole == numeral.size() && !bare_mark)) return;
  format.spaced_decimals = true;
  format.most_decimals =
      static_cast<int>(std::min<size_t>(format.least_decimals + rest.size(), Decimal::most_digits));
}

/// Adds each way to read the digits at `span`, with and without a sign that stands by them.
void add_readings(string_view output, Span span, std::vector<Written>& found) {
  const string_view numeral = span.of(output);
  for (const char mark : {'.', ','}) {
    Notes notes = 0;
    const std::optional<Decimal> value = read_number(numeral, mark, notes);
    if (!value || (notes & note::other_mark) != 0) continue;
    if (mark == ',' && numeral.find_first_of(".,") == npos) continue;
    Written written{span, *value, format_of(numeral, mark, value->scale)};
    const string_view before = output.substr(0, span.begin);
    const string_view rest = output.substr(span.end);
    if (before.ends_with('+')) written.format.sign = Sign::always;
    note_alignment(before, numeral, rest, written.format);
    found.push_back(written);

    written.value = -written.value;
    if (before.ends_with('-') && (kind_before(before, before.size() - 1) & kind::digit) == 0) {
      --written.span.begin;
    } else if (before.ends_with('(') && rest.starts_with(')')) {
      written.format.sign = Sign::brackets;
    } else if (rest == "-") {
      written.format.sign = Sign::trailing;
    } else {
      continue;
    }
    found.push_back(written);
  }
}

std::vector<Written> numbers_in(string_view output) {
  std::vector<Written> found;
  for (size_t at = 0; at < output.size() && found.size() < most_written; ++at) {
    if (!is_digit(output[at])) continue;
    const size_t digits = std::min(output.find_first_not_of("0123456789", at), output.size());
    const Numeral tight = scan_numeral(output, at, false);
    const size_t end = tight.marks == Numeral::Marks::neither ? digits : tight.end;
    add_readings(output, {at, end}, found);
    if (const size_t spaced = scan_numeral(output, at, true).end; spaced > tight.end) {
      add_readings(output, {at, spaced}, found);
    }
    at = end;
  }
  return found;
}

}  // namespace

WrittenNumbers::WrittenNumbers(const Specification& spec) {
  for (const Goal& goal : spec.goals) written_.push_back(numbers_in(goal.output));
}

bool WrittenNumbers::any() const {
  return !std::ranges::all_of(written_, &std::vector<Written>::empty);
}

bool WrittenNumbers::resembles(size_t example, double number) const {
  return std::ranges::any_of(written_[example], [&](const Written& written) {
    const double slack = 0.501 * Decimal{1, written.value.scale}.approximate();
    return std::ranges::any_of(std::array{1.0, 100.0, 0.01, 0.5}, [&](double scale) {
      return (scale == 1 || written.value.units != 0) &&
             std::abs(number * scale - written.value.approximate()) < slack;
    });
  });
}

Mask WrittenNumbers::shown(Values numbers) const {
  Mask examples = 0;
  for (size_t example = 0; example < numbers.size(); ++example) {
    for (const Written& written : written_[example]) {
      if (numbers[example] && written.shows(numbers[example]->number)) examples |= only(example);
    }
  }
  return examples;
}

bool WrittenNumbers::mostly_shown(Values numbers) const {
  return 2 * static_cast<size_t>(std::popcount(shown(numbers))) > numbers.size();
}

/// Each example shows only some features of the format, so all their combinations are candidates.
std::vector<NumberFormat> WrittenNumbers::formats(Values numbers) const {
  std::set<int> widths{1};
  std::set<int> decimals;
  std::set<Sign> signs{Sign::minus};
  std::set<std::tuple<char, std::string, bool>> separators;
  std::set<int> digits;
  bool thousands = false;
  bool rounds = false;
  NumberFormat aligned{.most_decimals = 0};
  for (size_t example = 0; example < numbers.size(); ++example) {
    for (const Written& written : written_[example]) {
      if (!numbers[example] || !written.shows(numbers[example]->number)) continue;
      widths.insert(written.format.least_digits);
      decimals.insert(written.value.scale);
      signs.insert(written.format.sign);
      separators.emplace(written.format.mark, written.format.group, written.format.lakhs);
      aligned.whole_width = std::max(aligned.whole_width, written.format.whole_width);
      aligned.spaced_decimals |= written.format.spaced_decimals;
      aligned.most_decimals = std::max(aligned.most_decimals, written.format.most_decimals);
      digits.insert(Decimal{written.value.units}.exponent() + 1);
      rounds |= written.value != numbers[example]->number;
      thousands |= written.value.magnitude() >= Decimal{1000};
    }
  }
  if (decimals.empty()) return {};
  // Small amounts of money leave open whether thousands are parted.
  if (const char mark = std::get<char>(*separators.begin()); !thousands && decimals.contains(2)) {
    separators.emplace(mark, mark == '.' ? "," : ".", false);
  }

  constexpr int all = NumberFormat::all_decimals;
  const int least = *decimals.begin();
  const int most = *decimals.rbegin();
  const std::set<std::pair<int, int>> spans{
      {least, least}, {most, most}, {least, most},         {0, most},
      {least, all},   {0, all},     {0, std::max(most, 9)}};
  std::vector<NumberFormat> found;
  if (!aligned.spaced_decimals) aligned.least_decimals = least;
  if (aligned.whole_width > 0 || aligned.spaced_decimals) found.push_back(aligned);
  for (const auto& [mark, group, lakhs] : separators) {
    // Decimals that vary though the numbers are rounded are a sign of significant digits.
    for (const int fewest : {1, *digits.rbegin()}) {
      if (!rounds || (least == most && digits.size() > 1)) break;
      found.push_back({.mark = mark,
                       .group = group,
                       .lakhs = lakhs,
                       .least_significant = fewest,
                       .most_significant = *digits.rbegin()});
    }
    for (const auto& [fewest, limit] : spans) {
      for (const int width : widths) {
        for (const Sign sign : signs) {
          found.push_back({width, fewest, limit, mark, group, lakhs, sign});
        }
      }
    }
  }
  return found;
}

}  // namespace ostend::text
