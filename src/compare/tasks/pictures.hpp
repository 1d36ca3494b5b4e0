// Pictures of the first example of a robot or pixel task.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compare/row.hpp"
#include "ostend/task.hpp"

namespace ostend::comparing {

/// The side of a robot's grid or the cells of a picture; nothing for other domains.
std::optional<std::size_t> grid_size(const Task& task);

/// The start and the goal, given the task's own text. Empty unless it is on a small grid.
Pictures pictures_of(const Task& task, std::string_view facts);

/// Where the program leaves the grid. Empty if it fails.
std::string picture_after(const Program& program, const Task& task);

}  // namespace ostend::comparing
