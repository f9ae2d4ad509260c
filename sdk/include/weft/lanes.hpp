// One vector register of floats, for kernels that an Eigen expression cannot keep in registers: several outputs from
// one pass, a choice per element, a small matrix product. The arithmetic operators, comparisons and ?: work on it,
// with a float on either side too.
#pragma once

#include <weft/shape.hpp>

#include <Eigen/Core>

#include <array>
#include <bit>
#include <cstring>
#include <numbers>
#include <utility>

namespace weft::simd {

using Packet = Eigen::internal::packet_traits<float>::type;
inline constexpr Index width = sizeof(Packet) / sizeof(float);
using Lanes [[gnu::vector_size(sizeof(Packet))]] = float;
using IntLanes [[gnu::vector_size(sizeof(Packet))]] = std::int32_t;

inline Packet packet(Lanes x) { return std::bit_cast<Packet>(x); }
inline Lanes lanes(Packet x) { return std::bit_cast<Lanes>(x); }

inline Lanes broadcast(float value) { return lanes(Eigen::internal::pset1<Packet>(value)); }
inline Lanes load(const float* from) { return lanes(Eigen::internal::ploadu<Packet>(from)); }
inline void store(float* to, Lanes x) { Eigen::internal::pstoreu(to, packet(x)); }

/// 0, 1, 2 ...
inline IntLanes lane_numbers() {
  return []<int... lane>(std::integer_sequence<int, lane...>) {
    return IntLanes{lane...};
  }(std::make_integer_sequence<int, width>());
}

/// The first `count` lanes, at most `width`; the others are 0.
[[gnu::always_inline]] inline Lanes load(const float* from, Index count) {
  if (count == width) return load(from);
#ifdef EIGEN_VECTORIZE_AVX512
  return lanes(Eigen::internal::ploadu<Packet>(from, static_cast<std::uint16_t>((1U << count) - 1)));
#elif defined(EIGEN_VECTORIZE_AVX2)
  return lanes(_mm256_maskload_ps(from, std::bit_cast<__m256i>(lane_numbers() < static_cast<std::int32_t>(count))));
#else
  Lanes x{};
  std::memcpy(&x, from, count * sizeof(float));
  return x;
#endif
}

[[gnu::always_inline]] inline void store(float* to, Lanes x, Index count) {
  if (count == width) return store(to, x);
#ifdef EIGEN_VECTORIZE_AVX512
  Eigen::internal::pstoreu(to, packet(x), static_cast<std::uint16_t>((1U << count) - 1));
#elif defined(EIGEN_VECTORIZE_AVX2)
  // Two pieces that overlap, since the masked store is microcoded on AMD processors. They are cut in registers: reading
  // them from a copy in memory stalls, and makes the compiler keep its sums there.
  const auto from_lane = [x](Index first) {
    const IntLanes order = lane_numbers() + static_cast<std::int32_t>(first);
    return _mm256_castps256_ps128(_mm256_permutevar8x32_ps(packet(x), std::bit_cast<__m256i>(order)));
  };
  const __m128 low = _mm256_castps256_ps128(packet(x));
  if (count >= 4) {
    _mm_storeu_ps(to, low);
    _mm_storeu_ps(to + count - 4, from_lane(count - 4));
  } else if (count >= 2) {
    _mm_storeu_si64(to, _mm_castps_si128(low));
    _mm_storeu_si64(to + count - 2, _mm_castps_si128(from_lane(count - 2)));
  } else if (count == 1) {
    _mm_store_ss(to, low);
  }
#else
  std::memcpy(to, &x, count * sizeof(float));
#endif
}

[[gnu::always_inline]] inline void add_to(float* to, Lanes x, Index count = width) {
  store(to, load(to, count) + x, count);
}

/// Calls `body(offset, count)` over [0, size). All but the last call get `width` as a compile-time constant.
template <class Body>
[[gnu::always_inline]] inline void for_each(Index size, const Body& body) {
  Index offset = 0;
  for (; offset + width <= size; offset += width) body(offset, std::integral_constant<Index, width>());
  if (offset < size) body(offset, size - offset);
}

inline Lanes min(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes max(Lanes a, Lanes b) { return a > b ? a : b; }
inline Lanes abs(Lanes x) { return lanes(Eigen::internal::pabs(packet(x))); }
/// A bit for each lane in which a comparison holds.
inline std::uint32_t bits_of(IntLanes holds) {
#ifdef EIGEN_VECTORIZE_AVX512
  return _mm512_cmplt_epi32_mask(std::bit_cast<__m512i>(holds), _mm512_setzero_si512());
#elif defined(EIGEN_VECTORIZE_AVX)
  return _mm256_movemask_ps(std::bit_cast<Packet>(holds));
#else
  std::uint32_t bits = 0;
  for (int lane = 0; lane < width; ++lane) bits |= (holds[lane] != 0 ? 1U : 0U) << lane;
  return bits;
#endif
}
inline float sum(Lanes x) { return Eigen::internal::predux(packet(x)); }
[[gnu::flatten, gnu::always_inline]] inline Lanes sqrt(Lanes x) { return lanes(Eigen::internal::psqrt(packet(x))); }
[[gnu::flatten, gnu::always_inline]] inline Lanes log(Lanes x) { return lanes(Eigen::internal::plog(packet(x))); }

/// NaN passes through. With constant bounds, GCC would make `min` and `max` a comparison and a blend each.
inline Lanes clamp(Lanes x, float low, float high) {
  return lanes(
      Eigen::internal::pmin(Eigen::internal::pmax(packet(x), packet(broadcast(low))), packet(broadcast(high))));
}

/// The nearest whole number, and 2 to the power of it.
struct Rounded {
  Lanes whole, power;
};

/// For x from -127, whose power is 0, to 128, whose power is infinite.
[[gnu::always_inline]] inline Rounded rounded(Lanes x) {
  using Bits [[gnu::vector_size(sizeof(Lanes))]] = std::uint32_t;
  // Adding this rounds to a whole number and leaves that, with the exponent's bias, in the lowest bits.
  constexpr float shifter = 0x1.8p23F + 127;
  const Lanes shifted = x + shifter;
  return {shifted - shifter, std::bit_cast<Lanes>(std::bit_cast<Bits>(shifted) << 23)};
}

// These two are in the innermost loops, and take fewer operations than Eigen 3.4's. Their coefficients are minimax
// fits, and both are within 6e-7 of the true value, relatively.

/// 0 below -87.3, and infinite above 88.3.
[[gnu::always_inline]] inline Lanes exp(Lanes x) {
  x = clamp(x, -88.0F, 88.7F);
  const auto [whole, power] = rounded(x * std::numbers::log2e_v<float>);
  // The logarithm of 2 in two parts, of which the first has exact multiples.
  const Lanes r = x - whole * 0.693359375F + whole * 2.12194440e-4F, r2 = r * r;
  const Lanes curve = 0.49999994F + r * 0.166665211F + r2 * (0.041668389F + r * 0.00836871006F + r2 * 0.00138146128F);
  return (1.0F + r + r2 * curve) * power;
}

/// Exactly odd, and never beyond 1.
[[gnu::always_inline]] inline Lanes tanh(Lanes x) {
  x = clamp(x, -8.0F, 8.0F);
  const Lanes z = x * x;
  const Lanes above = 0.134345412F + z * (0.00355953141F + z * (2.16832541e-05F + z * 1.49032982e-08F));
  const Lanes below = 0.467678696F + z * (0.0261191893F + z * (0.000339105434F + z * 8.39645054e-07F));
  return (x + x * z * above) / (1.0F + z * below);
}

}  // namespace weft::simd
