// From the core to a target's code. An emitter knows nothing of rules or their operators.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ostend/export.hpp"
#include "text/export/core.hpp"

namespace ostend::text::core {

/// A module. Its first lines say what it computes by which rule.
std::string emit_python(const Expr& result, std::string_view target, std::string_view notation);

// One expression each.
std::string emit_duckdb(const Expr& result);
std::string emit_postgres(const Expr& result);

enum class Binding : std::uint8_t {
  choice,
  any,
  all,
  negation,
  comparison,
  concat,
  sum,
  product,
  atom
};

struct Code {
  std::string text;
  Binding binding = Binding::atom;
};

/// How a target writes an operation. `$0` is its first argument as it is, `@0` the same in brackets
/// if it binds less tightly than the whole, and `&0` in brackets unless it is an atom.
struct Syntax {
  Op op;
  std::string_view form;
  Binding binding = Binding::atom;
};

class Emitter {
 public:
  virtual ~Emitter() = default;
  virtual Code emit(const Expr& expr) = 0;

 protected:
  /// The form with the codes of those expressions in it.
  Code fill(std::string_view form, const Exprs& args, Binding binding = Binding::atom);

  /// By the first of the tables that has the operation.
  Code fill(const Expr& expr, std::initializer_list<std::span<const Syntax>> tables);

  /// `equal`, `less` or `at_most`, with a constant on the right.
  Code comparing(const Expr& expr, std::string_view equals);

  Code chain(const Exprs& args, std::string_view between, Binding binding);
};

/// A search for plain text: `equal` is excluded, so it is at one end or anywhere.
struct PlainSearch {
  Expr word;
  bool begins;
  bool ends;
};
std::optional<PlainSearch> plain_search(const Expr& regex);

/// The two texts of a `replace` that needs no regular expression.
std::optional<std::pair<Expr, Expr>> plain_replacement(const Expr& replacement);

/// The layout with `code(field)` for each field and `literal(text)` for what is between them.
std::string spell(const Layout& layout, const auto& code, const auto& literal) {
  std::string out;
  for (const Layout::Item& item : layout.items) {
    out += literal(item.literal);
    if (item.field != nullptr) out += code(*item.field);
  }
  return out;
}

/// In the codes of C's `strptime`.
std::string strptime_format(const Layout& layout);

/// What stands after the field's letters in a list such as " yyyy=%Y MM=%m ". Empty if nothing
/// does.
std::string_view code_in(std::string_view codes, const Field& field);

bool has_part(const Expr& expr, const auto& test) {
  bool found = false;
  walk(expr, [&](const Expr& part) { return !(found |= test(part)); });
  return found;
}

/// The cells that the expression reads, in order.
Exprs cells_in(const Expr& expr);

inline const std::string& name_of(const Expr& cell) {
  return std::get<std::string>(cell->constant);
}
inline int number_of(const Expr& count) {
  return static_cast<int>(std::get<Decimal>(count->constant).units);
}

}  // namespace ostend::text::core
