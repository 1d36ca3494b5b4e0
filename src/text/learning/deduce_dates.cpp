#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "text/language/description.hpp"
#include "text/learning/deduce.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

constexpr size_t beam_width = 6;
constexpr size_t most_layouts = 300;
constexpr size_t longest_output = 120;

constexpr auto time_multiples = std::to_array<Decimal>({{60},
                                                        {300},
                                                        {600},
                                                        {900},
                                                        {1200},
                                                        {1800},
                                                        {3600},
                                                        {7200},
                                                        {10800},
                                                        {14400},
                                                        {21600},
                                                        {43200}});

/// Finds the layouts in which one example's output may show its moment.
class Speller {
 public:
  Speller(const Lesson& lesson, Values moments, size_t seed, const Language& language)
      : lesson_(lesson),
        moments_(moments),
        language_(language),
        output_(lesson.goals[seed].output.substr(0, longest_output)) {
    const std::optional<Calendar> calendar =
        Calendar::of({moments[seed]->number, moments[seed]->known});
    const bool elapsed = calendar && calendar->year == 1970;
    for (const Field& field : layout_fields()) {
      if (!calendar || (field.needs & ~calendar->known) != 0) continue;
      if (field.letters[0] == '[' && !elapsed) continue;
      string text;
      field.write(*calendar, language, text);
      // Names may be in another case, which a later step sees to.
      const bool any_case = field.name != nullptr && field.aspect != Aspect::half_day;
      spellings_.push_back({&field, any_case ? folded(text) : text, any_case});
    }
  }

  /// Adds the layouts under their notations, and gives the examples that the longest accounts for.
  Mask spell(std::map<string, Layout>& found) {
    Mask covered = 0;
    size_t longest = 0;
    for (size_t start = 0; start < output_.size() && found.size() < most_layouts;
         start = token_end(output_, start)) {
      std::map<size_t, std::vector<Partial>> beams;
      extend({}, start, start, beams);
      for (auto& [end, beam] : beams) {
        narrow(beam);
        for (const Partial& partial : beam) {
          extend_past_literal(partial, end, beams);
          if (is_digit(output_[end - 1]) && inside_token(output_, end)) continue;
          found.emplace(partial.layout.notation(), partial.layout);
          if (end - start < longest) continue;
          covered = (end - start > std::exchange(longest, end - start) ? 0 : covered) |
                    agreeing(partial.layout);
        }
      }
    }
    return covered;
  }

 private:
  struct Spelling {
    const Field* field;
    string text;
    bool any_case;
  };
  struct Partial {
    Layout layout;
    unsigned aspects = 0;
    Bits rank = 0;
  };
  using Beams = std::map<size_t, std::vector<Partial>>;

  /// The end of the spelling if it stands at `at`, or else npos.
  size_t match(const Spelling& spelling, size_t at) const {
    if (!spelling.any_case) {
      return output_.substr(at).starts_with(spelling.text) ? at + spelling.text.size() : npos;
    }
    if (kind_at(spelling.text, 0) != kind::digit && (kind_at(output_, at) & kind::letter) == 0) {
      return npos;
    }
    const size_t size = after_characters(output_.substr(at), count_characters(spelling.text));
    return size != npos && folded(output_.substr(at, size)) == spelling.text ? at + size : npos;
  }

  /// Tries each field at `at`, after the literal text from `from`.
  void extend(const Partial& partial, size_t from, size_t at, Beams& beams) const {
    lesson_.effort.tick(8);
    for (const Spelling& spelling : spellings_) {
      const unsigned aspect = 1U << static_cast<int>(spelling.field->aspect);
      const size_t end = partial.aspects & aspect ? npos : match(spelling, at);
      if (end == npos || end == at) continue;
      if (from == at && !partial.layout.items.empty() &&
          !may_touch(*partial.layout.items.back().field, *spelling.field)) {
        continue;
      }
      Partial& next = beams[end].emplace_back(partial);
      next.layout.items.push_back({string(output_.substr(from, at - from)), spelling.field});
      next.aspects |= aspect;
    }
  }

  /// Fields without a separator have to be told apart, in the output and in the layout's notation.
  static bool may_touch(const Field& first, const Field& second) {
    return first.letters.back() != second.letters[0] && (second.digits != 1 || first.digits == 0);
  }

