#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace ostend {

/// Both halves of a 128-bit product, folded: the mixing step of wyhash.
inline std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<__uint128_t>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

/// Wang Yi's wyrand. The standard distributions differ between libraries, and Abseil's are salted
/// for each process; a seed has to replay everywhere.
class Random {
 public:
  /// Different streams of one seed are independent.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix(seed + increment, std::rotl(stream, 32) ^ salt)) {}

  std::uint64_t bits() {
    state_ += increment;
    return mix(state_, state_ ^ salt);
  }

  /// From 0 to `count` - 1.
  std::size_t below(std::size_t count) { return static_cast<__uint128_t>(bits()) * count >> 64; }

  /// From `low` to `high`, both included.
  std::size_t between(std::size_t low, std::size_t high) { return low + below(high - low + 1); }

  /// Above 0 and below 1, so that its logarithm is finite.
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

  bool chance(double probability) { return uniform() < probability; }
  double exponential() { return -std::log(uniform()); }

  double normal() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(items.size())];
  }

 private:
  static constexpr std::uint64_t increment = 0xa0761d6478bd642f;
  static constexpr std::uint64_t salt = 0xe7037ed1a0b428db;

  std::uint64_t state_;
};

}  // namespace ostend
