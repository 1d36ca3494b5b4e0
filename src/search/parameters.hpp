// What several searches share. Each lists its own parameters in its file.
#pragma once

#include "core/parameters.hpp"

namespace ostend::search {

inline constexpr std::array parameters{
    option::integer(
        "auto.patience", "60000", 0, option::largest_integer,
        "Evaluations spent on beating a fitting program of size 10; more for a larger one"),

    option::number("moves.action", "10", 0, 1e6, "Weight of the mutation that adds an action"),
    option::number("moves.remove", "20", 0, 1e6, "Weight of the mutation that removes a token"),
    option::number("moves.loop", "10", 0, 1e6, "Weight of the mutation that adds a loop"),
    option::number("moves.if", "10", 0, 1e6, "Weight of the mutation that adds an If"),
    option::number("moves.restart", "2", 0, 1e6, "Weight of the mutation that starts over"),
    option::number("moves.anywhere", "0.5", 0, 1,
                   "Chance that a token is added inside the program rather than at its end"),
    option::integer("moves.length", "100000", 1, 1e6, "Most tokens in a mutated program"),
};

}  // namespace ostend::search
