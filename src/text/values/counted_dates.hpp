#pragma once

#include <optional>
#include <string_view>

#include "text/values/dates.hpp"

namespace ostend::text {

/// A text that is nothing but a date given by counting: a day of the year ("2024-077"), a day of an
/// ISO week ("2024-W11-7", "Sun, week 11 of 2024"), or a weekday of a month ("3rd Sunday of March
/// 2024"). A week without a day stands for its Monday.
std::optional<Moment> read_counted_date(std::string_view text);

}  // namespace ostend::text
