// One amount written in several units: "5 ft 11 in", "2h 22m", "27°14'36\"S".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/values/numbers.hpp"

namespace ostend::text {

struct Unit;

/// An amount, and what stands between it and the next: "11", " in".
struct LabelledAmount {
  std::string_view amount;
  std::string_view label;
};

/// Empty unless the text begins with an amount.
std::vector<LabelledAmount> labelled_amounts(std::string_view text);

/// Takes a final N, S, E or W off the text and gives it, or else 0.
char take_hemisphere(std::string_view& text);

/// The sum of the text's amounts, in that unit. All of the text must be amounts with units that
/// convert to it, from the largest down. An angle may end in its hemisphere.
std::optional<Decimal> read_measure(std::string_view text, const Unit& unit, char mark,
                                    Notes& notes);

/// Its notation is "{hour}h {minute:00}m". In a label, "foot|feet" is a singular and a plural. A
/// final "{NS}" or "{EW}" writes a hemisphere in place of the sign.
struct MixedFormat {
  struct Part {
    const Unit* unit = nullptr;
    NumberFormat format{.most_decimals = 0};
    std::string label;

    bool operator==(const Part&) const = default;
  };

  std::vector<Part> parts;
  std::string hemispheres;

  /// Nothing unless each unit is a whole number of the next.
  static std::optional<MixedFormat> parse(std::string_view notation);
  std::string notation() const;

  /// Whether the part counts sixtieths and touches its label, as the minutes of "2h 05m" do.
  bool is_like_a_clock(std::size_t index) const;

  /// Rounds to the last part first, so that none overflows, as in "5 ft 12 in".
  bool write(Decimal amount, const Unit& unit, bool skip_zeros, std::string& out) const;

  bool operator==(const MixedFormat&) const = default;
};

}  // namespace ostend::text
