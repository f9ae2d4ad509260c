// The sum or maximum over each patch, a line of the grid at a time.
//
// Cut across the lines, a patch's slices are nested, whatever its shape. So each line first combines its neighbouring
// lines slice by slice, every slice extending the one before, and then combines those shifted along the line. A disc of
// radius r takes 4 r + 2 steps instead of 3.14 r^2.
#pragma once

#include "geometry.hpp"

namespace structure {

class Reduction {
 public:
  /// transposed_sum reflects the patch and takes every cell as a centre, which is the adjoint of the sum.
  enum Kind { sum, maximum, transposed_sum };

  /// `grid` must outlive this.
  Reduction(const Grid& grid, Index channels, Kind kind);

  Index lines() const { return size_[0] * size_[1]; }
  double nanoseconds_per_line() const;

  /// In floats. `clear` readies a workspace for any number of runs.
  Index workspace_size() const { return group_ * per_line_ + 2 * stride_; }
  void clear(float* workspace) const;

  /// From `cells`, [cell, channel], to the centres of the lines [begin, end) in `result`, [centre, channel].
  void run(const float* cells, float* result, Index begin, Index end, float* workspace) const;

 private:
  /// How far another line lies: in floats, and in lines along the second axis.
  struct Neighbour {
    Index distance, sideways;
  };

  template <class Combine>
  void run_with(const float* cells, float* result, Index begin, Index end, float* workspace) const;
  template <class Combine, class Block>
  void combine_across(const float* cells, Index begin, Index end, Index at, Index tail, float* slices) const;
  template <class Combine, class Block>
  void combine_along(const float* slices, Index count, Index tail, float* result) const;
  template <class Combine>
  void pick_centres(Index line, const float* slices, float* spare, float* result) const;

  Kind kind_;
  Cell size_;
  Index channels_, length_;
  /// A slice in the workspace takes `stride_` floats, its cells beginning after `margin_`.
  Index margin_ = 0, stride_ = 0;
  /// The floats of all slices of a line.
  Index per_line_ = 0;
  /// The first slice begins this much later, so that the patch's first step reads whole vectors of it.
  Index first_skew_ = 0;
  /// Lines that are combined across before any is combined along, so that their stores have reached the cache.
  Index group_ = 1;
  /// Slice s consists of the neighbours before slice_ends_[s].
  std::vector<Neighbour> neighbours_;
  std::vector<Index> slice_ends_;
  /// For each step along the line, where its slice begins in the workspace, shift included.
  std::vector<Index> shifts_;
  std::span<const std::int32_t> centres_;
  /// The first centre of each line, and the count of all.
  std::vector<std::int32_t> first_centres_;
};

/// Adds each centre's gradient to the first cell of its patch that holds the maximum. All are [cell or centre,
/// channel].
void add_maximum_gradient(const Grid& grid, Index channels, const float* cells, const float* maxima,
                          const float* d_maxima, float* d_cells);

}  // namespace structure
