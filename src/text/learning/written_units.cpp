#include "text/learning/written_units.hpp"

#include <algorithm>
#include <map>

#include "text/values/unicode.hpp"
#include "text/values/units.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

/// The longest start of the label that `spells` a unit, less the spaces before it.
string_view leading_unit(string_view label, const auto& spells) {
  constexpr size_t most_tokens = 7;
  label.remove_prefix(skip(label, 0, kind::space));
  string_view longest;
  for (size_t end = 0, tokens = 0; end < label.size() && tokens < most_tokens; ++tokens) {
    end = token_end(label, end);
    const string_view start = label.substr(0, end);
    if (string_view(" .-").find(start.back()) == npos && spells(start)) longest = start;
  }
  return longest;
}

/// What the outputs show of one part of a format.
class SeenPart {
 public:
  void add(string_view digits, Decimal amount, string_view label, string_view word) {
    const size_t begin = word.begin() - label.begin();
    lead_ = label.substr(0, begin);
    (amount == Decimal{1} ? singular_ : plural_) = word;
    // Only a part that another follows shows what stands between them.
    tail_ = std::max(tail_, label.substr(begin + word.size()));
    padded_ |= digits.size() > 1 && digits[0] == '0' && is_digit(digits[1]);
    least_decimals_ = std::min(least_decimals_, amount.scale);
    most_decimals_ = std::max(most_decimals_, amount.scale);
  }

  MixedFormat::Part part(const Unit& unit, bool last) const {
    string one(singular_);
    string many(plural_);
    if (one.empty()) one = many == unit.plural ? unit.singular : many;
    if (many.empty()) many = one == unit.singular ? unit.plural : one;
    const bool words = skip(one + many, 0, kind::letter) == one.size() + many.size();
    const string word = one != many && words ? one + "|" + many : many;
    return {&unit,
            {padded_ ? 2 : 1, least_decimals_, most_decimals_},
            string(lead_).append(word).append(last ? "" : tail_)};
  }

 private:
  string_view lead_;
  string_view singular_;
  string_view plural_;
  string_view tail_;
  bool padded_ = false;
  int least_decimals_ = NumberFormat::all_decimals;
  int most_decimals_ = 0;
};

std::optional<MixedFormat> format_like(const Specification& spec, const Unit& like) {
  const auto larger = [](const Unit* a, const Unit* b) {
    return a->factor.approximate() > b->factor.approximate();
  };
  std::map<const Unit*, SeenPart, decltype(larger)> seen;
  MixedFormat format;
  for (const Goal& goal : spec.goals) {
    string_view output = goal.output;
    if (const char side = like.quantity == "angle" ? take_hemisphere(output) : '\0') {
      format.hemispheres = side == 'N' || side == 'S' ? "NS" : "EW";
    }
    for (const auto& [digits, label] : amounts_with_labels(output)) {
      const string_view word = leading_unit(
          label, [&](string_view text) { return unit_spelled(text, like) != nullptr; });
      Notes notes = 0;
      const std::optional<Decimal> amount = read_number(digits, '.', notes);
      if (word.empty() || !amount) break;
      seen[unit_spelled(word, like)].add(digits, *amount, label, word);
    }
  }
  if (seen.size() < 2) return {};
  for (const auto& [unit, part] : seen) {
    // What parts the last unit from a hemisphere belongs to the format.
    const bool last = unit == seen.rbegin()->first && format.hemispheres.empty();
    format.parts.push_back(part.part(*unit, last));
  }
  // Only what the notation can say may get into a rule.
  return MixedFormat::parse(format.notation());
}

}  // namespace

std::vector<LabelledAmount> amounts_with_labels(string_view text) {
  std::vector<LabelledAmount> found = labelled_amounts(text.substr(skip_to(text, 0, kind::digit)));
  const auto unlabelled = std::ranges::find_if(found, [](const LabelledAmount& part) {
    const string_view label = trimmed(part.label);
    return label.empty() || (is_ascii(label[0]) && label[0] != '\'' && label[0] != '"' &&
                             (kind_at(label, 0) & kind::letter) == 0);
  });
  found.erase(unlabelled, found.end());
  return found;
}

std::vector<const Unit*> units_named(string_view text) {
  const std::vector<LabelledAmount> parts = amounts_with_labels(text);
  if (parts.empty()) return {};
  const string_view rest = text.substr(parts[0].label.begin() - text.begin());
  return units_spelled(
      leading_unit(rest, [](string_view start) { return !units_spelled(start).empty(); }));
}

std::vector<MixedFormat> written_mixed_formats(const Specification& spec) {
  std::vector<MixedFormat> found;
  const auto mixed = std::ranges::find_if(
      spec.goals, [](const Goal& goal) { return amounts_with_labels(goal.output).size() > 1; });
  if (mixed == spec.goals.end()) return found;
  for (const Unit* like : units_named(mixed->output)) {
    const std::optional<MixedFormat> format = format_like(spec, *like);
    if (!format || std::ranges::count(found, *format) > 0) continue;
    found.push_back(*format);
    // Parts of ten and more leave open whether smaller ones are padded.
    MixedFormat padded = *format;
    for (size_t index = 1; index < padded.parts.size(); ++index) {
      if (padded.is_like_a_clock(index)) padded.parts[index].format.least_digits = 2;
    }
    if (padded != *format) found.push_back(std::move(padded));
  }
  return found;
}

}  // namespace ostend::text
