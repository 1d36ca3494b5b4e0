// Problems in the SyGuS format, and the expressions that answer them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ostend/options.hpp"
#include "ostend/outcome.hpp"

namespace ostend {

namespace grammar {
struct Definition;
}

struct BitVector {
  std::uint64_t bits = 0;
  unsigned width = 64;

  bool operator==(const BitVector&) const = default;
};

/// A function of Booleans, integers, bit-vectors and strings, with the meaning that SMT-LIB gives
/// it.
class Expression {
 public:
  using Value = std::variant<bool, std::int64_t, BitVector, std::string>;

  explicit Expression(std::shared_ptr<const grammar::Definition> definition)
      : definition_(std::move(definition)) {}

  /// Reads `define-fun`s. The last is the function, and may call the others.
  static Expression parse(std::string_view text, const std::string& file = "");
  static Expression load(std::string_view saved, const std::string& file = "");

  /// As SyGuS 2.1 has an answer: `((define-fun ...))`. It may call the macros of its problem.
  std::string notation() const;

  /// A JSON text with a format version, which every later release opens. It holds those macros too.
  std::string save() const;

  /// Its operators, literals and variables.
  std::size_t size() const;
  std::vector<std::string> parameters() const;

  /// Throws an Error for arguments of the wrong sorts, and where there is no result: an integer
  /// passes 64 bits or is divided by zero, or a string passes its limit.
  Value apply(std::span<const Value> arguments) const;

  template <class... Arguments>
  Value operator()(const Arguments&... arguments) const {
    return apply(std::vector<Value>{Value(arguments)...});
  }

  /// The argument that a cell of a table stands for. A bit-vector may be `#xff`, `0xff` or `255`.
  Value read_argument(std::size_t parameter, std::string_view cell) const;

  /// A string as it is, an integer in decimal, and the others as SMT-LIB has them.
  static std::string write(const Value& value);

 private:
  std::shared_ptr<const grammar::Definition> definition_;
};

struct LearnedExpression {
  Outcome outcome;

  /// The best so far, unless the status is `solved` or `tested`. Nothing if there is none.
  std::optional<Expression> expression;

  /// On the examples, and the tests of constraints with variables.
  Score train;
  std::optional<Score> test;

  /// Whether it is proved that the grammar has no smaller answer.
  bool smallest = false;
  std::vector<std::string> notes;
};

/// The text of a SyGuS file, and the name that messages call it by.
struct SygusText {
  std::string text;
  std::string name;
};

/// Finds a term of the file's grammar that meets its constraints, and scores it on those of
/// `tests`. Throws an Error with the line for what is wrong or not supported.
LearnedExpression learn_expression(const SygusText& problem, const Options& options = {},
                                   const std::optional<SygusText>& tests = {});

}  // namespace ostend
