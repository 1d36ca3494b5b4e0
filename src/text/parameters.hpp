#pragma once

#include "core/parameters.hpp"

namespace ostend::text {

inline constexpr std::array parameters{
    option::integer("text.effort", "1500000", 1000, 1e10,
                    "Most values computed while inventing pieces for one set of examples"),
    option::integer("text.patience", "20000", 100, 1e10,
                    "Most candidates that a search tries for one concatenation"),
    option::number("text.margin", "5.5", 0, 30,
                   "A rule within this many bits of the best is a rival, and can cast doubt"),
};

}  // namespace ostend::text
