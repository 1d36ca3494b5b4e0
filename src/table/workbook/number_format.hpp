#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/workbook/dates.hpp"
#include "table/workbook/format_code.hpp"

namespace ostend::table::workbook {

/// The least and the greatest of some cells' numbers. It is empty at first.
struct Extremes {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
};

/// Turns the value of a cell into what it shows, and back.
class NumberFormat {
 public:
  explicit NumberFormat(std::string_view code, Epoch epoch = Epoch::of_1900);

  /// Whether numbers show as they would with no format.
  bool is_general() const { return is_general_; }

  /// Whether what is typed into such a cell stays text.
  bool is_text() const { return sections_.empty(); }

  /// Whether dates show with two digits of their year.
  bool hides_century() const { return hides_century_; }

  /// Sets `out` to what a finite number shows as, which is never blank, so that a value that the
  /// format hides is not taken for an empty cell. Says whether that is rounded; with `in_full` it
  /// is not.
  bool show(double number, std::string& out, bool in_full = false) const;

  /// A number that shows as exactly this text. Where that leaves the century open, it is the only
  /// one within 25 years of the numbers `nearby`, if there is one.
  std::optional<double> number_for(std::string_view text, Extremes nearby = {}) const;

  /// What the format puts around text, as in `"No. "@`.
  const std::string& before_text() const { return before_text_; }
  const std::string& after_text() const { return after_text_; }

 private:
  std::optional<double> number_in(int century, std::string_view text) const;
  const Section& section_for(double number) const;

  std::vector<Section> sections_;  ///< For numbers.
  std::string before_text_;
  std::string after_text_;
  Epoch epoch_;
  bool is_general_ = false;
  bool hides_century_ = false;
};

}  // namespace ostend::table::workbook
