// The shape of text: "Ada Lovelace, 1815" is "Aa Aa, 9999". Picks treat all texts of one shape
// alike, so that what holds for one row of a shape holds for the others.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ostend/text.hpp"

namespace ostend::text {

/// The cells' shapes, with a unit separator after each.
std::string shape_of(Cells cells);

/// A shape that keeps lengths, signs and scripts: "Ada Łoś, 1815 €" is "Aaa Āaā, 9999 €".
std::string mask_of(std::string_view text);

/// The same as `hash_of_shape(shape_of(cells))`, and much quicker.
std::uint64_t shape_hash(Cells cells);
std::uint64_t hash_of_shape(std::string_view shape);

/// Of a shape that keeps the length of every word and every sign as it is, mixed into `seed`.
std::uint64_t exact_shape_hash(std::string_view text, std::uint64_t seed);

/// A longer text has so many words that its exact shape is seldom seen again.
inline constexpr std::size_t longest_exact_shape = 32;

/// As above, but a run of small letters counts only up to two, and the size by its magnitude.
std::uint64_t rough_shape_hash(std::string_view text, std::uint64_t seed);

}  // namespace ostend::text
