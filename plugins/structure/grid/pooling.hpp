// Aggregation and max pooling of whole images, in either order of channels.
#pragma once

#include <weft/call.hpp>

#include "reduction.hpp"

namespace structure {

class Pooling {
 public:
  /// `grid` must outlive this. With `planar` an image is [channel, cell], and else [cell, channel].
  Pooling(const Grid& grid, Index channels, bool planar, bool maximum);

  double nanoseconds_per_image() const;

  /// `y` is [image, centre, channel].
  void forward(const weft::Call& call, Index images, const float* x, float* y) const;
  /// Adds to `d_x`. A sum reads neither `x` nor `y`.
  void backward(const weft::Call& call, Index images, const float* x, const float* y, const float* d_y,
                float* d_x) const;

 private:
  const float* interleaved(const weft::Call& call, const float* image, float* buffer) const;

  const Grid* grid_;
  Index channels_, inputs_, outputs_;
  bool planar_, maximum_;
  Reduction reduction_, adjoint_;
};

}  // namespace structure
