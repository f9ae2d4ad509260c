// A panel is a slice of a signal's channels, as wide as a vector register, with one register per simplex. The sparse
// operators work on panels, and the dense products here read them in place, so that any count of channels runs the
// same code.
#pragma once

#include <weft/lanes.hpp>

namespace simplicial {

using weft::Index;
using weft::simd::Lanes;

/// The dense products take rows this many at a time: enough sums to hide the latency of a multiply-add.
inline constexpr Index tile_rows = 8;

constexpr Index whole_tiles(Index rows) { return (rows + tile_rows - 1) / tile_rows * tile_rows; }
constexpr Index slices_of(Index channels) { return (channels + weft::simd::width - 1) / weft::simd::width; }
constexpr Index slice_width(Index channels, Index slice) {
  return std::min(weft::simd::width, channels - slice * weft::simd::width);
}

/// The panels of several signals with one count of channels.
struct Panels {
  Lanes* operator()(Index signal, Index slice) const { return data + (signal * slices_of(channels) + slice) * stride; }

  Lanes* data;
  Index stride;
  Index channels;
};

/// Copies a slice of the row-major `matrix` to a panel.
void load_panel(const float* matrix, Index rows, Index channels, Index slice, Lanes* panel);
/// Adds a panel to a slice of the row-major `matrix`.
void add_panel(const Lanes* panel, Index rows, Index channels, Index slice, float* matrix);

/// result[row] = the sum over `signals` and their channels of value * weights[signal, channel], on whole tiles.
/// Each weight is one register.
void multiply(const Panels& panels, std::span<const int> signals, const float* weights, Index rows, Lanes* result);

/// The gradient of `multiply`: weights[signal, channel] += the sum over rows of value * slope[row], on whole tiles.
void add_outer_products(const Panels& panels, std::span<const int> signals, const Lanes* slope, Index rows,
                        float* weights);

}  // namespace simplicial
