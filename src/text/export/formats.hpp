// Writing numbers and moments in the core.
#pragma once

#include "text/export/core.hpp"
#include "text/values/numbers.hpp"

namespace ostend::text {

core::Expr formatted(const core::Expr& number, const NumberFormat& format);
core::Expr formatted(const core::Expr& moment, const Layout& layout, const Language& language);

/// What that field of a layout shows, as a number.
core::Expr field_of(const core::Expr& moment, std::string_view letters);

}  // namespace ostend::text
