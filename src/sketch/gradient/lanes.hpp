// Sixteen floats that are computed with as one.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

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

/// To a few units in the last place, with x kept between -60 and 60.
OSTEND_INLINE Lanes exponential(const Lanes& x) {
  // Adding this leaves a float's nearest integer in its lowest bits.
  constexpr float rounder = 0x1.8p23F;
  constexpr std::int32_t sign = std::numeric_limits<std::int32_t>::min();
  const auto bits = reinterpret_cast<Lanes::Words>(x.of);
  const auto excess = (bits & ~sign) - std::bit_cast<std::int32_t>(60.0F);
  const Lanes kept = reinterpret_cast<Lanes::Floats>(bits - (excess & ~(excess >> 31)));
  const Lanes shifted = kept * 1.44269504F + rounder;
  const Lanes twos = shifted - rounder;
  const Lanes rest = kept - twos * 0.693359375F + twos * 2.12194440e-4F;
  Lanes series = 1.0F / 720;
  for (const float factor : {1.0F / 120, 1.0F / 24, 1.0F / 6, 1.0F / 2, 1.0F, 1.0F}) {
    series = series * rest + factor;
  }
  return reinterpret_cast<Lanes::Floats>(reinterpret_cast<Lanes::Words>(series.of) +
                                         (reinterpret_cast<Lanes::Words>(shifted.of) << 23));
}

/// For x > 0, to five digits. The compiler's own square root sets errno, so it takes a lane at a
/// time.
OSTEND_INLINE Lanes inverse_root(const Lanes& x) {
  Lanes root =
      reinterpret_cast<Lanes::Floats>(0x5f375a86 - (reinterpret_cast<Lanes::Words>(x.of) >> 1));
  for (int refinement = 0; refinement < 2; ++refinement) root *= 1.5F - 0.5F * x * root * root;
  return root;
}

}  // namespace ostend::sketch
