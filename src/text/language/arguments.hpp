// The kinds of argument that steps take. arguments.cpp prints, parses and prices each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "text/values/dates.hpp"
#include "text/values/decimal.hpp"
#include "text/values/layout.hpp"
#include "text/values/mixed_units.hpp"
#include "text/values/numbers.hpp"
#include "text/values/pattern.hpp"
#include "text/values/registers.hpp"

namespace ostend::text {

class Bill;
class IndexedTable;
class Parser;
struct Branch;
struct Piece;

using DecisionList = std::vector<Branch>;
using ColumnNames = std::span<const std::string>;

/// What a step takes or gives.
enum class Type : std::uint8_t { text, number, moment };

/// A plain value as an argument of its own kind.
template <class Plain, class Kind>
struct Tagged {
  Plain value{};

  bool operator==(const Tagged&) const = default;
};

using Position = Tagged<int, struct PositionKind>;  ///< `3rd`, or from -1: `last`, `2nd last`.
using Count = Tagged<int, struct CountKind>;
using Text = Tagged<std::string, struct TextKind>;
using Form = Tagged<std::string, struct FormKind>;  ///< Read off an output: `"###-####"`.
using Amount = Tagged<Decimal, struct AmountKind>;  ///< Of a moment, with a unit: `30 minutes`.
using Extent = Tagged<Decimal, struct ExtentKind>;  ///< An amount that an earlier step implies.
using Months = Tagged<Decimal, struct MonthsKind>;
using Origin = Tagged<Decimal, struct OriginKind>;   ///< Unless zero: `from 1`.
using DecimalComma = Tagged<bool, struct MarkKind>;  ///< If set: `decimal comma`.
using ToUtc = Tagged<bool, struct ZoneKind>;         ///< If set: `to utc`.

using Base = Tagged<int, struct BaseKind>;        ///< Of numerals, from 2 to 36.
using Century = Tagged<int, struct CenturyKind>;  ///< Unless zero, its first year: `from 1930`.

using FromUnit = Tagged<const Unit*, struct FromUnitKind>;  ///< `square_foot`.
using ToUnit = Tagged<const Unit*, struct ToUnitKind>;
using SkipZeros = Tagged<bool, struct SkipZerosKind>;  ///< If set: `without zeros`.

using FromZone = Tagged<std::string, struct FromZoneKind>;  ///< `"Europe/Paris"`.
using ToZone = Tagged<std::string, struct ToZoneKind>;
using CalendarName = Tagged<std::string, struct CalendarKind>;  ///< `japanese`.

/// `"M": "male", "F": "female"`.
using Table = std::map<std::string, std::string, std::less<>>;

/// `"DE", "FR"`.
using Choices = std::set<std::string, std::less<>>;

/// `"price" by "sku" in "products"`: two columns of a reference table.
struct Join {
  std::string name;
  std::string key;
  std::string value;

  // Once the rule has been given its tables.
  std::shared_ptr<const IndexedTable> table;
  std::size_t key_column = 0;
  std::size_t value_column = 0;

  bool operator==(const Join& other) const {
    return name == other.name && key == other.key && value == other.value;
  }
};

/// `2nd word`, `last "/"`.
struct Occurrence {
  int n = 1;
  Pattern pattern;

  bool operator==(const Occurrence&) const = default;
};

/// Unless English: `in "de"`.
struct InLanguage {
  const Language* language = &english();

  bool operator==(const InLanguage&) const = default;
};

/// The other side of a sum or the like, from the same row.
struct Operand {
  std::shared_ptr<const Piece> piece;

  bool operator==(const Operand& other) const;
};

/// A rule whose one column is `item`.
struct Body {
  std::shared_ptr<const DecisionList> program;

  bool operator==(const Body& other) const;
};

using Argument =
    std::variant<std::monostate, Position, Occurrence, Count, Pattern, Text, Form, Amount, Extent,
                 Months, Origin, DecimalComma, DateOrder, InLanguage, ToUtc, NumberFormat, Layout,
                 Operand, Body, Table, Base, Century, FromUnit, ToUnit, SkipZeros, MixedFormat,
                 FromZone, ToZone, CalendarName, Query, Choices, Join>;

// `subject` is the type that the argument's step applies to.

/// Empty for an optional argument that has its default.
std::string print(const Argument& argument, Type subject, ColumnNames columns);

/// Whether the notation may leave it out.
bool is_optional(const Argument& argument);

/// Reads an argument of the kind that `argument` holds. False if an optional one is not there.
bool parse(Argument& argument, Type subject, Parser& parser);

void charge(const Argument& argument, Type subject, Bill& bill);

}  // namespace ostend::text
