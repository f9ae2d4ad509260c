// Kernels hold one vector of lanes for each coordinate of a [dimensions, points] tensor.
#pragma once

#include <weft/lanes.hpp>
#include <weft/view.hpp>

namespace curves {

namespace simd = weft::simd;
using simd::Lanes;
using weft::Index;

template <int dimensions>
using Coordinates = std::array<Lanes, dimensions>;

/// `count` lanes of each row, from `first` on; rows are `stride` apart.
template <int dimensions>
[[gnu::always_inline]] inline Coordinates<dimensions> load_points(const float* first, Index stride, Index count) {
  Coordinates<dimensions> point;
  for (int axis = 0; axis < dimensions; ++axis) point[axis] = simd::load(first + axis * stride, count);
  return point;
}

/// The extent of the coordinate axis, which is the last but one.
inline int dimensions_of(weft::ConstView points) {
  if (points.extent(-2) != 2 && points.extent(-2) != 3) {
    throw weft::InputError(points.description(), " but must hold 2 or 3 rows of coordinates");
  }
  return static_cast<int>(points.extent(-2));
}

/// Calls `body` with 2 or 3 as a compile-time constant.
template <class Body>
void with_dimensions(Index dimensions, const Body& body) {
  if (dimensions == 2) return body(std::integral_constant<int, 2>());
  body(std::integral_constant<int, 3>());
}

}  // namespace curves
