// Units of measure, with the names and exact factors of ICU's tables. They are loaded when they are
// first asked for.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/values/rational.hpp"

namespace ostend::text {

struct Unit {
  std::string name;      ///< In rules: "square_foot".
  std::string singular;  ///< In English: "square foot".
  std::string plural;

  std::string quantity;  ///< What it measures: "area".

  /// Units convert if they have the same, or opposite ones as miles per gallon and liters per
  /// kilometer do.
  int dimension = 0;

  Rational factor;  ///< An amount times this, plus the offset, is in the dimension's base unit.
  Rational offset;

  bool common = false;  ///< Some country prefers it for some everyday purpose.

  bool converts_to(const Unit& other) const {
    return dimension == other.dimension || dimension == -other.dimension;
  }
};

std::span<const Unit> all_units();

/// By its name in rules, or null.
const Unit* find_unit(std::string_view name);

/// Every way in which a unit is written, sorted.
std::vector<std::string_view> unit_spellings();

/// The units that may be written like that: "lbs", "°F", "km/h". Case matters only if some unit has
/// exactly that spelling.
std::vector<const Unit*> units_spelled(std::string_view text);

/// The only one of them that converts to the other unit, or null.
const Unit* unit_spelled(std::string_view text, const Unit& like);

/// Invalid if the units do not convert.
Rational converted(Rational amount, const Unit& from, const Unit& to);

}  // namespace ostend::text
