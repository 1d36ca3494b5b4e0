#pragma once

#include "text/export/emitter.hpp"

namespace ostend::text::core {

/// What the dialects of SQL write alike.
class Sql : public Emitter {
 public:
  /// `syntax` has the dialect's own forms.
  Sql(const Expr& result, Engine engine, std::span<const Syntax> syntax);

  std::string expression();
  Code emit(const Expr& expr) final;

 protected:
  /// What the dialect cannot write by one form.
  virtual std::optional<Code> in_dialect(const Expr& expr) = 0;

  /// A name that hides no column.
  std::string fresh(std::string name) const;

 private:
  void find_bare_cells(const Expr& result);
  std::optional<Code> special(const Expr& expr);
  Code quoted(std::string_view text) const;
  Code constant(const Expr& expr) const;
  Code choice(Expr expr);
  Code connective(const Expr& expr);
  Code membership(const Expr& test, const char* word);
  std::string cases(Exprs tests, const std::string& then, const std::string& otherwise);
  std::string joined(Exprs tests);

  Expr result_;
  Engine engine_;
  std::span<const Syntax> syntax_;
  Exprs cells_;
  Exprs bare_;  ///< Those that need no `coalesce`.
};

}  // namespace ostend::text::core
