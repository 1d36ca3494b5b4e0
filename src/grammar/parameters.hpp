#pragma once

#include "core/parameters.hpp"

namespace ostend::grammar {

inline constexpr std::array parameters{
    option::flag("grammar.smallest", "false",
                 "Go on until the answer is proved to be a smallest one, or a limit comes"),
    option::number("grammar.patience", "1", 0, 1e9,
                   "Factor on the work that is spent on making an answer smaller"),
    option::flag("grammar.reference", "true",
                 "Start from the term that the constraints equate the function with, as far as "
                 "the grammar can follow it"),
    option::integer("grammar.size", "60", 1, 10'000,
                    "Most rules in a term, for the searches other than auto"),
};

}  // namespace ostend::grammar
