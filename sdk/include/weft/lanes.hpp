// One vector register of floats, for kernels that an Eigen expression cannot keep in registers: several outputs from
// one pass, a choice per element, a small matrix product. The arithmetic operators, comparisons and ?: work on it,
// with a float on either side too. Transcendental functions are Eigen's.
#pragma once

#include <weft/shape.hpp>

#include <Eigen/Core>

#include <bit>
#include <cstring>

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

/// The first `count` lanes, at most `width`; the others are 0.
inline Lanes load(const float* from, Index count) {
  if (count == width) return load(from);
#ifdef EIGEN_VECTORIZE_AVX512
  return lanes(Eigen::internal::ploadu<Packet>(from, static_cast<std::uint16_t>((1U << count) - 1)));
#else
  Lanes x{};
  std::memcpy(&x, from, count * sizeof(float));
  return x;
#endif
}

inline void store(float* to, Lanes x, Index count) {
  if (count == width) return store(to, x);
#ifdef EIGEN_VECTORIZE_AVX512
  Eigen::internal::pstoreu(to, packet(x), static_cast<std::uint16_t>((1U << count) - 1));
#else
  std::memcpy(to, &x, count * sizeof(float));
#endif
}

inline void add_to(float* to, Lanes x, Index count = width) { store(to, load(to, count) + x, count); }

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
inline float sum(Lanes x) { return Eigen::internal::predux(packet(x)); }
[[gnu::flatten, gnu::always_inline]] inline Lanes sqrt(Lanes x) { return lanes(Eigen::internal::psqrt(packet(x))); }
[[gnu::flatten, gnu::always_inline]] inline Lanes exp(Lanes x) { return lanes(Eigen::internal::pexp(packet(x))); }
[[gnu::flatten, gnu::always_inline]] inline Lanes log(Lanes x) { return lanes(Eigen::internal::plog(packet(x))); }
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
[[gnu::flatten, gnu::always_inline]] inline Lanes log1p(Lanes x) { return lanes(Eigen::internal::plog1p(packet(x))); }
#else
[[gnu::flatten, gnu::always_inline]] inline Lanes log1p(Lanes x) {
  return lanes(Eigen::internal::generic_plog1p(packet(x)));
}
#endif
[[gnu::flatten, gnu::always_inline]] inline Lanes tanh(Lanes x) { return lanes(Eigen::internal::ptanh(packet(x))); }

}  // namespace weft::simd
