#pragma once

#include "core/parameters.hpp"

namespace ostend::search {

inline constexpr std::array parameters{
    option::integer(
        "auto.patience", "60000", 0, option::largest_integer,
        "Evaluations spent on beating a fitting program of size 10; more for a larger one"),

    option::integer("brute.patience", "", 0, 1e12,
                    "Expansions without a gain before a new descent; 0 never starts one. Unless "
                    "set, 1 on strings and 0 elsewhere"),

    option::number("astar.weight", "", 0, 1,
                   "The w of w * size + (1 - w) * cost; unless set, what suits the cost's scale"),

    option::number(
        "metropolis.alpha", "2.4", 1e-6, 1e6,
        "A rise in cost is accepted with chance exp(-alpha * rise), in the coldest replica"),
    option::word("metropolis.ratio", "metropolis", "metropolis|hastings",
                 "The plain ratio on the thesis's moves, or the exact one on paired moves"),
    option::integer("metropolis.replicas", "4", 1, 64, "Chains at different temperatures"),
    option::number("metropolis.ladder", "2", 1, 100, "How much hotter each replica is"),
    option::number("metropolis.parsimony", "0.05", 0, 100, "Weight of size beside cost"),

    option::number("moves.action", "10", 0, 1e6, "Weight of the mutation that adds an action"),
    option::number("moves.remove", "20", 0, 1e6, "Weight of the mutation that removes a token"),
    option::number("moves.loop", "10", 0, 1e6, "Weight of the mutation that adds a loop"),
    option::number("moves.if", "10", 0, 1e6, "Weight of the mutation that adds an If"),
    option::number("moves.restart", "2", 0, 1e6, "Weight of the mutation that starts over"),
    option::number("moves.anywhere", "0.5", 0, 1,
                   "Chance that a token is added inside the program rather than at its end"),
    option::integer("moves.length", "100000", 1, 1e6, "Most tokens in a mutated program"),

    option::integer("vlns.depth", "2", 1, 1e4, "Parts destroyed and repaired at first"),
    option::integer("vlns.growth", "2", 0, 1e4, "How far the depth may grow before a restart"),
    option::integer("vlns.patience", "100", 0, 1e12,
                    "Repairs without a gain before the depth grows; 0 never grows or restarts"),
    option::integer("vlns.tries", "8", 1, 1e9, "Ways tried for each repair; 1 repairs at random"),
    option::number("vlns.temperature", "1", 0, 1e6, "Temperature at the start"),
    option::number("vlns.cooling", "0.9997", 0, 1, "Factor on the temperature at each repair"),
    option::number("vlns.parsimony", "0.06", 0, 100, "Weight of size beside cost"),

    option::number("mcts.exploration", "0.5", 0, 1e3, "The exploration constant of UCT"),
    option::number("mcts.widening", "2", 0, 1e6,
                   "A node tries this many batches for each square root of its visits"),
    option::integer("mcts.batch", "32", 1, 1e6, "Choices tried at the end of one descent"),
    option::number("mcts.learning", "0.1", 0, 1, "How fast the choices' weights follow rewards"),
    option::integer("mcts.horizon", "16", 1, 1e6,
                    "Depth past which the first choices of the best line are fixed"),
    option::number("mcts.parsimony", "0.15", 0, 100, "Weight of size beside cost"),

    option::integer("genetic.population", "50", 2, 1e5, "Programs in a generation"),
    option::integer("genetic.tournament", "3", 1, 1e3,
                    "Rivals from which a parent is the best; 1 does not select"),
    option::integer("genetic.elite", "1", 0, 1e5, "Best programs that pass on unchanged"),
    option::number("genetic.crossover", "0.3", 0, 1, "Chance that a child has two parents"),
    option::integer("genetic.mutations", "8", 0, 1e4, "Mutations tried on each child"),
    option::integer("genetic.patience", "30", 0, 1e12,
                    "Generations without a gain before a restart; 0 never restarts"),
    option::number("genetic.parsimony", "0.06", 0, 100, "Weight of size beside cost"),
};

}  // namespace ostend::search
