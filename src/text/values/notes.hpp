#pragma once

#include <cstdint>

namespace ostend::text {

/// What a rule had to assume or came across while it read a row: a set of the flags below.
using Notes = std::uint16_t;

namespace note {
inline constexpr Notes either_order = 1 << 0;  ///< Day and month could be exchanged.
inline constexpr Notes other_order = 1 << 1;   ///< The date makes sense only the other way round.
inline constexpr Notes either_mark = 1 << 2;   ///< The separator could mark decimals or thousands.
inline constexpr Notes other_mark = 1 << 3;    ///< The number makes sense only with the other mark.
inline constexpr Notes unseen_key = 1 << 4;
inline constexpr Notes this_century = 1 << 5;  ///< A year of two digits was put after 2000,
inline constexpr Notes last_century = 1 << 6;  ///< or before.
inline constexpr Notes unusual_date =
    1 << 7;  ///< Without separators, or by a count of days or weeks.
inline constexpr Notes negative = 1 << 8;
inline constexpr Notes lettered = 1 << 9;  ///< A number has letters beside it, perhaps a unit.
inline constexpr Notes percent = 1 << 10;
inline constexpr Notes bracketed = 1 << 11;      ///< Brackets were read as a minus sign.
inline constexpr Notes several_items = 1 << 12;  ///< A list had more than one item.
inline constexpr Notes dropped_item = 1 << 13;   ///< An item of a list had no result.
}  // namespace note

}  // namespace ostend::text
