// The library says what went wrong. What to type about it is said here.
#pragma once

#include <exception>
#include <string>

namespace ostend::cli {

/// The error's message, with the flag that would mend it, if there is one.
std::string for_command(const std::exception& error);

/// The same for the page, where only the flags of `open` are of use, and take a new start.
std::string for_page(const std::exception& error);

}  // namespace ostend::cli
