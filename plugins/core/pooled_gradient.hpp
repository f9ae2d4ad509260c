// The backward pass of a linear map on patches when most of the incoming gradient is 0, as it is behind max pooling and
// ReLU. Each entry that is left costs one pass over a patch.
#pragma once

#include <weft/support/patch_view.hpp>

namespace core {

/// The taps of a patch and their weights, a vector register at a time.
struct TapVectors {
  /// Runs of at most one vector. Reading a whole vector at each stays within the cells.
  std::vector<weft::TapRun> vectors;
  /// Where each tap's row of W begins.
  std::span<const std::int32_t> weight_rows;
  weft::Index outputs = 0;
};

/// Adds to `d_matrix` and `d_cells`, either of which may be null. Does nothing and returns false where the dense
/// products would be faster.
bool add_pooled_gradient(const weft::Call& call, const TapVectors& taps, const weft::PatchView& view,
                         const float* matrix, const float* d_y, float* d_matrix, float* d_cells);

}  // namespace core
