#pragma once

#include <weft/lanes.hpp>

#include <numbers>

namespace curves {

inline constexpr float two_pi = 2 * std::numbers::pi_v<float>;

struct CosineSine {
  weft::simd::Lanes cosine, sine;
};

/// Of an angle given in turns. Whole turns are taken off first, so that 1 gives exactly what 0 gives.
inline CosineSine cosine_sine(weft::simd::Lanes turns) {
  namespace simd = weft::simd;
  const simd::Packet angle = simd::packet(two_pi * (turns - simd::lanes(Eigen::internal::print(simd::packet(turns)))));
  return {simd::lanes(Eigen::internal::pcos(angle)), simd::lanes(Eigen::internal::psin(angle))};
}

}  // namespace curves
