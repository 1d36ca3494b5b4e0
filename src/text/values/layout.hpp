// Layouts of dates and times, in the pattern letters of Unicode and spreadsheets: "d MMM yyyy".
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/values/dates.hpp"

namespace ostend::text {

/// What a field of a layout tells. A sensible layout tells nothing twice.
enum class Aspect : std::uint8_t {
  year,
  month,
  day,
  hour,
  minute,
  second,
  fraction,
  half_day,
  weekday,
  quarter,
  week,
  day_of_year,
  ordinal,
};

/// A moment with everything worked out that a field may ask for.
struct Calendar : Civil {
  std::int64_t days = 0;  ///< Since 1970 began.

  /// Nothing outside the years 0 to 9999.
  static std::optional<Calendar> of(const Moment& moment);
};

/// The same day and time so many months on, or the last day of a month that is too short for it.
std::optional<Moment> months_later(const Moment& moment, Decimal months);
std::optional<Moment> end_of_month(const Moment& moment);

struct Field {
  std::string_view letters;
  Aspect aspect;
  Known needs;
  float bits;
  int digits;  ///< The least that are written; none for a name.
  int (*number)(const Calendar&);
  std::string_view (*name)(const Calendar&, const Language&) = nullptr;

  void write(const Calendar& calendar, const Language& language, std::string& out) const;
};

std::span<const Field> layout_fields();

struct Layout {
  /// Literal text, then a field if there is one.
  struct Item {
    std::string literal;
    const Field* field = nullptr;

    bool operator==(const Item&) const = default;
  };

  std::vector<Item> items;

  /// Letters that are meant as they are stand in single quotes.
  static std::optional<Layout> parse(std::string_view notation);
  std::string notation() const;

  /// False if the moment lacks a part that the layout asks for.
  bool write(const Moment& moment, const Language& language, std::string& out) const;

  /// Reads text that has exactly this layout, which must be of numbers and English months only.
  std::optional<Moment> read(std::string_view text, Notes& notes,
                             int century = usual_century) const;

  bool operator==(const Layout&) const = default;
};

}  // namespace ostend::text
