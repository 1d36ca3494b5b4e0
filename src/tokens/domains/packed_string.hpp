#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "core/interner.hpp"
#include "tokens/domains/bits.hpp"
#include "tokens/domains/plain_string.hpp"

namespace ostend::tokens {

/// The string domain, bit-parallel. Programs only drop characters and change their case, so a state
/// is two sets of the input's positions and a cursor, and a loop of one action is a bit scan.
///
/// The case of a few characters is more than a bit. Changing it fails here, so this form suits only
/// examples whose goal can be reached with those characters as they are.
template <int Words>
class PackedString {
  using Set = Bits<Words>;
  using enum PlainString::Action;
  using enum PlainString::Condition;
  static constexpr int nowhere = Set::capacity;

 public:
  struct State {
    std::int64_t cursor = nowhere;  ///< A position in the input; nowhere once all are dropped.
    Set kept;
    Set upper;  ///< Within `kept`.
    bool operator==(const State&) const = default;
  };

  State start;

  /// With `prune`, dropping a character that the goal cannot do without fails at once. The cost
  /// `alignment` would call that state dead anyway, but only after every example had run.
  PackedString(const PlainString& plain, bool prune);

  // Whether GCC inlines these two unasked depends on the size of all else in the file.
  [[gnu::always_inline]] bool act(State& state, int action) const {
    const int at = static_cast<int>(state.cursor);
    if (at == nowhere) return false;
    switch (action) {
      case move_right: return go(state, Set::first_from(at + 1, state.kept));
      case move_left: return go(state, Set::last_until(at - 1, state.kept));
      case drop:
        state.kept.put(at, false);
        state.upper.put(at, false);
        if (!go(state, Set::first_from(at, state.kept)) &&
            !go(state, Set::last_until(at, state.kept))) {
          state.cursor = nowhere;
        }
        return !vital_.has(at);
      default:
        if (changeable_.has(at)) state.upper.put(at, action == make_uppercase);
        return !refused_[action - make_uppercase].has(at);
    }
  }

  [[gnu::always_inline]] std::optional<bool> test(const State& state, int condition) const {
    const int at = static_cast<int>(state.cursor);
    if (at == nowhere) return {};
    if (condition == at_start) return Set::last_until(at - 1, state.kept) < 0;
    if (condition == at_end) return Set::first_from(at + 1, state.kept) == nowhere;
    return (members(state, condition, at >> 6) >> (at & 63) & 1) != 0;
  }

  /// The condition is as wanted when this is called.
  bool sweep(State& state, int condition, bool wanted, int action) const {
    if (action == make_uppercase || action == make_lowercase) {
      return act(state, action) && test(state, condition) != wanted;
    }
    const int at = static_cast<int>(state.cursor);
    if (condition == at_start || condition == at_end) {
      return sweep_to_end(state, condition, wanted, action);
    }
    const Word flip = wanted ? ~Word{0} : 0;
    const auto stops = [&](int word) {
      return (members(state, condition, word) ^ flip) & state.kept(word);
    };
    if (action == move_left) return go(state, Set::last_until(at, stops));
    const int after = Set::first_from(at, stops);
    if (action == move_right) return go(state, after);
    if (after != nowhere) return go(state, after) && drop_range(state, at, after);
    // Past the last character the cursor steps left, and goes on dropping in that direction.
    const int before = Set::last_until(at, stops);
    return go(state, before) && drop_range(state, before + 1, nowhere);
  }

  double cost(const State& state, std::size_t which = PlainString::alignment) const {
    // Most tokens only move the cursor, or make a text that another token has just made.
    const Word hash = hash_words(state.kept.words.data(), Words) ^
                      std::rotl(hash_words(state.upper.words.data(), Words), 20);
    Remembered& slot = remembered_[hash & (remembered_.size() - 1)];
    if (slot.cost < 0 || slot.kept != state.kept || slot.upper != state.upper) {
      slot = {state.kept, state.upper,
              which == PlainString::alignment ? alignment(state) : levenshtein(state)};
    }
    return slot.cost;
  }

  std::int64_t fuel() const { return fuel_; }

  std::size_t bytes() const {
    return 2 * (goal_.size() * sizeof(Wanted) + 3 * in_input_.size() * sizeof(Set) +
                letters_.size() * sizeof(letters_[0])) +
           remembered_.size() * sizeof(Remembered);
  }

