// Decides whether one regular expression is found in all texts of another, by walking both at once.
// That lets an export leave out the tests that its guard implies.

#include <algorithm>
#include <set>

#include "text/export/regex.hpp"

namespace ostend::text::core {
namespace {

using Kind = Regex::Kind;
using States = std::vector<int>;

// The ends of a text are read as symbols of their own.
constexpr UChar32 begin_symbol = -1;
constexpr UChar32 end_symbol = -2;

constexpr std::size_t most_states = 2000;
constexpr std::size_t most_pairs = 500;

/// Thompson's automaton.
class Automaton {
 public:
  explicit Automaton(const Regex& regex) : states_(1), accepting_(add(regex, 0)) {}

  bool is_whole() const { return states_.size() < most_states; }
  States start() const { return closure({0}); }
  bool accepts(const States& at) const { return std::ranges::binary_search(at, accepting_); }

  States step(const States& from, UChar32 symbol) const {
    States to;
    for (const int state : from) {
      const Regex* reads = states_[state].reads;
      if (reads == nullptr) continue;
      const bool fits = reads->kind == Kind::one_of
                            ? reads->chars.contains(symbol)
                            : symbol == (reads->kind == Kind::begin ? begin_symbol : end_symbol);
      if (fits) to.push_back(state + 1);
    }
    return closure(std::move(to));
  }

  /// Splits the classes so that no state tells the members of one apart.
  void refine(std::vector<Chars>& classes) const {
    for (const State& state : states_) {
      for (std::size_t at = classes.size(); state.reads != nullptr && at-- > 0;) {
        const Chars& chars = state.reads->chars;
        if (chars.containsAll(classes[at]) || chars.containsNone(classes[at])) continue;
        classes.push_back(classes[at] & chars);
        classes[at].removeAll(chars);
      }
    }
  }

 private:
  struct State {
    const Regex* reads = nullptr;  ///< On the way to the next state.
    States free;
  };

  int after(int from) {
    states_.emplace_back();
    return link(from, static_cast<int>(states_.size()) - 1);
  }

  int link(int from, int to) {
    states_[from].free.push_back(to);
    return to;
  }

  /// Returns the state in which a match from `from` ends.
  int add(const Regex& regex, int from) {
    if (!is_whole()) return from;
    if (regex.kind == Kind::either) {
      States ends;
      for (const Regex& part : regex.parts) ends.push_back(add(part, after(from)));
      const int joined = after(ends[0]);
      for (const int end : ends) link(end, joined);
      return joined;
    }
    if (regex.kind == Kind::repeat) {
      for (int count = 0; count < regex.least; ++count) from = add(regex.parts[0], from);
      if (regex.most == Regex::unbounded) {
        const int loop = after(from);
        return after(link(add(regex.parts[0], after(loop)), loop));
      }
      for (int count = regex.least; count < regex.most; ++count) {
        from = link(from, after(add(regex.parts[0], after(from))));
      }
      return from;
    }
    if (regex.kind == Kind::sequence || regex.kind == Kind::group) {
      for (const Regex& part : regex.parts) from = add(part, from);
      return from;
    }
    const int reader = after(from);
    states_[reader].reads = &regex;
    states_.emplace_back();
    return reader + 1;
  }

  States closure(States open) const {
    std::vector<bool> seen(states_.size());
    States reached;
    while (!open.empty()) {
      const int state = open.back();
      open.pop_back();
      if (seen[state]) continue;
      seen[state] = true;
      if (states_[state].reads != nullptr || state == accepting_) reached.push_back(state);
      open.insert(open.end(), states_[state].free.begin(), states_[state].free.end());
    }
    std::ranges::sort(reached);
    return reached;
  }

  std::vector<State> states_;
  int accepting_;
};

/// Whether some text of that alphabet might match. Anchors are taken to.
bool may_match(const Regex& regex, const Chars& alphabet) {
  const auto part_may = [&](const Regex& part) { return may_match(part, alphabet); };
  if (regex.kind == Kind::one_of) return regex.chars.containsSome(alphabet);
  if (regex.kind == Kind::either) return std::ranges::any_of(regex.parts, part_may);
  return (regex.kind == Kind::repeat && regex.least == 0) ||
         std::ranges::all_of(regex.parts, part_may);
}

}  // namespace

std::optional<bool> decide(const Regex& sought, const Regex& form, const Chars& alphabet) {
  if (!may_match(sought, alphabet)) return false;
  const Regex skipped = repeat(one_of(all_chars()) | text_begin | text_end);
  const Regex anywhere = skipped + sought + skipped;
  const Regex entire = whole(form);
  const Automaton finder(anywhere);
  const Automaton texts(entire);
  if (!finder.is_whole() || !texts.is_whole()) return {};

  const States empty_text = finder.step(finder.step(finder.start(), begin_symbol), end_symbol);
  if (form == anything() && !finder.accepts(empty_text)) return {};

  std::vector<Chars> classes{alphabet};
  finder.refine(classes);
  texts.refine(classes);
  std::vector<UChar32> symbols{begin_symbol, end_symbol};
  for (const Chars& chars : classes) {
    if (!chars.isEmpty()) symbols.push_back(chars.charAt(0));
  }

  std::optional<bool> verdict;
  std::vector<std::pair<States, States>> open{{texts.start(), finder.start()}};
  std::set<std::pair<States, States>> seen;
  while (!open.empty()) {
    const auto [in_text, in_finder] = std::move(open.back());
    open.pop_back();
    if (texts.accepts(in_text)) {
      const bool found = finder.accepts(in_finder);
      if (verdict.value_or(found) != found) return {};
      verdict = found;
    }
    for (const UChar32 symbol : symbols) {
      std::pair next(texts.step(in_text, symbol), States());
      if (next.first.empty()) continue;
      next.second = finder.step(in_finder, symbol);
      if (seen.insert(next).second) open.push_back(std::move(next));
    }
    if (seen.size() > most_pairs) return {};
  }
  return verdict;
}

}  // namespace ostend::text::core
