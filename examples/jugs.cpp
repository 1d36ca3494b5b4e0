// A whole new domain: measure out some water with two unmarked jugs and a tap.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "ostend/domain.hpp"

struct Jugs {
  enum Action { fill_big, empty_small, pour };
  enum Condition { big_is_empty, small_is_full };

  struct State {
    int big = 0;
    int small = 0;
    bool operator==(const State&) const = default;
  };

  State capacity;
  int wanted;  // Litres to leave in the big jug.
  State start;

  bool act(State& jugs, int action) const {
    const int poured = std::min(jugs.big, capacity.small - jugs.small);
    switch (action) {
      case fill_big: jugs.big = capacity.big; return true;
      case empty_small: jugs.small = 0; return true;
      default: jugs = {jugs.big - poured, jugs.small + poured}; return poured > 0;
    }
  }

  bool test(const State& jugs, int condition) const {
    return condition == big_is_empty ? jugs.big == 0 : jugs.small == capacity.small;
  }

  double cost(const State& jugs) const { return std::abs(jugs.big - wanted); }
};

int main() try {
  // Each example wants twice the difference of the jugs.
  const auto task = ostend::make_task<Jugs>(
      {"jugs", {"FillBig", "EmptySmall", "Pour"}, {"IsBigEmpty", "IsSmallFull"}},
      {{{5, 3}, 4}, {{7, 5}, 4}, {{11, 8}, 6}});

  bool all_solved = true;
  for (const char* search : {"brute", "astar", "metropolis", "vlns", "mcts", "genetic"}) {
    const ostend::Learned learned = ostend::learn(task, ostend::Options().set("search", search));
    std::cout << search << ": " << learned.program.notation() << '\n';
    all_solved &= learned.outcome.status == ostend::Status::solved;
  }
  return all_solved ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