 private:
  static constexpr double dead = std::numeric_limits<double>::infinity();

  /// A character of the goal: which input positions have it in either case, and its own case.
  struct Wanted {
    std::uint32_t letter;
    Word upper;  ///< All ones or all zeros.
  };
  struct Remembered {
    Set kept;
    Set upper;
    double cost = -1;
  };
  /// A way to make a start of the goal: it changes so many cases, and ends before `next`.
  struct Way {
    int changes;
    int next;
  };

  static bool go(State& state, int to) {
    if (to < 0 || to == nowhere) return false;
    state.cursor = to;
    return true;
  }

  /// A word of the set of positions in a class of characters.
  Word members(const State& state, int condition, int word) const {
    const Word upper = state.upper(word);
    const Word by_case = condition == is_uppercase   ? upper
                         : condition == is_lowercase ? ~upper
                                                     : ~Word{0};
    return classes_[condition](word) & by_case;
  }

  bool drop_range(State& state, int begin, int end) const {
    Word lost = 0;
    for (int word = 0; word < Words; ++word) {
      const Word range = Set::range(begin, end, word);
      state.kept.words[word] &= ~range;
      state.upper.words[word] &= ~range;
      lost |= vital_(word) & range;
    }
    return lost == 0;
  }

  bool sweep_to_end(State& state, int condition, bool wanted, int action) const {
    const int at = static_cast<int>(state.cursor);
    const int first = Set::first_from(0, state.kept);
    const int last = Set::last_until(nowhere - 1, state.kept);
    // Dropping at an end stays at that end until nothing is left.
    if (wanted) return action != drop && act(state, action);
    if (condition == at_end) {
      return action != move_left && go(state, last) &&
             (action == move_right || drop_range(state, at, last));
    }
    return action != move_right && go(state, first) &&
           (action == move_left || drop_range(state, first + 1, nowhere));
  }

  double alignment(const State& state) const;
  int fewest_changes(const State& state) const;
  double levenshtein(const State& state) const;
  void find_vital();

  std::int64_t fuel_;
  std::array<Set, is_space + 1> classes_{};
  Set changeable_;
  std::array<Set, 2> refused_{};  ///< For making upper and lower case.
  Set vital_;

  std::vector<Wanted> goal_;
  std::vector<Set> in_input_;  ///< For each letter, where the input has it in either case.
  std::vector<std::array<Set, 2>> in_goal_;  ///< For each letter and case, where the goal has it.
  std::vector<std::uint32_t> letters_;       ///< For each position of the input.