  /// The text between two fields is short, and has no digits and at most two words.
  void extend_past_literal(const Partial& partial, size_t from, Beams& beams) const {
    for (size_t at = from, words = 0; at < output_.size() && at - from <= 8 && words <= 2;) {
      extend(partial, from, at, beams);
      const string_view token = output_.substr(at, token_end(output_, at) - at);
      if (is_digit(token[0]) || language_.month(token) != 0) break;
      words += kind_at(output_, at) & kind::letter ? 1 : 0;
      at += token.size();
    }
  }

  Mask agreeing(const Layout& layout) const {
    lesson_.effort.tick(2 * moments_.size());
    Mask examples = 0;
    for (size_t example = 0; example < moments_.size(); ++example) {
      const std::optional<Value>& value = moments_[example];
      string text;
      if (value && layout.write({value->number, value->known}, language_, text) &&
          lesson_.goals[example].folded_output.find(folded(text)) != npos) {
        examples |= only(example);
      }
    }
    return examples;
  }

  /// Keeps the layouts that the most examples agree with, and of those the shortest.
  void narrow(std::vector<Partial>& beam) const {
    if (beam.size() <= beam_width) return;
    for (Partial& partial : beam) {
      partial.rank = bits(partial.layout) - 20.0F * std::popcount(agreeing(partial.layout));
    }
    std::ranges::stable_sort(beam, {}, &Partial::rank);
    beam.resize(beam_width);
  }

  const Lesson& lesson_;
  Values moments_;
  const Language& language_;
  string_view output_;
  std::vector<Spelling> spellings_;
};

std::map<string, Layout> layouts(const Lesson& lesson, Values moments, const Language& language) {
  std::map<string, Layout> found;
  Mask covered = 0;
  for (size_t seed = 0, seeds = 0; seed < moments.size() && seeds < most_seeds; ++seed) {
    if (!moments[seed] || (covered & only(seed)) != 0) continue;
    ++seeds;
    covered |= Speller(lesson, moments, seed, language).spell(found);
  }
  return found;
}

Steps then_format(Steps steps, const Layout& layout, const Language& language) {
  Step format{op("format", Type::moment)};
  format.reading.language = &language;
  format.layout = layout;
  steps.push_back(share(std::move(format)));
  return steps;
}

bool has_field(const Layout& layout, auto test) {
  return std::ranges::any_of(layout.items,
                             [&](const Layout::Item& item) { return test(*item.field); });
}

/// The moment nearest to `from` at which a clock shows that many seconds.
Decimal nearest_showing(Decimal from, int seconds, int period) {
  return rounded(from, Rounding::nearest, {period}, {seconds}).value_or(from);
}

/// Ways from the moment to the times of day in the output.
std::vector<Steps> clock_changes(Decimal from, string_view output) {
  std::vector<Steps> found;
  std::optional<Clock> previous;
  for (size_t at = 0;
       (at = skip_to(output, at, kind::digit)) < std::min(output.size(), longest_output);) {
    const std::optional<Clock> clock = scan_clock(output, at);
    if (!clock) {
      at = token_end(output, at);
      continue;
    }
    for (const int period : {seconds_a_day, seconds_a_day / 2}) {
      const Decimal to = nearest_showing(from, clock->seconds, period);
      const Decimal shown = *rounded(from, Rounding::down, {clock->unit});
      if (to != shown) {
        add_distinct(found, roundings(Type::moment, from, to, time_multiples));
        const Decimal shift = *sum(to, -shown);
        if (clock->marked && shift.floor() % 900 == 0) {
          add_distinct(found, {{share({.op = op("plus", Type::moment), .amount = shift})}});
        }
      }
      if (!previous) continue;
      const Decimal low = nearest_showing(from, previous->seconds, period);
      const int extent = ((clock->seconds - previous->seconds) % period + period) % period;
      add_distinct(found, ranges(Type::moment, from, low, *sum(low, {extent}), {clock->unit},
                                 Span{previous->end, at}.of(output)));
    }
    previous = clock;
    at = clock->end;
  }
  return found;
}

