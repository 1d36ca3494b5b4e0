#pragma once

#include "core/parameters.hpp"

namespace ostend::text {

inline constexpr std::array parameters{
    option::integer("text.effort", "600000", 1000, 1e10,
                    "Most values computed while inventing pieces for one set of examples"),
    option::integer("text.patience", "20000", 100, 1e10,
                    "Most candidates that a search tries for one concatenation"),
    option::number("text.margin", "5.5", 0, 30,
                   "A rule within this many bits of the best is a rival, and can cast doubt"),
    option::number("text.confidence", "0.9", 0.01, 0.9999, "The least confidence of a sure row"),
    option::number("text.check", "0.96", 0, 1,
                   "Below this chance that all sure rows are right, one is asked about"),
};

}  // namespace ostend::text
