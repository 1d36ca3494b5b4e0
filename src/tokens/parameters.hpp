#pragma once

#include "core/parameters.hpp"

namespace ostend::tokens {

inline constexpr std::array<OptionInfo, 0> parameters{};

}  // namespace ostend::tokens
