// Learns a text rule from two examples, and applies it.
#include <array>
#include <cstdlib>
#include <iostream>

#include "ostend/text.hpp"

int main() try {
  const ostend::LearnedRule learned = ostend::learn_rule(
      {.columns = {"name"},
       .examples = {{{"Ada Lovelace"}, "Lovelace, A."}, {{"Alan Turing"}, "Turing, A."}}});
  if (learned.outcome.status != ostend::Status::solved) return EXIT_FAILURE;

  ostend::RuleRunner runner(*learned.rule);
  const ostend::Guess guess = runner.apply(std::array<std::string_view, 1>{"Grace Hopper"});
  std::cout << learned.rule->notation() << '\n' << guess.value.value_or("") << '\n';
  return guess.value == "Hopper, G." ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
