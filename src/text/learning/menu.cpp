#include "text/learning/menu.hpp"

#include <algorithm>
#include <set>

namespace ostend::text {
namespace {

using std::size_t;

/// The most matches in any one cell.
int most_matches(const Lesson& lesson, const Pattern& pattern) {
  size_t most = 0;
  for (const Goal& goal : lesson.goals) {
    for (const std::string_view cell : goal.inputs) most = std::max(most, pattern.count(cell));
  }
  return static_cast<int>(most);
}

/// Small counts, and those that the outputs' lengths suggest.
std::set<int> telling_counts(const Lesson& lesson) {
  std::set<int> counts{1, 2, 3, 4, 5, 6, 7, 8};
  const Goal& goal = lesson.goals.front();
  const auto size = static_cast<int>(count_characters(goal.output));
  const auto note = [&](int count) {
    if (count > 0 && counts.size() < 16) counts.insert(count);
  };

  for (const char* name : {"digit", "character"})
    note(static_cast<int>(Pattern::named(name).count(goal.output)));
  for (const std::string& segment : goal.segments)
    note(static_cast<int>(count_characters(segment)));
  for (const std::string_view cell : goal.inputs) {
    note(static_cast<int>(count_characters(cell)) - size);
    if (const size_t at = cell.find(goal.output); at != npos) {
      note(static_cast<int>(count_characters(cell.substr(0, at))));
    }
  }
  return counts;
}

class Stocker {
 public:
  Stocker(Menu& menu, const Lesson& lesson) : menu_(menu), lesson_(lesson) {}

  void add(Menu::Kind kind, Move move) {
    move.bits +=
        index_ == Menu::Shelf::no_pattern ? rarity(move.steps[0]->pattern, lesson_) : rarity_;
    menu_.shelves[kind].moves.push_back(std::move(move));
    menu_.shelves[kind].patterns.push_back(index_);
  }

  void add_for_pattern(size_t index, int matches) {
    index_ = index;
    const Pattern& pattern = menu_.patterns[index];
    rarity_ = rarity(pattern, lesson_);
    const bool literal = pattern.atoms.size() == 1 && pattern.atoms[0].type == nullptr;
    const bool wordy = literal && has_kind(pattern.atoms[0].literal, kind::alphanumeric);
    const bool single = pattern.atoms.size() == 1;
    const bool parts = literal || pattern == Pattern::named("spaces") ||
                       pattern == Pattern::named("gap") || pattern == Pattern::named("punctuation");

    const auto at_positions = [&](std::string_view name, int from_start, int from_end) {
      const Operator* picker = op(name);
      const int most = name == "field" ? matches + 1 : matches;
      for (int n = -std::min(from_end, most); n <= std::min(from_start, most); ++n) {
        if (n != 0) add(Menu::picks, Step{picker, n, pattern});
      }
    };
    if (pattern == Pattern::named("character")) return at_positions("take", 8, 3);
    at_positions("take", literal ? 1 : 12, literal ? 0 : 5);
    at_positions("field", parts ? 24 : 2, parts ? 5 : 1);
    for (const char* name : {"after", "before"}) at_positions(name, single ? 4 : 2, single ? 3 : 1);
    for (const char* name : {"starting_at", "ending_at"}) {
      at_positions(name, single ? 3 : 1, single ? 2 : 1);
    }

    const auto simple = [&](Menu::Kind kind, std::string_view name) {
      add(kind, Step{.op = op(name), .pattern = pattern});
    };
    simple(Menu::rewrites, "remove");
    if (!literal) simple(Menu::rewrites, "keep");
    if (single) simple(Menu::rewrites, "drop_leading");
    if (single) simple(Menu::rewrites, "drop_trailing");
    if (!wordy || matches > 1) simple(Menu::spreads, parts ? "split" : "all");
    for (const char* name : {"contains", "lacks", "starts_with", "is"}) simple(Menu::tests, name);
  }

  void add_the_rest() {
    index_ = Menu::Shelf::no_pattern;
    for (const int count : telling_counts(lesson_)) {
      for (const char* name : {"left", "right", "drop_left", "drop_right"}) {
        add(Menu::picks, Step{op(name), count});
      }
    }
    for (const char* name : {"trim", "trim_punctuation"}) add(Menu::picks, Step{op(name)});
    for (const char* name : {"squeeze", "reverse", "title"}) add(Menu::rewrites, Step{op(name)});
    for (Steps& steps : edits(lesson_)) add(Menu::rewrites, std::move(steps));
    for (const int size : {1, 2, 3, 4}) add(Menu::spreads, Step{op("chunks"), size});
    add(Menu::tests, Step{op("filled")});
    for (const int count : {1, 2, 3}) {
      add(Menu::tests, Step{op("has_exactly"), count, Pattern::named("word")});
    }

    const bool foreign = std::ranges::any_of(lesson_.goals, [](const Goal& goal) {
      return !std::ranges::all_of(goal.inputs, [](auto cell) { return is_ascii(cell); });
    });
    if (foreign) add(Menu::rewrites, Step{op("ascii_digits")});
  }

 private:
  Menu& menu_;
  const Lesson& lesson_;
  Bits rarity_ = 0;
  size_t index_ = Menu::Shelf::no_pattern;
};

}  // namespace

Menu::Menu(const Lesson& lesson) {
  Stocker stocker(*this, lesson);
  for (Pattern& pattern : landmarks(lesson)) {
    const int matches = most_matches(lesson, pattern);
    if (matches == 0) continue;
    patterns.push_back(std::move(pattern));
    stocker.add_for_pattern(patterns.size() - 1, matches);
  }
  stocker.add_the_rest();
}

}  // namespace ostend::text
