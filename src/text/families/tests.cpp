// Tests of text. They serve as conditions, and as filters in a list.

#include <set>

#include "text/export/patterns.hpp"
#include "text/families/family.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;

bool contains(const Step& step, Value& value, Interpreter&) {
  return static_cast<bool>(step.get<Pattern>().find(value.text));
}
bool lacks(const Step& step, Value& value, Interpreter&) {
  return !step.get<Pattern>().find(value.text);
}
bool starts_with(const Step& step, Value& value, Interpreter&) {
  return step.get<Pattern>().find(value.text).begin == 0;
}
bool ends_with(const Step& step, Value& value, Interpreter&) {
  return step.get<Pattern>().nth(value.text, -1).end == value.text.size() &&
         step.get<Pattern>().find(value.text);
}
bool is(const Step& step, Value& value, Interpreter&) {
  const Span match = step.get<Pattern>().find(value.text);
  return match.begin == 0 && match.end == value.text.size();
}
bool has_exactly(const Step& step, Value& value, Interpreter&) {
  return step.get<Pattern>().count(value.text) == size_t(step.get<Count>().value);
}
bool has_at_least(const Step& step, Value& value, Interpreter&) {
  return step.get<Pattern>().count(value.text) >= size_t(step.get<Count>().value);
}
bool is_one_of(const Step& step, Value& value, Interpreter&) {
  return step.get<Choices>().contains(value.text);
}
bool filled(const Step&, Value& value, Interpreter&) { return !is_blank(value.text); }

// For export

template <bool Wanted>
void lower_contains(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr found = Matches(step.get<Pattern>(), value, lowering).at_least(1);
  value.needs(Wanted ? found : negation(found));
}

void lower_starts_with(const Step& step, Lowered& value, Lowering& lowering) {
  value.needs(
      core::search(value.value, core::text_begin + regex_of(step.get<Pattern>(), value, lowering)));
}

void lower_ends_with(const Step& step, Lowered& value, Lowering& lowering) {
  const core::Regex regex = regex_of(step.get<Pattern>(), value, lowering);
  value.needs(core::search(value.value, regex + core::text_end));
  if (matches_anywhere(step.get<Pattern>())) return;
  value.needs(compare(Op::equal, nth(split(value.value, regex), -1), core::text("")));
}

void lower_is(const Step& step, Lowered& value, Lowering& lowering) {
  value.needs(core::search(value.value, whole(regex_of(step.get<Pattern>(), value, lowering))));
}

void lower_has_exactly(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr found = Matches(step.get<Pattern>(), value, lowering).count();
  value.needs(compare(Op::equal, found, core::count(step.get<Count>().value)));
}

void lower_has_at_least(const Step& step, Lowered& value, Lowering& lowering) {
  value.needs(Matches(step.get<Pattern>(), value, lowering).at_least(step.get<Count>().value));
}

void lower_is_one_of(const Step& step, Lowered& value, Lowering&) {
  core::Table choices;
  for (const std::string& choice : step.get<Choices>()) choices[choice];
  value.needs(has_key(value.value, choices));
}

void lower_filled(const Step&, Lowered& value, Lowering& lowering) {
  value.needs(Matches(Pattern::named("word"), value, lowering).at_least(1));
}

