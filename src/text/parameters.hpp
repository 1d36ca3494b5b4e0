#pragma once

#include "core/parameters.hpp"

namespace ostend::text {

inline constexpr std::array<OptionInfo, 0> parameters{};

}  // namespace ostend::text
