// Regular expressions as trees, so that they can be compared and then printed for any engine.
//
// Python backtracks, RE2 has no lookaround, and PostgreSQL takes the longest match. All three agree
// on an expression whose greedy match is its longest, and only such are built.
#pragma once

#include <unicode/uniset.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ostend {
class Random;
}

namespace ostend::text::core {

/// A set of code points.
using Chars = icu::UnicodeSet;

Chars chars_of(std::string_view text);
Chars all_chars();
Chars operator|(Chars a, const Chars& b);
Chars operator&(Chars a, const Chars& b);
Chars operator-(Chars a, const Chars& b);

std::string utf8(char32_t code);

/// Each member once, in order.
std::string spell(const Chars& chars);

struct Regex {
  enum class Kind : std::uint8_t { sequence, either, repeat, group, one_of, begin, end };
  static constexpr int unbounded = -1;

  Kind kind = Kind::sequence;
  std::vector<Regex> parts;
  Chars chars;
  int least = 0;
  int most = unbounded;

  bool operator==(const Regex&) const = default;
};

inline const Regex text_begin{Regex::Kind::begin};
inline const Regex text_end{Regex::Kind::end};

Regex one_of(const Chars& chars);
Regex one_of(std::string_view chars);
Regex literal(std::string_view text);
Regex digit();
Regex digits(int least, int most);
Regex anything();

Regex operator+(Regex a, const Regex& b);
Regex operator|(const Regex& a, const Regex& b);

/// Any of them, with what they begin with in common written once.
Regex either(std::vector<Regex> choices);

Regex repeat(Regex part, int least = 0, int most = Regex::unbounded);
inline Regex some(Regex part) { return repeat(std::move(part), 1); }
inline Regex maybe(Regex part) { return repeat(std::move(part), 0, 1); }
inline Regex group(Regex part) { return {Regex::Kind::group, {std::move(part)}}; }
inline Regex whole(const Regex& part) { return text_begin + part + text_end; }

/// Whether it is one or more of a set of characters.
bool is_run(const Regex& regex);

/// All that a match may hold.
Chars chars_in(const Regex& regex);

/// The same expression, for texts of that alphabet alone.
Regex within(Regex regex, const Chars& alphabet);

/// An expression without the anchors at its ends.
struct Anchored {
  bool begins = false;
  Regex body;
  bool ends = false;
};
Anchored unanchored(Regex regex);

/// The one text that it matches, if it is a plain run of characters.
std::optional<std::string> as_literal(const Regex& regex);

/// A text that it matches. Small digits and short runs are the likeliest.
std::string instance(const Regex& regex, Random& random);

enum class Engine : std::uint8_t { python, re2, postgres };
std::string print(const Regex& regex, Engine engine);

/// Whether `sought` is found in every text that has that form and alphabet, or in none. Nothing if
/// that depends on the text, or is too hard to tell.
std::optional<bool> decide(const Regex& sought, const Regex& form, const Chars& alphabet);

}  // namespace ostend::text::core
