// The core: the small typed language that rules are lowered to, and that each target spells.
//
// It has no missing values but the final `none`. An operation may take something for granted, such
// as that a list has an nth item, and a test that comes before it has to see to that. Every node
// knows something of its values, and the constructors use that to leave out what is not needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "text/export/regex.hpp"
#include "text/values/decimal.hpp"
#include "text/values/layout.hpp"

namespace ostend::text::core {

enum class Sort : std::uint8_t { text, list, count, number, moment, truth, other };

/// Lengths and positions count code points.
enum class Op : std::uint8_t {
  constant,
  cell,  ///< The constant is the column's name. A null cell is empty.
  item,  ///< The variable of a `map`. The constant is its number.
  none,
  choose,  ///< (truth, a, b)

  concat,
  upper,  ///< Character by character, of those that map to one other.
  lower,
  left,  ///< (text, count)
  right,
  drop_left,
  drop_right,
  trim,  ///< (text, the characters to drop)
  trim_left,
  trim_right,
  pad_left,  ///< (text, width, one character)
  pad_right,
  repeat,  ///< (text, count), empty if the count is negative
  reverse,
  translate,  ///< (text, characters, as many others)
  extract,    ///< (text, regex): the first match, of which there is one
  replace,    ///< (text, regex, template): all matches
  replace_first,
  fingerprint,   ///< The first digits of its MD5
  look_up,       ///< (text, table), which has the key
  join,          ///< (list, text)
  nth,           ///< (list, count), from 1 or from -1
  write_number,  ///< (number, decimals), rounded
  write_grouped,
  write_moment,  ///< (moment, layout), in English

  list,
  split,  ///< (text, regex)
  find_all,
  map,  ///< (list, item, truth, text): that text for each item of which that is true
  reversed,
  sorted,

  length,
  size,
  add,  ///< Of two counts or two numbers
  subtract,

  as_number,
  read_number,
  multiply,
  quotient,  ///< (number, number that is not zero, decimals), cut off
  absolute,
  least,
  greatest,
  round,  ///< (number, decimals), halves away from zero
  floor,
  ceiling,
  truncate,
  seconds,  ///< Of a moment, since 1970 began

  read_moment,  ///< (text, layout), which has that layout and is a moment
  moment_at,
  add_seconds,   ///< (moment, count)
  start_of_bin,  ///< (moment, seconds in a bin, seconds from the start of the year 1 to a bin)
  add_months,    ///< (moment, count)

  all,  ///< From left to right, and no further than needed
  any,
  negation,
  search,  ///< (text, regex)
  equal,
  less,
  at_most,
  has_key,    ///< (text, table)
  is_moment,  ///< (text, layout), which has that layout with every field in its range
};

inline constexpr int fingerprint_digits = 6;

/// From the start of the year 1, where bins are counted from.
inline constexpr std::int64_t seconds_before_1970 = 62'135'596'800;

using Table = std::map<std::string, std::string, std::less<>>;
using Constant = std::variant<std::monostate, bool, Decimal, std::string, Regex, Table, Layout>;

/// Bounds on a number, which DuckDB needs for its types and which rule out overflow.
struct Digits {
  int whole = 0;
  int scale = 0;
  int held = 0;  ///< The decimals that ostend may keep, zeros included.
  bool negative = true;

  /// The decimals after `scale` are cut off here and not in ostend, so only rounding may follow.
  bool cut = false;
};

struct Node;

class Expr {
 public:
  Expr() = default;
  explicit Expr(Node node);

  const Node* operator->() const { return node_.get(); }
  const Expr& operator[](std::size_t argument) const;
  bool operator==(const Expr& other) const;

  /// Null unless it is a constant of that type.
  template <class Type>
  const Type* as() const;

  struct Hash {
    std::size_t operator()(const Expr& expr) const;
  };