constexpr auto table = std::to_array<Operator>({
    {"contains", R::test, 2, takes<Pattern>, contains, lower_contains<true>,
     P::needs_match | P::by_shape},
    {"lacks", R::test, 2.5, takes<Pattern>, lacks, lower_contains<false>,
     P::edits_matches | P::by_shape},
    {"starts_with", R::test, 3, takes<Pattern>, starts_with, lower_starts_with,
     P::needs_match | P::by_shape},
    {"ends_with", R::test, 3, takes<Pattern>, ends_with, lower_ends_with,
     P::needs_match | P::by_shape},
    {"is", R::test, 3, takes<Pattern>, is, lower_is, P::needs_match | P::by_shape | P::tests_whole},
    {"has_exactly", R::test, 4, takes<Count, Pattern>, has_exactly, lower_has_exactly, P::by_shape},
    {"has_at_least", R::test, 3.5, takes<Count, Pattern>, has_at_least, lower_has_at_least,
     P::by_shape},
    {"is_one_of", R::test, 4.5, takes<Choices>, is_one_of, lower_is_one_of, P::tests_whole},
    {"filled", R::test, 2, takes<>, filled, lower_filled, P::by_shape},
});

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    for (const Landmark& landmark : catalogue_.landmarks()) {
      if (landmark.pattern == Pattern::named("character")) continue;
      for (const char* name : {"contains", "lacks", "starts_with", "is"}) {
        catalogue_.add(Section::tests, on_text(name, landmark.pattern), &landmark);
      }
    }
    catalogue_.add(Section::tests, on_text("filled"));
    for (const int count : {1, 2, 3}) {
      catalogue_.add(Section::tests, on_text("has_exactly", Count{count}, Pattern::named("word")));
    }
  }

  void propose_tests(const Subject& subject) override {
    constexpr Bits plainest_patterns = 4.5;
    subject.attempt({on_text("filled")}, 0);
    for (const Landmark& landmark : catalogue_.landmarks()) {
      if (!subject.whole_cell && bits(landmark.pattern) > plainest_patterns) break;
      test_for(landmark.pattern, subject);
    }
    std::set<std::string_view> values;
    for (const auto& text : subject.texts) {
      if (text && !text->empty()) values.insert(*text);
    }
    const size_t categories = subject.profile != nullptr ? subject.profile->categories : 0;
    for (const std::string_view value : values) {
      // A category need not be spelled out, only chosen.
      const Pattern literal = Pattern::literal(value);
      subject.attempt({on_text("is", literal)},
                      categories > 0 ? bits(literal) - choice_bits(categories) : 0);
    }
    if (categories > 0 && values.size() + 2 <= subject.texts.size()) test_sets(values, subject);
    if (spec_.labels) test_common_words(values, subject);
  }

 private:
  /// Any examples can be parted by some set, so this takes values that repeat.
  static void test_sets(const std::set<std::string_view>& values, const Subject& subject) {
    constexpr size_t most_values = 8;
    constexpr int largest_set = 4;
    if (values.size() > most_values) return;
    const std::vector<std::string_view> listed(values.begin(), values.end());
    for (Mask members = 0; members < only(listed.size()); ++members) {
      const int size = std::popcount(members);
      if (size < 2 || size > largest_set || 2 * size > std::ssize(listed) + 1) continue;
      Choices choices;
      each_in(members, [&](size_t index) { choices.emplace(listed[index]); });
      subject.attempt({on_text("is_one_of", std::move(choices))}, 0);
    }
  }

  /// One example is enough to suggest a word that many of the column's rows have.
  static void test_common_words(const std::set<std::string_view>& values, const Subject& subject) {
    constexpr size_t most_words = 16;
    constexpr size_t longest_text = 200;
    std::set<std::string_view> words;
    for (const std::string_view value : values) {
      for (const std::string_view token : tokens_of(value.substr(0, longest_text))) {
        const bool is_word = token.size() > 2 && token != value && has_kind(token, kind::letter);
        if (is_word && words.size() < most_words) words.insert(token);
      }
    }
    for (const std::string_view word : words) {
      const auto has = [&](std::string_view cell) { return cell.find(word) != npos; };
      if (std::ranges::count_if(subject.rows, has) < 2) continue;
      subject.attempt({on_text("contains", Pattern::literal(word))}, 0.5);
    }
  }

  /// Whether it is a word of another column, that these texts only have inside words of their own.
  static bool is_foreign(const Pattern& pattern, const Subject& subject) {
    if (!has_kind(pattern.atoms[0].literal, kind::letter)) return false;
    return std::ranges::none_of(subject.texts, [&](const auto& text) {
      const Span match = pattern.find(text.value_or(""));
      return match && !inside_token(*text, match.begin) && !inside_token(*text, match.end);
    });
  }

  static void test_for(const Pattern& pattern, const Subject& subject) {
    if (is_foreign(pattern, subject)) return;
    std::set<int> counts;
    for (const auto& text : subject.texts) {
      counts.insert(text ? static_cast<int>(pattern.count(*text)) : 0);
    }
    if (*counts.rbegin() == 0) return;
    for (const char* name : {"contains", "starts_with", "ends_with", "is"}) {
      subject.attempt({on_text(name, pattern)}, 0);
    }
    if (counts.size() == 1) return;
    for (const int count : counts) {
      if (count > 0) subject.attempt({on_text("has_exactly", Count{count}, pattern)}, 0);
      if (count > 1) subject.attempt({on_text("has_at_least", Count{count}, pattern)}, 0);
    }
  }
};

}  // namespace

const Family tests{table, make<Proposals>};

}  // namespace ostend::text::families
