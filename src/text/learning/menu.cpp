#include "text/learning/menu.hpp"

#include <algorithm>
#include <set>

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// The most matches in any one cell.
int most_matches(const Lesson& lesson, const Pattern& pattern) {
  size_t most = 0;
  for (const Goal& goal : lesson.goals) {
    for (const string_view cell : goal.inputs) {
      most = std::max(most, pattern.count(cell));
      lesson.effort.tick(cell.size() / 32);
    }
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

  for (const char* name : {"digit", "character"}) {
    note(static_cast<int>(Pattern::named(name).count(goal.output)));
  }
  for (const std::string& segment : goal.segments) {
    note(static_cast<int>(count_characters(segment)));
  }
  for (const string_view cell : goal.inputs) {
    note(static_cast<int>(count_characters(cell)) - size);
    if (const size_t at = cell.find(goal.output); at != npos) {
      note(static_cast<int>(count_characters(cell.substr(0, at))));
    }
  }
  return counts;
}

Step in_language(const char* name, const Language& language) {
  Step step{op(name)};
  step.reading.language = &language;
  return step;
}

/// The changes of case and spelling that may take a value the last step into an output.
std::vector<Move> finishing_moves(const Lesson& lesson) {
  bool accents = false;
  bool dotted = false;
  for (const Goal& goal : lesson.goals) {
    Row texts = goal.inputs;
    texts.push_back(goal.output);
    for (const string_view text : texts) {
      accents |= !is_ascii(text);
      dotted |= text.find("ı") != npos || text.find("İ") != npos;
    }
  }
  std::vector<Move> moves;
  for (const char* name : {"upper", "lower", "title", "title_words", "headline", "sentence",
                           "upper_first", "lower_first"}) {
    const StepPtr change = share({op(name)});
    moves.emplace_back(Steps{change});
    if (accents) moves.emplace_back(Steps{share({op("strip_accents")}), change});
    if (dotted) moves.emplace_back(in_language(name, *find_language("tr")));
  }
  for (const char* name : {"strip_accents", "compose_accents", "ascii_digits", "plain_forms"}) {
    if (accents) moves.emplace_back(Step{op(name)});
  }
  return moves;
}

std::vector<Move> ways_to_read_numbers() {
  std::vector<Move> moves;
  for (const char* name : {"number", "quantity", "bytes"}) {
    for (const char mark : {'.', ','}) moves.emplace_back(Step{.op = op(name), .mark = mark});
  }
  moves.emplace_back(Step{op("duration")});
  return moves;
}

/// Layouts of bare numbers, which are dates only if one is told so.
std::vector<Move> ways_to_read_dates() {
  std::vector<Move> moves;
  for (const char* layout :
       {"M", "H", "Hmm", "Hmmss", "H.mm", "m:ss", "yyMMdd", "ddMMyy", "MMddyy", "yyyyMM", "yyyyDDD",
        "yyyy-d-M", "M/yy", "'Q'Q yyyy", "yyyy-'Q'Q", "yyyy 'Q'Q", "d.M."}) {
    Step step{op("date_as")};
    step.layout = *Layout::parse(layout);
    moves.emplace_back(std::move(step));
  }
  const StepPtr number = share({op("number")});
  const StepPtr seconds = share({op("seconds_to_time", Type::number)});
  moves.emplace_back(Steps{number, seconds});
  moves.emplace_back(Steps{number, share({op("serial_to_date", Type::number)})});
  moves.emplace_back(Steps{share({op("duration")}), seconds});
  for (const auto& [name, unit] : {std::pair{"times", 60}, {"times", 3600}, {"divided_by", 1000}}) {
    moves.emplace_back(
        Steps{number, share({.op = op(name, Type::number), .amount = {unit}}), seconds});
  }
  return moves;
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

    const auto at_positions = [&](string_view name, int from_start, int from_end) {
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

    const auto simple = [&](Menu::Kind kind, string_view name) {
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

    const auto in_some_cell = [&](auto test) {
      return std::ranges::any_of(
          lesson_.goals, [&](const Goal& goal) { return std::ranges::any_of(goal.inputs, test); });
    };
    if (in_some_cell([](string_view cell) { return !is_ascii(cell); })) {
      for (const char* name : {"ascii_digits", "plain_forms"}) add(Menu::rewrites, Step{op(name)});
    }
    for (const auto& [sign, name] : {std::pair{'%', "decode_url"}, {'&', "decode_html"}}) {
      if (in_some_cell([escape = sign](string_view cell) { return cell.find(escape) != npos; })) {
        add(Menu::rewrites, Step{op(name)});
      }
    }
  }

 private:
  Menu& menu_;
  const Lesson& lesson_;
  Bits rarity_ = 0;
  size_t index_ = Menu::Shelf::no_pattern;
};

}  // namespace

Menu::Menu(const Lesson& lesson)
    : finishes(finishing_moves(lesson)),
      number_readers(ways_to_read_numbers()),
      date_readers(ways_to_read_dates()) {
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
