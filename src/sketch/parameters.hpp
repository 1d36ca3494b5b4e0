#pragma once

#include "core/parameters.hpp"

namespace ostend::sketch {

inline constexpr std::array parameters{
    option::flag("sat.lazy", "true", "Add an example only when a candidate fails it"),
    option::flag("sat.symmetry", "true", "Rule out programs for which an earlier one is as good"),

    option::number("chains.cold", "0.12", 1e-3, 1e6, "Temperature of the coldest chains"),
    option::number("chains.hot", "0.7", 1e-3, 1e6, "Temperature of the hottest chains"),
    option::number("chains.more", "0.5", 0, 0.99, "Chance that a move changes one more Param"),

    option::word("gradient.preset", "anneal", "anneal|plain|terpret",
                 "The defaults of the other gradient parameters"),
    option::integer("gradient.restarts", "", 1, 1e9,
                    "Restarts to run to their ends; unless set, as many as it takes to solve"),
    option::integer("gradient.steps", "", 1, 1e12, "Optimiser steps of a restart"),
    option::integer("gradient.examples", "256", 1, 1e9,
                    "Most examples in the loss; an answer still has to fit all"),
    option::word("gradient.optimiser", "", "adam|rmsprop|sgd", "How a gradient becomes a step"),
    option::number("gradient.rate", "", 0, 1e6, "The learning rate"),
    option::word("gradient.start", "", "dirichlet|uniform|mixed",
                 "The first marginals; mixed is uniform for the first restart only"),
    option::number("gradient.concentration", "1", 0.01, 1e6, "Of the Dirichlet start"),
    option::number("gradient.clip", "", 0, 1e9, "Largest norm of a gradient; 0 does not clip"),
    option::number("gradient.noise", "", 0, 1e6,
                   "The gradient's noise has this variance, over (1 + step)^0.55"),
    option::number("gradient.entropy", "", 0, 1e6,
                   "Weight of the entropy bonus at the start of the last heat"),
    option::integer("gradient.heats", "", 1, 16,
                    "Parts of a restart, each with ten times the bonus of the one before"),
    option::number("gradient.fade", "", 0, 1e3, "The bonus is scaled by exp(-fade * step)"),
};

}  // namespace ostend::sketch
