#include <algorithm>
#include <map>
#include <set>

#include "text/learning/menu.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;
using std::string_view;

/// Text of the input, and what stands in its place in the output.
using Change = std::pair<string, string>;

constexpr size_t most_tokens = 120;
constexpr size_t most_changes = 10;

/// Aligns the tokens by their longest common subsequence, in which a word weighs more than a sign.
std::set<Change> changes_between(string_view input, string_view output) {
  const std::vector<string_view> from = tokens_of(input);
  const std::vector<string_view> to = tokens_of(output);
  if (from.size() > most_tokens || to.size() > most_tokens) return {};
  std::vector<string> plain_from(from.size());
  std::vector<string> plain_to(to.size());
  std::ranges::transform(from, plain_from.begin(), folded);
  std::ranges::transform(to, plain_to.begin(), folded);

  std::vector common(from.size() + 1, std::vector<int>(to.size() + 1));
  for (size_t i = from.size(); i-- > 0;) {
    const int weight = has_kind(from[i], kind::alphanumeric) ? 3 : 1;
    for (size_t j = to.size(); j-- > 0;) {
      const int matched = plain_from[i] == plain_to[j] ? weight + common[i + 1][j + 1] : 0;
      common[i][j] = std::max({matched, common[i + 1][j], common[i][j + 1]});
    }
  }

  std::set<Change> changes;
  Change open;
  const auto close = [&] {
    // A mask covers some of a token and leaves the rest.
    auto& [from_text, to_text] = open;
    if (from_text.size() == to_text.size() && is_ascii(from_text + to_text)) {
      while (!from_text.empty() && from_text.back() == to_text.back()) {
        from_text.pop_back();
        to_text.pop_back();
      }
    }
    if (!from_text.empty() && to_text.size() > 1 &&
        to_text.find_first_not_of(to_text.back(), 1) == npos && from_text[0] == to_text[0] &&
        is_ascii(from_text[0])) {
      from_text.erase(0, 1);
      to_text.erase(0, 1);
    }
    if (!open.first.empty() && open.first.size() <= 24 && open.second.size() <= 24) {
      changes.insert(open);
    }
    open = {};
  };
  for (size_t i = 0, j = 0; i < from.size() || j < to.size();) {
    if (i < from.size() && j < to.size() && plain_from[i] == plain_to[j]) {
      close();
      ++i;
      ++j;
    } else if (j == to.size() || (i < from.size() && common[i + 1][j] >= common[i][j + 1])) {
      open.first += from[i++];
    } else {
      open.second += to[j++];
    }
  }
  close();
  return changes;
}

class Editor {
 public:
  std::vector<Steps> found;

  void replace(const Pattern& pattern, const string& text) {
    add({share({.op = op(text.empty() ? "remove" : "replace"), .pattern = pattern, .text = text})});
  }

  void generalise(const string& from, const string& to) {
    replace(Pattern::literal(from), to);
    if (to.empty()) return;
    if (!has_kind(from, kind::alphanumeric)) {
      replace(Pattern::named("gap"), to);
      replace(Pattern::named(is_blank(from) ? "spaces" : "punctuation"), to);
    } else if (to.find_first_not_of(to[0]) == npos && is_ascii(to)) {
      // A run of one character masks what it replaces.
      for (const char* name : {"digit", "small_letter", "character"}) {
        replace(Pattern::named(name), to.substr(0, 1));
      }
      replace(Pattern::named("digits"), to);
    }
  }

  void pad(const char* name, size_t width, char filler) {
    const StepPtr step = share({.op = op(name), .n = static_cast<int>(width), .text = {filler}});
    add({step});
    if (filler == '0') add(in_each_number({step}));
  }

  void shorten(size_t length, string_view ending) {
    add({share({.op = op("shorten"), .n = static_cast<int>(length), .text = string(ending)})});
  }

  void drop_zeros() {
    add({share({.op = op("drop_leading"), .pattern = Pattern::literal("0")})});
    add(in_each_number({share({op("number")}), share({op("format", Type::number)})}));
  }

 private:
  static Steps in_each_number(Steps steps) {
    steps.insert(steps.begin(), share({.op = op("all"), .pattern = Pattern::named("digits")}));
    steps.push_back(share({op("put_back")}));
    return steps;
  }

  void add(Steps steps) {
    const auto same = [](const StepPtr& a, const StepPtr& b) {
      return a->op == b->op && a->n == b->n && a->pattern == b->pattern && a->text == b->text;
    };
    const auto known = [&](const Steps& other) { return std::ranges::equal(other, steps, same); };
    if (found.size() < 48 && std::ranges::none_of(found, known)) found.push_back(std::move(steps));
  }
};

void suggest_widths(string_view output, Editor& editor) {
  if (output.empty()) return;
  const size_t width = count_characters(output);
  for (const string_view ending : {"...", "…"}) {
    if (output.ends_with(ending)) editor.shorten(width - count_characters(ending), ending);
  }
  constexpr string_view fillers = "0 *._-#xX";
  if (fillers.find(output.front()) != npos) editor.pad("pad_left", width, output.front());
  if (fillers.find(output.back()) != npos) editor.pad("pad_right", width, output.back());
  if (output[0] == '0') editor.pad("pad_left", Pattern::named("digit").count(output), '0');
  for (const string_view token : tokens_of(output)) {
    if (token.size() > 1 && token[0] == '0') editor.pad("pad_left", token.size(), '0');
  }
}

}  // namespace

std::vector<Steps> edits(const Lesson& lesson) {
  std::map<Change, int> votes;
  for (const Goal& goal : lesson.goals) {
    for (const string_view cell :
         Cells(goal.inputs).first(std::min<size_t>(lesson.columns(), 40))) {
      for (const Change& change : changes_between(cell, goal.output)) ++votes[change];
      lesson.effort.tick(cell.size() / 4);
    }
  }
  std::vector<std::pair<Bits, Change>> ranked;
  ranked.reserve(votes.size());
  for (const auto& [change, count] : votes) {
    ranked.emplace_back((literal_bits(change.first) + literal_bits(change.second)) / count, change);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), most_changes));

  Editor editor;
  for (const auto& [rank, change] : ranked) {
    editor.generalise(change.first, change.second);
    if (change.first[0] == '0' && change.first.ends_with(change.second)) editor.drop_zeros();
  }
  for (const Goal& goal : lesson.goals) suggest_widths(goal.output, editor);
  return std::move(editor.found);
}

}  // namespace ostend::text
