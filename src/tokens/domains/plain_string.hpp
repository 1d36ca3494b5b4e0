#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ostend::tokens {

/// Unicode's classes and full case mappings, as Python's `str` has them, for one cell of a string.
namespace cell {

bool is_letter(std::u32string_view cell);
bool is_upper(std::u32string_view cell);
bool is_lower(std::u32string_view cell);
bool is_number(std::u32string_view cell);
std::u32string upper(std::u32string_view cell);
std::u32string lower(std::u32string_view cell);

/// Whether its case is one bit. Not so for ß, whose capital is SS, or ς, whose capital lowers to σ.
bool is_regular(char32_t code);

/// The same for both cases of a regular character; any other stands for itself.
char32_t letter(char32_t code);

}  // namespace cell

/// A cursor on a string, in its plain form: the definition of the domain. It runs programs, and
/// searches use it for the few characters that PackedString cannot hold.
struct PlainString {
  enum Action { move_right, move_left, make_uppercase, make_lowercase, drop };
  enum Condition { at_start, at_end, is_letter, is_uppercase, is_lowercase, is_number, is_space };
  enum Cost { alignment, levenshtein };

  /// A change of case may leave several code points in one cell; all but the first have this bit.
  static constexpr char32_t joined = 1U << 31;

  struct State {
    std::size_t cursor = 0;
    std::u32string codes;
    bool operator==(const State&) const = default;
  };

  State start;
  std::u32string goal;

  bool act(State& state, int action) const;
  std::optional<bool> test(const State& state, int condition) const;
  double cost(const State& state, std::size_t which = alignment) const;
  bool reached(const State& state) const;

  /// How much of the goal can be made without changing the case of an irregular character.
  std::size_t regular_reach() const;

  /// Whether the goal can be reached, if at all, only by such a change.
  bool needs_irregular_case() const;

  std::string obstacle(const std::vector<PlainString>& all) const;
  bool contradicts(const PlainString& other) const {
    return start == other.start && goal != other.goal;
  }
  bool needs(std::size_t action) const;

  std::int64_t fuel() const { return 4 * static_cast<std::int64_t>(start.codes.size()) + 4; }
  std::size_t state_bytes() const { return sizeof(char32_t) * start.codes.size() + 32; }

  std::string text(const State& state) const;

  /// The string, with the cell under the cursor in brackets.
  std::string draw(const State& state) const;
};

}  // namespace ostend::tokens

template <>
struct std::hash<ostend::tokens::PlainString::State> {
  std::size_t operator()(const ostend::tokens::PlainString::State& state) const {
    return std::hash<std::u32string>()(state.codes) + state.cursor;
  }
};