 private:
  std::shared_ptr<const Node> node_;
};

using Exprs = std::vector<Expr>;

struct Node {
  Op op = Op::constant;
  Sort sort = Sort::other;
  Exprs args;
  Constant constant;

  Chars alphabet;           ///< All that a text, or a list's items, may hold.
  Regex form = anything();  ///< What they match.
  Digits digits;

  std::size_t size = 1;  ///< Of the tree.
  std::size_t hash = 0;
};

template <class Type>
const Type* Expr::as() const {
  return node_->op == Op::constant ? std::get_if<Type>(&node_->constant) : nullptr;
}

/// Thrown where the core cannot say just what ostend does.
struct Unfaithful {
  std::string why;
};

/// Visits the expression and its parts, and those of a part only if the visit returns true.
void walk(const Expr& expr, const std::function<bool(const Expr&)>& visit);

// Constants and variables

Expr text(std::string_view value);
Expr count(int value);
Expr number(Decimal value);
Expr truth(bool value);
Expr none();
Expr cell(const std::string& column, const Chars& alphabet, const Regex& form);

/// Nested maps have variables of different numbers. One with no map inside can take this.
inline constexpr int unnested_item = 0;
Expr item_of(const Expr& list, int number);

// Conditions

Expr choose(const Expr& condition, const Expr& then, const Expr& otherwise);
Expr all(const Exprs& tests);
Expr any(const Exprs& tests);
Expr negation(const Expr& test);
Expr compare(Op op, const Expr& a, const Expr& b);
Expr search(const Expr& text, const Regex& regex);
Expr has_key(const Expr& text, const Table& table);

/// The parts of an `all`, or else the test alone.
Exprs conjuncts(const Expr& test);

bool is_always(const Expr& test);
bool is_never(const Expr& test);

// Text and lists

/// An operation that needs no constructor of its own.
Expr apply(Op op, Exprs args);

Expr concat(const Exprs& parts);
Expr change_case(Op op, const Expr& text);
Expr extract(const Expr& text, const Regex& regex);
Expr replace(const Expr& text, const Regex& regex, std::string_view with);

/// In the template, `\1` to `\9` stand for the groups.
Expr rearrange(const Expr& text, const Regex& regex, std::string_view with,
               Op op = Op::replace_first);

Expr translate(const Expr& text, std::string_view from, std::string_view to);

Expr look_up(const Expr& text, const Table& table);
Expr split(const Expr& text, const Regex& regex);
Expr find_all(const Expr& text, const Regex& regex);
Expr nth(const Expr& list, int position);
Expr join(const Expr& list, std::string_view separator);
Expr map(const Expr& list, const Expr& item, const Expr& keep, const Expr& value);
Expr length(const Expr& text);

// Numbers and moments

/// The text is digits with at most a sign, a point and an exponent, and within the bounds.
Expr read_number(const Expr& text, Digits digits);

Expr add(const Expr& a, const Expr& b);
Expr subtract(const Expr& a, const Expr& b);
Expr multiply(const Expr& a, const Expr& b);

/// As ostend divides. The divisor is not zero.
Expr divide(const Expr& a, const Expr& b);

Expr extreme(Op op, const Expr& a, const Expr& b);
Expr absolute(const Expr& value);
Expr rounded(const Expr& value, Rounding way, Decimal step, Decimal origin = {});

/// The same number, with what else is known of it.
Expr with_digits(const Expr& value, Digits digits);

Expr write_number(const Expr& value, int decimals, bool grouped = false);

/// A written number with commas: groups of three, or with `lakhs` of two before the last three.
Expr grouped_by_hand(Expr written, int whole_digits, bool lakhs);

Expr is_moment(const Expr& text, const Layout& layout);
Expr read_moment(const Expr& text, const Layout& layout);
Expr write_moment(const Expr& moment, const Layout& layout);
Expr seconds(const Expr& moment);
Expr moment_at(const Expr& seconds);

}  // namespace ostend::text::core
