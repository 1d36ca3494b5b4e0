#include "text/doubt/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "text/weights.hpp"

namespace ostend::text {
namespace {

double interpolate(const Calibration::Values& from, const Calibration::Values& to, double at) {
  const std::size_t high = std::upper_bound(from.begin() + 1, from.end() - 1, at) - from.begin();
  const std::size_t low = high - 1;
  return std::lerp(to[low], to[high], (at - from[low]) / (from[high] - from[low]));
}

}  // namespace

Calibration Calibration::fitted() {
  Calibration found;
  for (double& confidence : found.confidences) {
    const std::string knot = fmt::format("{:g}", confidence);
    // Weights have three decimals, which a float only comes near.
    confidence =
        std::round(1e3 * weight({"calibration", knot}, static_cast<float>(confidence))) / 1e3;
  }
  return found;
}

double Calibration::confidence(double chance) const {
  return interpolate(knots, confidences, chance);
}

double Calibration::chance(double confidence) const {
  return interpolate(confidences, knots, confidence);
}

bool Calibration::is_valid() const {
  return confidences.front() == 0 && confidences.back() == 1 &&
         std::ranges::adjacent_find(confidences, std::greater_equal()) == confidences.end();
}

}  // namespace ostend::text
