#pragma once

#include "ostend/text.hpp"

namespace ostend::text {

/// Says what is wrong with an example that the best rule could not account for.
Obstacle find_obstacle(const TextTask& task, const Disagreement& failure);

}  // namespace ostend::text
