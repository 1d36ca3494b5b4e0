#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/messages.hpp"
#include "ostend/derived.hpp"
#include "text/language/limits.hpp"
#include "text/language/notation.hpp"
#include "text/language/operators.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string;

string column_name(std::string_view name) {
  const bool bare = !name.empty() && kind_at(name, 0) != kind::digit &&
                    name_end(name, 0) == name.size() && std::ranges::count(keywords, name) == 0;
  return bare ? string(name) : quoted(name, '`');
}

string concatenation(const Concatenation& pieces, ColumnNames columns) {
  if (pieces.empty()) return quoted("");
  return absl::StrJoin(pieces, " + ",
                       [&](string* out, const Piece& piece) { *out += print(piece, columns); });
}

/// A piece, or the start of one, in the notation.
struct Spelled {
  static constexpr int whole = 5;

  string text;
  int binding = whole;  ///< The precedence of its outermost sign.
  size_t bare = npos;  ///< Its length without a plain `.number()` at its end, which a sign implies.
  int brackets = 0;

  /// As one side of a sign that needs it to bind at least so tightly.
  string side(int least) const { return binding < least ? "(" + text + ")" : text.substr(0, bare); }
};

Spelled spell(const Piece& piece, ColumnNames columns);

void add_infix(Spelled& left, const Step& step, ColumnNames columns) {
  auto [sign, reversed] = step.op->infix;
  Spelled right;
  if (const auto* operand = step.find<Operand>()) {
    right = spell(*operand->piece, columns);
  } else {
    const Decimal amount = step.get<Amount>().value;
    const bool subtracts = sign == "+" && amount.units < 0;
    if (subtracts) sign = "-";
    right.text = plain(subtracts ? -amount : amount);
  }
  const int binding = precedence(sign);
  const int brackets = left.brackets + (left.binding <= binding - (reversed ? 0 : 1) ? 1 : 0);
  if (reversed) std::swap(left, right);
  left = {fmt::format("{} {} {}", left.side(binding), sign, right.side(binding + 1)), binding, npos,
          brackets};
}

Spelled spell(const Piece& piece, ColumnNames columns) {
  if (piece.is_constant()) return {quoted(piece.constant)};
  Spelled spelled{absl::StrJoin(piece.columns, ", ", [&](string* out, size_t column) {
    *out += column_notation(columns[column]);
  })};
  bool in_list = piece.columns.size() > 1;
  if (in_list) spelled.text = "[" + spelled.text + "]";
  static const StepPtr plain_number = on_text("number");
  for (const StepPtr& step : piece.steps) {
    const Operator& op = *step->op;
    // In a list, a step applies to each item, and a sign would seem to apply to them all.
    if (!op.infix.sign.empty() && !in_list && spelled.brackets < limits::nesting) {
      add_infix(spelled, *step, columns);
      continue;
    }
    std::vector<string> arguments;
    for (const Argument& argument : step->arguments) {
      arguments.push_back(print(argument, op.from, columns));
    }
    std::erase(arguments, "");
    if (std::exchange(spelled.binding, Spelled::whole) != Spelled::whole) {
      spelled.text = "(" + spelled.text + ")";
      ++spelled.brackets;
    }
    spelled.bare = step == plain_number ? spelled.text.size() : npos;
    spelled.text += fmt::format(".{}({})", op.name, absl::StrJoin(arguments, ", "));
    in_list = op.role == Role::spread || (in_list && op.role != Role::gather);
  }
  return spelled;
}

}  // namespace

string quoted(std::string_view text, char quote) {
  string escaped;
  for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
    size = code_point_at(text, at).size;
    if (text[at] == quote || text[at] == '\\') escaped += '\\';
    const std::string_view bytes = text.substr(at, size);
    const string shown = printable(bytes);
    // An escape with \u has four digits, and one with \x shows a single byte.
    if (shown == bytes || size == 1 || (shown[1] == 'u' && size < 4)) {
      escaped += shown;
    } else {
      for (const unsigned char byte : bytes) escaped += fmt::format("\\x{:02x}", byte);
    }
  }
  return quote + escaped + quote;
}

string column_notation(std::string_view name) {
  const std::optional<DerivedColumn> derived = DerivedColumn::named(name);
  if (!derived) return column_name(name);
  const auto kind = static_cast<size_t>(derived->kind);
  const bool comma = kind == derived_words.size();
  return fmt::format("{}({}{})", derived_words[comma ? kind - 1 : kind],
                     column_name(derived->column), comma ? ", decimal comma" : "");
}

std::size_t name_end(std::string_view text, std::size_t at) {
  while ((at = skip(text, at, kind::alphanumeric)) < text.size() && text[at] == '_') ++at;
  return at;
}

string print(const Piece& piece, ColumnNames columns) { return spell(piece, columns).text; }

string print(const DecisionList& program, ColumnNames columns) {
  string text;
  for (const auto& [condition, pieces] : program) {
    for (size_t at = 0; condition && at < condition->clauses.size(); ++at) {
      const auto& [test, negated] = condition->clauses[at];
      text += fmt::format("{} {}{} ",
                          at == 0          ? "if"
                          : condition->any ? "or"
                                           : "and",
                          negated ? "not " : "", print(test, columns));
    }
    if (condition) text += "then ";
    text += concatenation(pieces, columns);
    if (&pieces != &program.back().pieces) text += condition ? " else " : " or ";
  }
  return text;
}

}  // namespace ostend::text
