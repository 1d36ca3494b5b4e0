// The map from the chance that a row's odds imply to the confidence that is reported. The odds are
// fitted to find the rare wrong row, and some have floors, so by themselves they are too modest.
#pragma once

#include <array>

namespace ostend::text {

/// Rises from 0 to 1 in straight lines. By default it changes nothing.
struct Calibration {
  static constexpr auto knots =
      std::to_array({0.0, 0.2, 0.4, 0.6, 0.75, 0.82, 0.9, 0.95, 0.98, 1.0});
  using Values = std::array<double, knots.size()>;

  static Calibration fitted();

  double confidence(double chance) const;
  double chance(double confidence) const;

  /// Whether it does rise from 0 to 1.
  bool is_valid() const;

  Values confidences = knots;  ///< At the knots.
};

}  // namespace ostend::text
