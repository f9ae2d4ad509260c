// The layers of a radius network, forward and backward.
#pragma once

#include <weft/call.hpp>

#include "layers/points.hpp"

namespace curves {

/// Features of many points. Each column is one vector of points, whose features lie together.
struct Features {
  /// Zeroed.
  Features(Index points, Index count, weft::Scratch scratch);
  Features() = default;

  Lanes* column(Index index) const { return values + index * count; }
  std::span<Lanes> all() const { return {values, static_cast<std::size_t>(columns * count)}; }
  Index points_in(Index index) const { return std::min(simd::width, points - index * simd::width); }
  /// 1 for the lanes that hold a point.
  Lanes mask(Index index) const;

  Index points = 0, columns = 0, count = 0;
  Lanes* values = nullptr;
};

/// out = W in + b
void linear(const float* w, const float* b, const Features& in, const Features& out);
/// Adds to `d_in`, and to `d_w` and `d_b` unless they are null.
void linear_backward(const float* w, const Features& in, const Features& d_out, const Features& d_in, float* d_w,
                     float* d_b);

/// Standardises each point's features in place, and keeps 1 / deviation in the one feature of `scales`.
void layer_norm(const Features& z, const Features& scales);
void layer_norm_backward(const Features& normed, const Features& scales, const Features& gradient);

/// `statistics` is each feature's mean over the points, then each one's 1 / deviation.
void measure_batch(const Features& z, float* statistics);
void batch_norm(const Features& z, const float* statistics);
/// With `measured`, the statistics came from these same points.
void batch_norm_backward(const Features& normed, const float* statistics, bool measured, const Features& gradient);

}  // namespace curves
