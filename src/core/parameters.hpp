// Rows of the option table. Each folder lists its own; api/option_table.cpp joins them.
#pragma once

#include <array>

#include "ostend/options.hpp"

namespace ostend {

namespace option {

using Type = OptionInfo::Type;
using std::string_view;

/// Every whole number up to here is exact as a double, and so in JSON.
inline constexpr double largest_integer = 9007199254740991;

constexpr OptionInfo integer(string_view name, string_view fallback, double low, double high,
                             string_view help) {
  return {name, Type::integer, fallback, low, high, help};
}

constexpr OptionInfo number(string_view name, string_view fallback, double low, double high,
                            string_view help) {
  return {name, Type::number, fallback, low, high, help};
}

constexpr OptionInfo flag(string_view name, string_view fallback, string_view help) {
  return {name, Type::flag, fallback, 0, 1, help};
}

constexpr OptionInfo word(string_view name, string_view fallback, string_view words,
                          string_view help) {
  return {name, Type::word, fallback, 0, 0, help, words};
}

}  // namespace option

/// The defaults of `time`.
inline constexpr double seconds_to_learn = 10;
inline constexpr double seconds_to_solve = 60;

inline constexpr std::size_t least_memory = 16 << 20;

inline constexpr std::array common_parameters{
    option::word("search", "auto", "", "The search to run"),
    option::number("time", "", 0, 1e9,
                   "Wall-clock limit in seconds: 10 for learn and fill, 60 for solve"),
    option::integer("evaluations", "", 1, option::largest_integer,
                    "Limit in candidates tried, for runs that must replay"),
    option::integer("seed", "0", 0, option::largest_integer, "Seed of the random numbers"),
    option::integer("threads", "", 1, 1024, "Threads to use: one for each core unless set"),
    OptionInfo{"memory", option::Type::bytes, "2GiB", least_memory, 1e15, "Limit on memory"},
};

}  // namespace ostend
