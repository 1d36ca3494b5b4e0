#pragma once

#include "ostend/options.hpp"

namespace ostend::search {

/// The parameters of the thesis and of its code (tag Final_code), for those that are not set.
inline void suggest_thesis_parameters(Options& options) {
  options.suggest("brute.patience", 0).suggest("astar.weight", 0.5);

  options.suggest("metropolis.alpha", 1.2).suggest("metropolis.replicas", 1);
  options.suggest("metropolis.parsimony", 0).suggest("moves.anywhere", 0);

  options.suggest("vlns.depth", 4).suggest("vlns.patience", 0).suggest("vlns.tries", 1);
  options.suggest("vlns.temperature", 0.1).suggest("vlns.cooling", 0.9997);
  options.suggest("vlns.parsimony", 0);

  options.suggest("mcts.widening", 1e6).suggest("mcts.learning", 0).suggest("mcts.parsimony", 0);
  options.suggest("mcts.horizon", 1e6);

  options.suggest("genetic.population", 100).suggest("genetic.tournament", 1);
  options.suggest("genetic.elite", 0).suggest("genetic.crossover", 1);
  options.suggest("genetic.mutations", 0).suggest("genetic.patience", 50);
}

}  // namespace ostend::search
