#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "text/export/core.hpp"

namespace re2 {
class RE2;
}

namespace ostend::text::core {

using Texts = std::vector<std::string>;

/// Nothing for `none`, and where a target might raise an error. A moment is its seconds.
using Datum = std::variant<std::monostate, bool, Decimal, std::string, Texts>;

/// The values of an expression's variables.
struct Scope {
  std::span<const std::string> columns;
  std::span<const std::string> cells;
  Texts items;  ///< By their numbers.
};

/// Runs the core as every target has to. It shares little with the interpreter of rules, so that
/// comparing the two means something. One for each thread.
class Evaluator {
 public:
  Evaluator();
  ~Evaluator();

  Datum evaluate(const Expr& expr, const Scope& scope);

  bool holds(const Expr& test, const Scope& scope) { return evaluate(test, scope) == Datum(true); }

  template <class Type>
  std::optional<Type> get(const Expr& expr, const Scope& scope) {
    Datum value = evaluate(expr, scope);
    Type* wanted = std::get_if<Type>(&value);
    return wanted != nullptr ? std::optional(std::move(*wanted)) : std::nullopt;
  }

 private:
  struct Compiled;

  Datum map(const Expr& expr, const Scope& scope);
  Datum match(const Expr& expr, std::string text);
  const re2::RE2& compiled(const Expr& regex);

  std::unordered_map<const Node*, std::unique_ptr<Compiled>> regexes_;
};

std::string fingerprint(std::string_view text);

}  // namespace ostend::text::core
