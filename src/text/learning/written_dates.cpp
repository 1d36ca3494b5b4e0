#include "text/learning/written_dates.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "text/language/cost.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

constexpr size_t beam_width = 6;
constexpr size_t most_layouts = 300;

/// Finds the layouts in which one example's output may show its moment.
class Speller {
 public:
  Speller(const Specification& spec, Values moments, size_t seed, const Language& language)
      : spec_(spec),
        moments_(moments),
        language_(language),
        output_(spec.goals[seed].output.substr(0, longest_dated_output)) {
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
    spec_.effort.tick(8);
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
    spec_.effort.tick(2 * moments_.size());
    Mask examples = 0;
    for (size_t example = 0; example < moments_.size(); ++example) {
      const std::optional<Value>& value = moments_[example];
      string text;
      if (value && layout.write({value->number, value->known}, language_, text) &&
          spec_.goals[example].folded_output.find(folded(text)) != npos) {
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

  const Specification& spec_;
  Values moments_;
  const Language& language_;
  string_view output_;
  std::vector<Spelling> spellings_;
};

}  // namespace

std::vector<Layout> written_layouts(const Specification& spec, Values moments,
                                    const Language& language) {
  std::map<string, Layout> found;
  Mask covered = 0;
  for (size_t seed = 0, seeds = 0; seed < moments.size() && seeds < most_seeds; ++seed) {
    if (!moments[seed] || (covered & only(seed)) != 0) continue;
    ++seeds;
    covered |= Speller(spec, moments, seed, language).spell(found);
  }
  std::vector<Layout> layouts;
  layouts.reserve(found.size());
  for (auto& [notation, layout] : found) layouts.push_back(std::move(layout));
  return layouts;
}

std::vector<const Language*> languages_of(const Specification& spec) {
  std::set<string> words;
  const auto note_words = [&](string_view text) {
    if (text.size() > longest_dated_output) return;
    for (const string_view token : tokens_of(text)) {
      if (token.size() >= 2 && (kind_at(token, 0) & kind::letter)) words.insert(folded(token));
    }
  };
  for (const Goal& goal : spec.goals) {
    note_words(goal.output);
    std::ranges::for_each(goal.inputs, note_words);
  }
  for (const Row& row : spec.rows) std::ranges::for_each(row, note_words);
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
