#pragma once

#include "core/parameters.hpp"

namespace ostend::tokens {

inline constexpr std::array parameters{
    option::word("cost", "", "",
                 "Robot: staged or manhattan. Pixel: guided or hamming. String: alignment or "
                 "levenshtein. Any domain: exact. The first is the default"),
    option::word("preset", "tuned", "tuned|thesis",
                 "The defaults of the searches on tokens and grammars: ours, or the thesis's"),
    option::integer(
        "tokens.level", "", 1, 3,
        "What to invent: 1, bodies of one action; 2, of two, and Ifs in loops; 3, deeper"),
    option::integer("tokens.sequence", "1", 1, 5, "Most actions in an invented sequence"),
    option::number(
        "tokens.price", "", 0, 1e6,
        "The cost, for each example, that a token is worth; unless set, what suits the cost"),
    option::flag("tokens.outliers", "true",
                 "Let auto set an example aside if the others have a far smaller program"),
    option::flag("tokens.simplify", "true", "Take needless tokens out of the answer"),
};

}  // namespace ostend::tokens
