// Named time zones, from ICU. Moments are what a zone's clocks show, in seconds since 1970.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/values/dates.hpp"

namespace ostend::text {

inline constexpr std::string_view utc = "UTC";

/// Whether it is the name of a zone in the tz database: "Europe/Paris".
bool is_zone(std::string_view name);

/// UTC, and one zone for each time that has an abbreviation in English.
std::span<const std::string> well_known_zones();

/// One zone for each named time in the world.
std::span<const std::string> representative_zones();

/// When the zone's clocks were or will be changed, in UTC, until 2100.
std::vector<std::int64_t> clock_changes(std::string_view zone);

/// Nothing for a reading that the clocks of `from` skip, or show twice.
std::optional<Decimal> in_zone(Decimal clock, std::string_view from, std::string_view to);

/// "EST" or "EDT", as the time of year has it. Empty if there is none.
std::string_view zone_abbreviation(Decimal clock, std::string_view zone);

/// The moment in UTC, if an offset, an abbreviation or the name of a zone follows its time. An
/// abbreviation that English has for several zones, such as "IST", gives nothing.
std::optional<Moment> read_zoned_moment(std::string_view text, const DateReading& reading,
                                        Notes& notes);

}  // namespace ostend::text
