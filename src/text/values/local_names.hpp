#pragma once

#include <string>
#include <string_view>

#include "text/values/registers.hpp"

namespace ostend::text {

/// What the language calls the thing with that usual code, or nothing. This loads no register, so
/// it can be asked of every language.
std::string local_name(Topic topic, const std::string& code, std::string_view language);

}  // namespace ostend::text
