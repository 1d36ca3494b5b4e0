#pragma once

#include <span>
#include <vector>

#include "core/budget.hpp"
#include "ostend/detail/machine.hpp"
#include "search/tree.hpp"

namespace ostend::tokens {

/// The invented tokens: small programs that the searches take as single steps.
class Library {
 public:
  /// Tokens whose outermost test is the same. At a state where it comes out one way on every
  /// example, they are all needless together.
  struct Group {
    Token head;
    int level;
    std::vector<search::Choice> choices;
  };

  /// Levels must be added in rising order, so that each level's choices start with those below.
  void add(Code code, search::Size size, int level);

  Code code(search::Choice choice) const {
    return Code(tokens_).subspan(starts_[choice], starts_[choice + 1] - starts_[choice]);
  }

  /// The choices of a level and of those below it.
  std::span<const search::ChoiceInfo> alphabet(int level) const;
  std::span<const Group> groups() const { return groups_; }

  /// Takes the library's choices, and those that `spell` makes.
  std::vector<Token> assemble(const search::Candidate& candidate) const;

 private:
  std::vector<Token> tokens_;
  std::vector<std::size_t> starts_{0};
  std::vector<search::ChoiceInfo> alphabet_;
  std::vector<int> levels_;
  std::vector<Group> groups_;
};

/// A choice that holds the token itself, for code that no library has. Its bodies must have fewer
/// than 2,048 tokens.
search::Choice spell(Token token);

/// How long the code is to describe: 1 for an action, 0.5 for a loop and 2 for an If, and the
/// rarity of their conditions. Loops are cheap since they are what carries over to new inputs,
/// but not when they are long or nested.
search::Size size_of(Code code, const Vocabulary& words);

/// Invents tokens up to a level, leaving out those that always fail, never change
/// anything or do just what a smaller one does. Stops early at the budget's outer limit.
///
///     1  sequences of actions; loops and Ifs with at most one action in a body
///     2  loops of two actions, and loops around an If
///     3  loops of three actions, loops with an action beside an If or a loop, Ifs around a loop
Library invent(const Task& task, std::span<const std::size_t> examples, int level,
               const Budget& budget);

inline constexpr int top_level = 3;

}  // namespace ostend::tokens
