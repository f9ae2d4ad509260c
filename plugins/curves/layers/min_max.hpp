// Trained increasing functions of one variable: the minimum over groups of the maximum over each group's lines
// (Sill 1997), and the same with both softened by log-sum-exp (Igel 2023).
#pragma once

#include <weft/call.hpp>

#include "layers/points.hpp"

namespace curves {

/// The table holds every line's slope, then every line's offset, then the sharpness beta.
class MinMax {
 public:
  /// `backward` needs `learning`.
  MinMax(const float* table, Index groups, Index lines, bool smooth, bool learning, weft::Scratch scratch);

  Lanes value(Lanes x) const;

  /// Returns the gradient at x.
  Lanes backward(Lanes x, Lanes d_value);

  /// Adds what all calls of `backward` have gathered; the last element is the gradient of log beta.
  void add_gradients(float* d_table) const;

 private:
  Lanes hard_value(Lanes x, simd::IntLanes& winner) const;
  /// Leaves each line's share of the result as the product of its element of `shares_` and its group's of
  /// `group_shares_`.
  Lanes smooth_value(Lanes x) const;

  const float *slopes_, *offsets_;
  Index groups_, lines_;
  float beta_;
  bool smooth_;
  Lanes *shares_, *group_shares_, *group_peaks_, *d_slopes_, *d_offsets_;
  Lanes weighted_values_{};
};

}  // namespace curves
