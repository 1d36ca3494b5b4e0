#pragma once

#include <optional>
#include <string_view>

#include "text/values/decimal.hpp"

namespace ostend::text {

/// The value of "2 * (3.5 + 1) / 4", with the usual precedence. Nothing if the text has anything
/// but numbers with decimal points, round brackets and the four signs, or divides by zero.
std::optional<Decimal> evaluate_expression(std::string_view text);

}  // namespace ostend::text
