// A family of operators is one file in this folder, and one line in the list below. The file holds
// what each operator means and costs, what may be assumed of it, how it is exported, and when to
// propose it.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "text/export/lowering.hpp"
#include "text/language/interpreter.hpp"
#include "text/language/operators.hpp"
#include "text/learning/enumerator.hpp"

// Where two pieces cost the same, that of the earlier family is preferred.
// clang-format off
#define OSTEND_FAMILIES(each) \
  each(picks) \
  each(spellings) \
  each(edits) \
  each(escapes) \
  each(tests) \
  each(comparisons) \
  each(bands) \
  each(lists) \
  each(numbers) \
  each(formulas) \
  each(dates) \
  each(statistics) \
  each(notations) \
  each(numerals) \
  each(number_words) \
  each(units) \
  each(zones) \
  each(calendars) \
  each(knowledge) \
  each(characters) \
  each(lookups)
// clang-format on

namespace ostend::text::families {

struct Family {
  std::span<const Operator> operators;
  std::unique_ptr<Proposer> (*make_proposer)(Enumerator& enumerator);
};

template <class Proposals>
std::unique_ptr<Proposer> make(Enumerator& enumerator) {
  return std::make_unique<Proposals>(enumerator);
}

#define OSTEND_DECLARE(name) extern const Family name;
OSTEND_FAMILIES(OSTEND_DECLARE)
#undef OSTEND_DECLARE

std::span<const Family* const> all();

// Short names, to keep each operator on one line.
inline constexpr Type T = Type::text;
inline constexpr Type N = Type::number;
inline constexpr Type M = Type::moment;
using R = Role;
using core::Expr;
using core::Op;
using core::operator|;
using core::operator&;
using core::operator-;
namespace P = property;

/// Stores the result if there is one.
inline bool set(Decimal& target, const std::optional<Decimal>& result) {
  if (result) target = *result;
  return result.has_value();
}

/// An operator that appends other text for its text.
template <void (*Write)(const Step&, std::string_view, std::string&)>
bool rewrite(const Step& step, Value& value, Interpreter& interpreter) {
  std::string& out = interpreter.buffer();
  Write(step, value.text, out);
  return interpreter.made(out, value);
}

/// The same for a function that takes no arguments from the step.
template <void (*Append)(std::string_view, std::string&)>
bool rewrite_plainly(const Step&, Value& value, Interpreter& interpreter) {
  std::string& out = interpreter.buffer();
  Append(value.text, out);
  return interpreter.made(out, value);
}

}  // namespace ostend::text::families
