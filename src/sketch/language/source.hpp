#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ostend/sketch.hpp"

namespace ostend::sketch {

/// A place in a file, in bytes from its start.
using Offset = std::uint32_t;

/// "file:line:column: cause", then the line itself with a caret under the place.
std::string point_at(const SketchFile& file, Offset at, std::string_view cause);

/// Throws that as an Error.
[[noreturn]] void fail_at(const SketchFile& file, Offset at, std::string_view cause);

}  // namespace ostend::sketch
