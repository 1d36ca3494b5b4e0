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
inline constexpr Notes far_year = 1 << 7;      ///< It was put so far on that it may be of the past.
inline constexpr Notes unusual_date = 1 << 8;  ///< Without separators, or by days or weeks.
inline constexpr Notes lettered = 1 << 9;      ///< A number has letters beside it, perhaps a unit.
inline constexpr Notes percent = 1 << 10;
inline constexpr Notes bracketed = 1 << 11;    ///< Brackets were read as a minus sign.
inline constexpr Notes lone_number = 1 << 12;  ///< A sum or the like was of a single number.
inline constexpr Notes recent_year = 1 << 13;  ///< A year of two digits was put in the 2020s.
inline constexpr Notes bound = 1 << 14;        ///< A number is only a bound or a guess, as in "<5".
inline constexpr Notes ambiguous_key = 1 << 15;

inline constexpr Notes unusual =
    unusual_date | lettered | percent | bracketed | lone_number | bound;
inline constexpr Notes keys = unseen_key | ambiguous_key;
inline constexpr Notes centuries = this_century | last_century | far_year | recent_year;
}  // namespace note

}  // namespace ostend::text
