#pragma once

#include "ostend/text.hpp"

namespace ostend::text {

/// Says what is wrong with an example that the best rule could not account for.
Obstacle find_obstacle(const TextTask& task, const Disagreement& failure);

/// Says why a rule that meets those examples is still not believed.
Obstacle obstacle_to_belief(const TextTask& task, std::span<const std::size_t> examples);

}  // namespace ostend::text
