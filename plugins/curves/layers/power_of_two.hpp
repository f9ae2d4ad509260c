#pragma once

#include <weft/lanes.hpp>

namespace curves {

/// 2^x for x in [-126, 127], to 2e-7 and exact at whole numbers, in fewer operations than simd::exp.
inline weft::simd::Lanes power_of_two(weft::simd::Lanes x) {
  using weft::simd::Lanes;
  using Bits [[gnu::vector_size(sizeof(Lanes))]] = std::uint32_t;
  // Adding this rounds x to a whole number and leaves that, with the exponent's bias, in the lowest bits.
  constexpr float shifter = 0x1.8p23F + 127;
  const Lanes shifted = x + shifter;
  const Lanes rest = x - (shifted - shifter);
  const Lanes square = rest * rest;
  const Lanes series = 1.0F + rest * 0.69314697F +
                       square * (0.24022242F + rest * 0.05550733F + square * (0.00967151F + rest * 0.00132647F));
  return series * std::bit_cast<Lanes>(std::bit_cast<Bits>(shifted) << 23);
}

}  // namespace curves
