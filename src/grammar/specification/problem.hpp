// A problem as the searches get it, from a file or from a user's own types.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grammar/language/syntax.hpp"

namespace ostend::grammar {

/// What the function has to do on given inputs.
struct Case {
  /// The arguments of each call. There is more than one where results are related to each other.
  std::vector<std::vector<Word>> calls;

  /// The only result that will do for the only call; or else a test of the results of all calls.
  std::optional<Word> output;
  std::function<bool(std::span<const Word>)> accepts;

  std::size_t line = 0;
};

/// What came of trying to prove an answer for all inputs.
struct Verdict {
  bool proved = false;
  std::optional<Case> counterexample;
  std::string obstacle;  ///< Why there is neither.
};

struct Problem {
  Signature function;
  Syntax syntax;
  std::vector<Case> cases;

  /// Unset if the cases are all that is asked. It may take the given number of seconds.
  std::function<Verdict(const Term& answer, double seconds)> prove;

  /// The term that the constraints equate the function with, if there is one.
  Term reference;

  /// Worth trying where the grammar allows any constant.
  std::vector<Term> literals;

  /// Becomes true if a case refuses a result only because an integer overflows in judging it.
  std::shared_ptr<std::atomic<bool>> undecided = std::make_shared<std::atomic<bool>>();

  /// What the strings and objects of the cases are held in.
  std::shared_ptr<void> storage;
  bool thread_safe = true;

  /// Of the objects that the functions of a user have made so far.
  std::function<std::size_t()> object_bytes = [] { return std::size_t{0}; };
};

/// Runs the answer in the plain interpreter.
inline bool meets(const Term& answer, const Case& wanted, Arena& arena) {
  arena.clear();
  std::vector<Word> results;
  for (const std::vector<Word>& arguments : wanted.calls) {
    const std::optional<Word> result = evaluate(answer, arguments, arena);
    if (!result) return false;
    if (wanted.output) return same(answer->sort, *result, *wanted.output);
    results.push_back(*result);
  }
  return wanted.accepts(results);
}

}  // namespace ostend::grammar
