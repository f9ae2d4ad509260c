#include "convolution/panels.hpp"

namespace simplicial {
namespace {

namespace simd = weft::simd;
using simd::width;

/// Adds to the weights of `channels` adjacent channels, of which the first `wanted` exist. With few channels, several
/// rows are summed apart, so that there are always as many independent sums as a tile has rows.
template <Index channels>
void add_outer_tile(const float* values, const Lanes* slope, Index rows, Index wanted, float* weights) {
  constexpr Index apart = tile_rows / channels;
  Lanes sums[apart][channels] = {};
  for (Index row = 0; row < rows; row += apart) {
#pragma GCC unroll 8
    for (Index step = 0; step < apart; ++step) {
#pragma GCC unroll 8
      for (Index channel = 0; channel < channels; ++channel) {
        sums[step][channel] += values[(row + step) * width + channel] * slope[row + step];
      }
    }
  }
#pragma GCC unroll 8
  for (Index channel = 0; channel < channels; ++channel) {
    for (Index step = 1; step < apart; ++step) sums[0][channel] += sums[step][channel];
    if (channel < wanted) simd::add_to(weights + channel * width, sums[0][channel]);
  }
}

}  // namespace

void load_panel(const float* matrix, Index rows, Index channels, Index slice, Lanes* panel) {
  const Index count = slice_width(channels, slice);
  for (Index row = 0; row < rows; ++row) panel[row] = simd::load(matrix + row * channels + slice * width, count);
}

void add_panel(const Lanes* panel, Index rows, Index channels, Index slice, float* matrix) {
  const Index count = slice_width(channels, slice);
  // A load that overlaps the masked store before it would wait for that store, so rows are taken far apart.
  const Index passes = count == width ? 1 : (width + channels - 1) / channels + 1;
  for (Index pass = 0; pass < passes; ++pass) {
    for (Index row = pass; row < rows; row += passes) {
      simd::add_to(matrix + row * channels + slice * width, panel[row], count);
    }
  }
}

void multiply(const Panels& panels, std::span<const int> signals, const float* weights, Index rows, Lanes* result) {
  for (Index first = 0; first < rows; first += tile_rows) {
    Lanes sums[tile_rows] = {};
    const float* weight = weights;
    for (const int signal : signals) {
      for (Index slice = 0; slice < slices_of(panels.channels); ++slice) {
        const auto* value = reinterpret_cast<const float*>(panels(signal, slice) + first);
        for (const float* end = value + slice_width(panels.channels, slice); value != end; ++value, weight += width) {
          const Lanes factor = simd::load(weight);
#pragma GCC unroll 8
          for (Index row = 0; row < tile_rows; ++row) sums[row] += value[row * width] * factor;
        }
      }
    }
#pragma GCC unroll 8
    for (Index row = 0; row < tile_rows; ++row) result[first + row] = sums[row];
  }
}

void add_outer_products(const Panels& panels, std::span<const int> signals, const Lanes* slope, Index rows,
                        float* weights) {
  for (const int signal : signals) {
    for (Index slice = 0; slice < slices_of(panels.channels); ++slice) {
      const Index count = slice_width(panels.channels, slice);
      for (Index channel = 0; channel < count; channel += tile_rows) {
        const float* values = reinterpret_cast<const float*>(panels(signal, slice)) + channel;
        const Index left = std::min(count - channel, tile_rows);
        const auto tile = left == 1 ? add_outer_tile<1> : left <= 4 ? add_outer_tile<4> : add_outer_tile<tile_rows>;
        tile(values, slope, rows, left, weights);
        weights += left * width;
      }
    }
  }
}

}  // namespace simplicial
