#pragma once

#include <weft/lanes.hpp>

namespace curves {

/// 2^x for x in [-126, 127], to 2e-7 and exact at whole numbers, in fewer operations than simd::exp.
inline weft::simd::Lanes power_of_two(weft::simd::Lanes x) {
  using weft::simd::Lanes;
  const auto [whole, power] = weft::simd::rounded(x);
  const Lanes rest = x - whole;
  const Lanes square = rest * rest;
  const Lanes series = 1.0F + rest * 0.69314697F +
                       square * (0.24022242F + rest * 0.05550733F + square * (0.00967151F + rest * 0.00132647F));
  return series * power;
}

}  // namespace curves
