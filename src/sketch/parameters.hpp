#pragma once

#include "core/parameters.hpp"

namespace ostend::sketch {

inline constexpr std::array<OptionInfo, 0> parameters{};

}  // namespace ostend::sketch
