// Tests of text. They serve as conditions, and as filters in a list.

#include <set>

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
bool filled(const Step&, Value& value, Interpreter&) { return !is_blank(value.text); }

constexpr auto unmarked = std::to_array<Operator>({
    {"contains", R::test, 2, takes<Pattern>, contains, P::needs_match},
    {"lacks", R::test, 2.5, takes<Pattern>, lacks, P::edits_matches},
    {"starts_with", R::test, 3, takes<Pattern>, starts_with, P::needs_match},
    {"ends_with", R::test, 3, takes<Pattern>, ends_with, P::needs_match},
    {"is", R::test, 3, takes<Pattern>, is, P::needs_match},
    {"has_exactly", R::test, 4, takes<Count, Pattern>, has_exactly},
    {"has_at_least", R::test, 3.5, takes<Count, Pattern>, has_at_least},
    {"filled", R::test, 2, takes<>, filled},
});
constexpr auto table = all_with(P::by_shape, unmarked);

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
    for (const auto& text : subject.texts) {
      if (text && !text->empty()) subject.attempt({on_text("is", Pattern::literal(*text))}, 0);
    }
  }

 private:
  static void test_for(const Pattern& pattern, const Subject& subject) {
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