  mutable std::vector<Remembered> remembered_{Words <= 2 ? 256 : 4};
  mutable std::vector<Way> ways_;
  mutable std::vector<Way> next_ways_;
};

template <int Words>
PackedString<Words>::PackedString(const PlainString& plain, bool prune) : fuel_(plain.fuel()) {
  absl::flat_hash_map<char32_t, std::uint32_t> numbers;
  const auto letter_of = [&](std::u32string_view code) {
    const auto [entry, fresh] = numbers.try_emplace(cell::letter(code[0]), numbers.size());
    in_input_.resize(numbers.size());
    in_goal_.resize(numbers.size());
    return entry->second;
  };
  const std::u32string_view input = plain.start.codes;
  for (int at = 0; at < std::ssize(input); ++at) {
    const std::u32string_view code = input.substr(at, 1);
    const bool has_case = cell::is_upper(code) || cell::is_lower(code);
    start.kept.put(at, true);
    start.upper.put(at, cell::is_upper(code));
    classes_[is_letter].put(at, cell::is_letter(code));
    classes_[is_uppercase].put(at, has_case);
    classes_[is_lowercase].put(at, has_case);
    classes_[is_number].put(at, cell::is_number(code));
    classes_[is_space].put(at, code == U" ");
    const bool regular = cell::is_regular(code[0]);
    changeable_.put(at, regular && cell::upper(code) != cell::lower(code));
    refused_[0].put(at, !regular && cell::upper(code) != code);
    refused_[1].put(at, !regular && cell::lower(code) != code);
    letters_.push_back(letter_of(code));
    in_input_[letters_.back()].put(at, true);
  }
  if (!input.empty()) start.cursor = static_cast<std::int64_t>(plain.start.cursor);
  for (int at = 0; at < std::ssize(plain.goal); ++at) {
    const std::u32string_view code(&plain.goal[at], 1);
    const bool upper = cell::is_upper(code);
    goal_.push_back({letter_of(code), upper ? ~Word{0} : 0});
    in_goal_[goal_.back().letter][upper].put(at, true);
  }
  if (prune) find_vital();
}

/// A position is vital if the leftmost and the rightmost way to pick the goal agree on it.
template <int Words>
void PackedString<Words>::find_vital() {
  std::vector<int> leftmost;
  int at = -1;
  for (const Wanted& wanted : goal_) {
    leftmost.push_back(at = Set::first_from(at + 1, in_input_[wanted.letter]));
  }
  at = nowhere;
  for (std::size_t j = goal_.size(); j-- > 0;) {
    at = Set::last_until(at - 1, in_input_[goal_[j].letter]);
    if (at == leftmost[j]) vital_.put(at, true);
  }
}

/// The number of drops is fixed by the lengths, so only the changes of case are to be minimised.
template <int Words>
double PackedString<Words>::alignment(const State& state) const {
  bool cases_agree = true;
  int at = -1;
  for (const Wanted& wanted : goal_) {
    const Set& same = in_input_[wanted.letter];
    at = Set::first_from(at + 1, [&](int word) { return same(word) & state.kept(word); });
    if (at == nowhere) return dead;
    cases_agree &= state.upper.has(at) == (wanted.upper != 0);
  }
  return Set::count(state.kept) - std::ssize(goal_) + (cases_agree ? 0 : fewest_changes(state));
}

/// Keeps the ways that no other beats on both changes and position. There are seldom more than two.
template <int Words>
int PackedString<Words>::fewest_changes(const State& state) const {
  ways_.assign(1, {0, 0});
  for (const Wanted& wanted : goal_) {
    const auto same = [&](int word) { return in_input_[wanted.letter](word) & state.kept(word); };
    const auto exact = [&](int word) { return same(word) & ~(state.upper(word) ^ wanted.upper); };
    const auto add = [&](int changes, int at) {
      if (at == nowhere || (!next_ways_.empty() && at >= next_ways_.back().next - 1)) return;
      if (!next_ways_.empty() && next_ways_.back().changes == changes) next_ways_.pop_back();
      next_ways_.push_back({changes, at + 1});
    };
    next_ways_.clear();
    for (const Way& way : ways_) {
      add(way.changes, Set::first_from(way.next, exact));
      add(way.changes + 1, Set::first_from(way.next, same));
    }
    std::swap(ways_, next_ways_);
  }
  return ways_.front().changes;
}

/// Myers's bit-vector algorithm (1999), in Hyyrö's form for whole strings: `plus` and `minus` hold
/// the rises and falls down one column of the textbook table.
template <int Words>
double PackedString<Words>::levenshtein(const State& state) const {
  const int length = static_cast<int>(goal_.size());
  const int used = std::min((length + 63) / 64, Words);
  Set plus;
  Set minus;
  plus.words.fill(~Word{0});
  int distance = 0;
  for (int at = Set::first_from(0, state.kept); at != nowhere;
       at = Set::first_from(at + 1, state.kept), ++distance) {
    const Set& equal = in_goal_[letters_[at]][state.upper.has(at)];
    Word rise_in = 1;
    Word fall_in = 0;
    for (int word = 0; word < used; ++word) {
      const Word down = equal(word) | minus(word);
      const Word match = equal(word) | fall_in;
      const Word across = (((match & plus(word)) + plus(word)) ^ plus(word)) | match;
      const Word rises = minus(word) | ~(across | plus(word));
      const Word falls = plus(word) & across;
      const Word rises_below = rises << 1 | std::exchange(rise_in, rises >> 63);
      const Word falls_below = falls << 1 | std::exchange(fall_in, falls >> 63);
      plus.words[word] = falls_below | ~(down | rises_below);
      minus.words[word] = rises_below & down;
    }
  }
  return distance + Set::count([&](int word) { return plus(word) & Set::range(0, length, word); }) -
         Set::count([&](int word) { return minus(word) & Set::range(0, length, word); });
}

}  // namespace ostend::tokens
