// What the build puts into the library. embed.cmake writes the definitions.
#pragma once

#include <string_view>

namespace ostend::comparing::embedded {

/// A digest of the library's sources, the compiler and the type of build.
extern const std::string_view build;

/// The report, with its styles and scripts in place and `@DATA@` where its data goes.
extern const std::string_view page;

extern const std::string_view parity_model;

}  // namespace ostend::comparing::embedded
