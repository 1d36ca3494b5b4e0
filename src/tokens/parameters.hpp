#pragma once

#include "core/parameters.hpp"

namespace ostend::tokens {

inline constexpr std::array parameters{
    option::word("cost", "", "", "The cost of a token domain; unless set, the domain's best"),
    option::word("preset", "tuned", "tuned|thesis",
                 "The defaults of the searches on token domains: ours, or the thesis's"),
    option::integer("tokens.level", "", 1, 3,
                    "Invent: 1 bodies of one action; 2 also of two, and Ifs in loops; 3 deeper"),
    option::integer("tokens.sequence", "1", 1, 5, "Most actions in an invented sequence"),
    option::number("tokens.price", "", 0, 1e6,
                   "Cost an example that a token is worth; unless set, what suits the cost"),
    option::flag("tokens.simplify", "true", "Take needless tokens out of the answer"),
};

}  // namespace ostend::tokens
