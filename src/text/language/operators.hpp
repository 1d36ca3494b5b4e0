// What an operator of the rule language is. The operators themselves are in ../families.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "text/language/program.hpp"

namespace ostend::text {

class Interpreter;
class Lowering;
struct Lowered;

/// What passes from step to step.
struct Value {
  std::string_view text;
  Decimal number;               ///< For a moment, its seconds.
  Known known = 0;              ///< For a moment.
  const Step* range = nullptr;  ///< Set if the value is to be written as the start of a range.
};

enum class Role : std::uint8_t {
  pick,     ///< Gives a part of its text.
  rewrite,  ///< Gives other text.
  test,     ///< Gives its value unchanged, or no result.
  compute,  ///< Reads, changes or writes a number or a moment.
  spread,   ///< Starts a list. Later steps apply to each item, and drop those without a result.
  gather,   ///< Ends a list.
  rescue,   ///< Stands in for a missing result.
};

/// What the parser, the learner and the model of doubt may take for granted of an operator.
using Properties = std::uint16_t;

namespace property {
inline constexpr Properties commutes_with_picks = 1 << 0;  ///< So it need only come after them.
inline constexpr Properties needs_match = 1 << 1;    ///< Has no result where its pattern is absent.
inline constexpr Properties edits_matches = 1 << 2;  ///< Changes nothing where it is absent.
inline constexpr Properties in_place = 1 << 3;       ///< Ends only a list made from one text.
inline constexpr Properties fitted = 1 << 4;  ///< Its amount is only as exact as the examples show.
inline constexpr Properties converts = 1 << 5;     ///< Is right for one unit of its value alone.
inline constexpr Properties reads_unit = 1 << 6;   ///< Understands the unit after its number.
inline constexpr Properties tests_whole = 1 << 7;  ///< Passes only text that is just what it names.

/// On ASCII it only moves, drops, adds and recases characters, or reads or writes plain digits. It
/// tells letters and digits apart by their kind alone, unless its pattern or language does more.
inline constexpr Properties by_shape = 1 << 8;
}  // namespace property

/// Gives a step the arguments of its operator, each with its default.
using Signature = void (*)(Step& step);

template <class... Kinds>
void takes(Step& step) {
  step.arguments = {Kinds()...};
}

/// How an operator on numbers prints between its two sides, as in `price * 2` or `age >= 65`.
struct Infix {
  std::string_view sign;  ///< Empty for an operator that prints as a step.
  bool reversed = false;  ///< Its argument stands on the left.
};

/// How tightly a sign binds, from 1 for a comparison; 0 for what is no sign.
int precedence(std::string_view sign);

struct Operator {
  std::string_view name;
  Role role;
  float bits;  ///< A guess at its cost, for fitting to start from.
  Signature signature;

  /// False if there is no result.
  bool (*apply)(const Step& step, Value& value, Interpreter& interpreter);

  /// Says the same in the core that rules are exported by. Null if it cannot be said there.
  void (*lower)(const Step& step, Lowered& value, Lowering& lowering) = nullptr;

  Properties properties = 0;
  Type from = Type::text;
  Type to = Type::text;

  /// What the step costs beyond its operator and its arguments each alone.
  void (*surcharge)(const Step& step, Bill& bill) = nullptr;

  /// For a pick by a pattern: what it takes from a text of `size` bytes, given all the matches.
  /// The learner scans a text once for all such steps.
  Span (*pick)(const Step& step, std::span<const Span> matches, std::size_t size) = nullptr;

  Infix infix = {};

  bool is(Properties property) const { return (properties & property) != 0; }
};

/// "text", "number" or "moment".
std::string_view name(Type type);

/// Those of all families.
std::span<const Operator> operators();

/// The operator of that name for that type, or null.
const Operator* find_operator(std::string_view name, Type from);

/// A step with those arguments, in any order, and with defaults for the rest.
template <Type From, class... Kinds>
StepPtr step_on(std::string_view name, Kinds... arguments) {
  Step step{find_operator(name, From)};
  step.op->signature(step);
  (step.set(std::move(arguments)), ...);
  return StepPtr(std::move(step));
}

StepPtr on_text(std::string_view name, auto... arguments) {
  return step_on<Type::text>(name, std::move(arguments)...);
}
StepPtr on_number(std::string_view name, auto... arguments) {
  return step_on<Type::number>(name, std::move(arguments)...);
}
StepPtr on_moment(std::string_view name, auto... arguments) {
  return step_on<Type::moment>(name, std::move(arguments)...);
}

/// Whether any step has an operator in that role.
bool has_role(const Steps& steps, Role role);

}  // namespace ostend::text
