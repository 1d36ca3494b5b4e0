// Sixteen floats that are computed with as one.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <numbers>

#include "core/simd.hpp"

namespace ostend::sketch {

struct alignas(64) Lanes {
  static constexpr std::size_t count = 16;
  using Floats = float __attribute__((vector_size(4 * count)));
  using Words = std::int32_t __attribute__((vector_size(4 * count)));

  Floats of{};

  Lanes() = default;
  OSTEND_INLINE Lanes(float all) : of(Floats{} + all) {}
  OSTEND_INLINE Lanes(const Floats& each) : of(each) {}

  OSTEND_INLINE void operator+=(const Lanes& other) { of += other.of; }
  OSTEND_INLINE void operator-=(const Lanes& other) { of -= other.of; }
  OSTEND_INLINE void operator*=(const Lanes& other) { of *= other.of; }
};

OSTEND_INLINE Lanes operator+(const Lanes& a, const Lanes& b) { return a.of + b.of; }
OSTEND_INLINE Lanes operator-(const Lanes& a, const Lanes& b) { return a.of - b.of; }
OSTEND_INLINE Lanes operator*(const Lanes& a, const Lanes& b) { return a.of * b.of; }
OSTEND_INLINE Lanes operator/(const Lanes& a, const Lanes& b) { return a.of / b.of; }

/// By the sign of the difference: GCC compares vectors wider than the machine's one lane at a time.
OSTEND_INLINE Lanes larger(const Lanes& a, const Lanes& b) {
  const auto less = reinterpret_cast<Lanes::Words>(a.of - b.of) >> 31;
  return reinterpret_cast<Lanes::Floats>((reinterpret_cast<Lanes::Words>(a.of) & ~less) |
                                         (reinterpret_cast<Lanes::Words>(b.of) & less));
}

OSTEND_INLINE Lanes zero_below(float least, const Lanes& x) {
  const auto bits = reinterpret_cast<Lanes::Words>(x.of);
  const auto small =
      ((bits & std::numeric_limits<std::int32_t>::max()) - std::bit_cast<std::int32_t>(least)) >>
      31;
  return reinterpret_cast<Lanes::Floats>(bits & ~small);
}

inline constexpr float bits_per_nat = std::numbers::log2e_v<float>;

/// To five digits, with x kept between -86 and 86.
OSTEND_INLINE Lanes power_of_two(const Lanes& x) {
  // Adding this leaves a float's nearest integer in its lowest bits.
  constexpr float rounder = 0x1.8p23F;
  constexpr std::int32_t sign = std::numeric_limits<std::int32_t>::min();
  const auto bits = reinterpret_cast<Lanes::Words>(x.of);
  const auto excess = (bits & ~sign) - std::bit_cast<std::int32_t>(86.0F);
  const Lanes kept = reinterpret_cast<Lanes::Floats>(bits - (excess & ~(excess >> 31)));
  const Lanes shifted = kept + rounder;
  const Lanes rest = kept - (shifted - rounder);
  // The polynomial with the least relative error from -1/2 to 1/2.
  Lanes series = 0.00958285322F;
  for (const float factor : {0.0559064262F, 0.240240986F, 0.693124193F, 1.0F})
    series = series * rest + factor;
  return reinterpret_cast<Lanes::Floats>(reinterpret_cast<Lanes::Words>(series.of) +
                                         (reinterpret_cast<Lanes::Words>(shifted.of) << 23));
}

/// `scale` over the root of x > 0, to three digits, which is enough for the length of a step: a
/// guess from the bits, and one Newton step with tuned constants. The compiler's own square root
/// sets errno, so it takes a lane at a time.
OSTEND_INLINE Lanes over_root(const Lanes& scale, const Lanes& x) {
  const Lanes guess =
      reinterpret_cast<Lanes::Floats>(0x5f1ffff9 - (reinterpret_cast<Lanes::Words>(x.of) >> 1));
  return (0.703952253F * scale * guess) * (2.38924456F - x * guess * guess);
}

}  // namespace ostend::sketch
