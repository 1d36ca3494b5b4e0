#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "core/json.hpp"
#include "ostend/sketch.hpp"

namespace ostend::cli {

/// An object from flat name to value.
Json to_json(const std::vector<SketchCell>& cells);

/// `ostend run` for a saved sketch. An empty `output` is standard output.
Exit run_sketch(const SketchProgram& program, const std::string& inputs, const std::string& output,
                bool json);

}  // namespace ostend::cli
