#include "text/values/expressions.hpp"

#include "text/values/numbers.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using Result = std::optional<Decimal>;

class Evaluator {
 public:
  explicit Evaluator(std::string_view text) : rest_(text) {}

  Result whole() {
    const Result value = terms(0);
    return is_blank(rest_) ? value : std::nullopt;
  }

 private:
  static constexpr int deepest = 32;

  bool accept(std::string_view sign) {
    rest_.remove_prefix(skip(rest_, 0, kind::space));
    const bool found = rest_.starts_with(sign);
    if (found) rest_.remove_prefix(sign.size());
    return found;
  }

  Result terms(int depth) {
    Result total = factors(depth);
    for (bool adds = false; total && ((adds = accept("+")) || take_minus(rest_));) {
      const Result next = factors(depth);
      total = next ? sum(*total, adds ? *next : -*next) : next;
    }
    return total;
  }

  Result factors(int depth) {
    Result total = factor(depth);
    while (total) {
      const bool multiplies = accept("*") || accept("×");
      if (!multiplies && !accept("/") && !accept("÷")) break;
      const Result next = factor(depth);
      total = !next ? next : multiplies ? product(*total, *next) : quotient(*total, *next);
      // Quotients are cut off, and so would fall just short of the whole numbers that they make.
      if (total && multiplies) total = total->with_decimals(15).reduced();
    }
    return total;
  }

  Result factor(int depth) {
    if (depth == deepest) return {};
    if (accept("(")) {
      const Result inner = terms(depth + 1);
      return accept(")") ? inner : std::nullopt;
    }
    if (take_minus(rest_)) {
      const Result inner = factor(depth + 1);
      return inner ? Result(-*inner) : inner;
    }
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of(".0123456789"));
    rest_.remove_prefix(digits.size());
    Notes notes = 0;
    const Result number = read_number(digits, '.', notes);
    return (notes & note::other_mark) == 0 ? number : std::nullopt;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<Decimal> evaluate_expression(std::string_view text) {
  return Evaluator(text).whole();
}

}  // namespace ostend::text
