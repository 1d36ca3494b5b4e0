// What the engine knows of an operator. No code outside the families branches on a name.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/language/word.hpp"

namespace ostend::grammar {

struct Node;
struct Operator;

/// The values that would do on one example: those with certain bits, those in a range, or one.
struct Want {
  Word value = 0;
  Word care = all_bits;
  Word extent = 0;                ///< How far above `value` an integer may be.
  const char* members = nullptr;  ///< If set, which integers of the range count.

  static Want exactly(Sort sort, Word value) { return {value, sort.mask()}; }
  static Want anything() { return {0, 0}; }
  static Want between(std::int64_t low, std::int64_t high) {
    return {static_cast<Word>(low), all_bits, static_cast<Word>(high) - low};
  }

  /// Not for strings, of which `value` is the only one that will do.
  bool admits(Word word) const {
    const Word offset = (word & care) - value;
    return offset <= extent && (members == nullptr || members[offset] != 0);
  }
};

/// An operator's arguments on many examples at once, and where its results go.
struct Lanes {
  const Word* const* arguments;
  Word* results;
  std::size_t count;
  Arena& arena;
};

/// False if some lane has no value: an integer overflows or is divided by zero, or a string is too
/// long.
using Meaning = bool (*)(const Operator& self, const Lanes& lanes);

/// Turns what is wanted of the result into what is wanted of the argument `unknown`, given the
/// `other` one, if there are two. It may leave out values that would do, but never admits one that
/// would not. False if it finds none.
using Inverse = bool (*)(const Operator& self, unsigned unknown, Word other, Want& want);

/// The part that an operator can play in a deduction, beyond its inverse.
enum class Role {
  none,
  unknown,  ///< The function to find.
  branch,   ///< Chooses its second or third argument by its first.
  equality,
  negation,
  implication,
  conjunction,  ///< Like the next two: each argument settles a part of the result.
  disjunction,
  concatenation,
  difference,
  slice,    ///< Of a string, from a position, and perhaps of a length.
  find,     ///< The position in a string of another, from a position on.
  replace,  ///< In a string, the first match of another by a third.
};

struct Traits {
  unsigned cost = 1;  ///< What it adds to the size of an answer.
  Inverse inverse = nullptr;
  Role role = Role::none;
  bool commutative = false;

  /// How many levels later than its cost says the enumerator takes it up: it is seldom needed deep
  /// inside a term, or deduction finds it there sooner.
  unsigned delay = 0;

  /// A bit for each argument that is mostly a literal or a variable, as a pattern to look for is.
  unsigned patterns = 0;
};

/// An operator at the sorts of its arguments: one of SMT-LIB, a macro, or a user's function.
struct Operator {
  std::string name;
  std::vector<Sort> parameters;
  Sort result;
  Meaning meaning = nullptr;
  Traits traits;
  unsigned index = 0;  ///< The last number in a name such as `(_ extract 7 4)`.

  std::shared_ptr<const Node> body;  ///< Of a macro.
  std::string definition;            ///< Of a macro that a file defines.
  std::shared_ptr<void> closure;     ///< For the meaning and the inverse of a user's function.
};

using OperatorPtr = std::shared_ptr<const Operator>;

/// How SMT-LIB reads more than two arguments.
enum class Fold { none, left, right, chain, pairs };

/// An operator of SMT-LIB. The signature has a letter for each argument, then a colon and one for
/// the result: `b`, `i` and `s` for Booleans, integers and strings; `v` for bit-vectors of one
/// width and `w` of any; `a` for any one sort; `+` for the widths added up, `x` for the width
/// between two indices, and `e` for a width extended by an index. A `#` in front stands for each
/// index.
struct Declaration {
  std::string_view name;
  std::string_view signature;
  Meaning meaning;
  Traits traits;
  Fold fold = Fold::none;
};

std::span<const Declaration> core_operators();
std::span<const Declaration> bit_vector_operators();
std::span<const Declaration> string_operators();

/// Those of all families.
std::span<const Declaration> declarations();

/// Null if the arguments do not suit it.
OperatorPtr instantiate(const Declaration& declaration, std::span<const unsigned> indices,
                        std::span<const Sort> arguments);

/// The same for the first declaration of that name that suits them.
OperatorPtr find_operator(std::string_view name, std::span<const unsigned> indices,
                          std::span<const Sort> arguments);

}  // namespace ostend::grammar
