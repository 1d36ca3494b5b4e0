// Terms as they are written, and their plain interpreter.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grammar/language/operator.hpp"

namespace ostend::grammar {

/// Terms never change, and share their parts.
using Term = std::shared_ptr<const Node>;

struct Node {
  /// A hole is a nonterminal in a rule of a grammar.
  enum class Kind { literal, variable, hole, call };

  Kind kind;
  Sort sort;
  Word value = 0;    ///< A literal's value, or the number of a variable or a nonterminal.
  std::string name;  ///< Of a variable or a hole; of a literal, its spelling if that matters.
  std::wstring characters;  ///< Of a string literal.
  OperatorPtr callee;
  std::vector<Term> arguments;

  /// Upper bounds, for the term with its macros written out.
  double symbols = 1;
  std::size_t depth = 1;

  bool is(Role role) const { return callee && callee->traits.role == role; }
};

struct Variable {
  std::string name;
  Sort sort;
};

/// The head of a function.
struct Signature {
  std::string name;
  std::vector<Variable> parameters;
  Sort result;
};

Term literal(Sort sort, Word value, std::string spelling = "");
Term variable(const Variable& variable, std::size_t number);
Term hole(const Variable& nonterminal, std::size_t number);
Term call(OperatorPtr callee, std::vector<Term> arguments);

/// A call of an operator of SMT-LIB, with any number of arguments that it allows. Null if there is
/// none of that name for their sorts.
Term call(std::string_view name, std::vector<Term> arguments,
          std::span<const unsigned> indices = {});

/// An operator that means `body`, whose variables are its parameters.
std::shared_ptr<Operator> macro(std::string name, std::vector<Sort> parameters, Term body);

/// The term with `change` applied to each leaf.
Term map_leaves(const Term& term, const std::function<Term(const Term&)>& change);
Term substitute(const Term& term, std::span<const Term> variables);

/// The term with its macros written out.
Term expand(const Term& term);

/// Calls `visit` on each node, parents first. It does not enter macros.
void for_each_node(const Term& term, const std::function<void(const Term&)>& visit);

/// The costs of its operators, and one for each literal and variable.
unsigned size_of(const Term& term);

/// Gives the result of the function to find on its arguments.
using Unknown = std::function<std::optional<Word>(std::span<const Word>)>;

/// The plain interpreter. It takes only the branch that a condition chooses. Nothing if an operator
/// has no value.
std::optional<Word> evaluate(const Term& term, std::span<const Word> variables, Arena& arena,
                             const Unknown& unknown = {});

// In the notation of SMT-LIB.
std::string print(Sort sort);
std::string print(Sort sort, Word value);
std::string print(const Term& term);
std::string print_definition(const Signature& signature, const Term& body);

std::wstring decode(std::string_view utf8);
std::string encode(Text text);

}  // namespace ostend::grammar
