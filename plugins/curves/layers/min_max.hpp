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

  /// Returns the gradient at x. `result` is value(x), up to rounding.
  Lanes backward(Lanes x, Lanes result, Lanes d_value);

  /// Adds what all calls of `backward` have gathered; the last element is the gradient of log beta.
  void add_gradients(float* d_table) const;

 private:
  simd::IntLanes deciding_line(Lanes x) const;
  /// Leaves in `group_shares_` what `body(number so far, line)` makes of each group's lines.
  template <class Body>
  void fold_lines(float start, const Body& body) const;
  /// Leaves each line's share of the smooth result as the product of its element of `shares_` and its group's of
  /// `group_shares_`. Returns exp(beta (guess - result)), for a guess within a few 1 / beta.
  Lanes share_out(Lanes x, Lanes guess) const;

  const float *slopes_, *offsets_;
  Index groups_, lines_;
  float beta_;
  bool smooth_;
  Lanes *shares_, *group_shares_, *d_slopes_, *d_offsets_;
  Lanes weighted_values_{};
};

}  // namespace curves
