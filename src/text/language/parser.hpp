#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/messages.hpp"
#include "text/language/program.hpp"

namespace ostend::text {

/// Reads the notation by recursive descent. What is public serves the kinds of argument.
class Parser {
 public:
  Parser(std::string_view text, std::vector<std::string>& columns, const std::string& file)
      : text_(text), columns_(columns), file_(file) {}

  DecisionList rule();

  /// The next name or other character.
  std::string_view peek();
  bool accept(std::string_view token);
  void expect(std::string_view token);

  std::string quoted(std::string_view quote = "\"");
  int count(bool ordinal);
  Decimal number();
  std::shared_ptr<const Piece> operand(Type type);
  std::shared_ptr<const DecisionList> body();

  /// Counts one more part towards the limit on the size of a rule.
  void count_step();

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void expected(std::string_view what);

  /// "; did you mean ...?" for the row whose name is nearest to the next one.
  std::string suggestion(const auto& rows) {
    std::vector<std::string_view> names;
    for (const auto& row : rows) names.push_back(row.name);
    return did_you_mean(peek().substr(0, 40), names);
  }

 private:
  DecisionList program();
  Condition condition();

  /// A piece with the type that it gives, or in a formula, a number.
  struct Term {
    Piece piece;
    Type type = Type::text;
    std::optional<Decimal> constant;
  };

  Term formula(int least_precedence = 1);
  Term term();
  Term join(Term left, std::string_view sign, Term right);
  std::string_view next_sign();
  Piece typed(Term term, std::optional<Type> wanted);
  std::size_t column();
  std::string column_name();
  const Operator& next_operator(Type type);
  Step step(const Operator& op);
  void append_escape(std::string& out);

  std::string_view text_;
  std::vector<std::string>& columns_;
  const std::string& file_;
  std::size_t at_ = 0;
  std::size_t steps_ = 0;
  int depth_ = 0;
  int brackets_ = 0;
};

}  // namespace ostend::text