/// Ways from the moment to another day in the output: a fixed term, or the start of the week.
std::vector<Steps> day_changes(const Value& from, string_view output) {
  std::vector<Steps> found;
  if ((from.known & known::month) == 0) return found;
  found.push_back({share({op("end_of_month", Type::moment)})});
  // Financial years begin with a quarter.
  for (const int months : {-3, -6, 3, 6, 9}) {
    if (output.find('Q') == npos && output.find("FY") == npos) break;
    found.push_back({share({.op = op("plus_months", Type::moment), .amount = {months}})});
  }
  for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
    Notes notes = 0;
    const std::optional<Moment> to = read_moment(output, {order}, notes);
    if (!to || (to->known & from.known & known::date) != known::date) continue;
    const Decimal day = *rounded(to->seconds, Rounding::down, {seconds_a_day});
    const Decimal shift = *sum(day, -*rounded(from.number, Rounding::down, {seconds_a_day}));
    if (shift.magnitude() > Decimal{400 * seconds_a_day}) continue;
    if (shift.units != 0) {
      found.push_back({share({.op = op("plus", Type::moment), .amount = shift})});
    }
    if (const Decimal months{std::lround(shift.approximate() / seconds_a_day / 30.4)};
        months.units != 0) {
      found.push_back({share({.op = op("plus_months", Type::moment), .amount = months})});
    }
    const Decimal week{7 * seconds_a_day};
    if (shift.units == 0 || shift.magnitude() >= week) continue;
    found.push_back({share({.op = op(shift.units < 0 ? "round_down" : "round_up", Type::moment),
                            .amount = week,
                            .origin = *sum(day, -*rounded(day, Rounding::down, week))})});
  }
  return found;
}

}  // namespace

std::vector<Steps> deduce_layouts(const Lesson& lesson, Values moments,
                                  std::span<const Language* const> languages) {
  std::vector<Steps> found;
  for (const Language* language : languages) {
    for (const auto& [notation, layout] : layouts(lesson, moments, *language)) {
      const bool named =
          has_field(layout, [](const Field& field) { return field.name != nullptr; });
      if (named || language == &english()) found.push_back(then_format({}, layout, *language));
    }
  }
  return found;
}

std::vector<Steps> deduce_times(const Lesson& lesson, Values moments) {
  std::vector<Steps> changes;
  for (size_t seed = 0; seed < std::min(moments.size(), most_seeds); ++seed) {
    if (!moments[seed] || !Calendar::of({moments[seed]->number})) continue;
    const string_view output = lesson.goals[seed].output;
    if (moments[seed]->known & known::time) {
      add_distinct(changes, clock_changes(moments[seed]->number, output));
    }
    add_distinct(changes, day_changes(*moments[seed], output));
  }
  std::ranges::stable_sort(changes, {}, [](const Steps& steps) { return bits(steps); });
  changes.resize(std::min<size_t>(changes.size(), 40));

  std::vector<Steps> found;
  for (const Steps& steps : changes) {
    const Decimal amount = steps[0]->amount.magnitude();
    const bool of_days =
        steps[0]->op->name.find("month") != npos || amount >= Decimal{seconds_a_day};
    const auto tells = [&](const Field& field) { return (field.needs == known::time) != of_days; };
    for (const auto& [notation, layout] : layouts(lesson, after(steps, moments), english())) {
      if (has_field(layout, tells)) {
        found.push_back(then_format(steps, layout, english()));
      }
    }
  }
  return found;
}

std::vector<const Language*> languages_of(const Lesson& lesson) {
  std::set<string> words;
  const auto note_words = [&](string_view text) {
    if (text.size() > longest_output) return;
    for (const string_view token : tokens_of(text)) {
      if (token.size() >= 2 && (kind_at(token, 0) & kind::letter)) words.insert(folded(token));
    }
  };
  for (const Goal& goal : lesson.goals) {
    note_words(goal.output);
    std::ranges::for_each(goal.inputs, note_words);
  }
  for (const Row& row : lesson.rows) std::ranges::for_each(row, note_words);
  std::erase_if(words, [](const string& word) { return english().month(word) != 0; });
  if (words.empty()) return {};

  std::vector<std::pair<size_t, const Language*>> ranked;
  for (const string_view code : language_codes().subspan(1)) {
    const Language* language = find_language(code);
    std::set<string> names;
    for (const auto& [name, month] : language->spellings) names.insert(name);
    for (const auto* days : {&language->days, &language->short_days}) {
      for (const string& day : *days) names.insert(folded(day.substr(0, token_end(day, 0))));
    }
    const size_t known =
        std::ranges::count_if(names, [&](const string& name) { return words.contains(name); });
    if (known > 0) ranked.emplace_back(known, language);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<const Language*> found;
  for (size_t i = 0; i < std::min<size_t>(ranked.size(), 3); ++i) found.push_back(ranked[i].second);
  return found;
}

}  // namespace ostend::text
