// Matrix transposition in vector registers.
#pragma once

#include <weft/lanes.hpp>

namespace weft::simd {

// GCC warns that the vector type loses its aliasing attribute here, which a local tile does not need.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"
using Tile = Eigen::internal::PacketBlock<Packet, width>;
#pragma GCC diagnostic pop

/// Colour planes to pixels. With the count known, compilers turn this into a few shuffles.
template <int planes>
void interleave(const float* __restrict from, Index plane_stride, Index length, float* __restrict to) {
  for (Index at = 0; at < length; ++at) {
    for (int plane = 0; plane < planes; ++plane) to[at * planes + plane] = from[plane * plane_stride + at];
  }
}

/// to[column * to_stride + row] = from[row * from_stride + column]; with `add`, += instead.
template <bool add = false>
void transpose(const float* from, Index from_stride, Index rows, Index columns, float* to, Index to_stride) {
  if (!add && to_stride == rows) {
    if (rows == 1) return interleave<1>(from, from_stride, columns, to);
    if (rows == 2) return interleave<2>(from, from_stride, columns, to);
    if (rows == 3) return interleave<3>(from, from_stride, columns, to);
    if (rows == 4) return interleave<4>(from, from_stride, columns, to);
  }
  for (Index column = 0; column < columns; column += width) {
    const Index across = std::min(width, columns - column);
    for (Index row = 0; row < rows; row += width) {
      const Index down = std::min(width, rows - row);
      Tile tile;
#pragma GCC unroll 16
      for (Index line = 0; line < width; ++line) {
        tile.packet[line] = packet(line < down ? load(from + (row + line) * from_stride + column, across) : Lanes{});
      }
      Eigen::internal::ptranspose(tile);
#pragma GCC unroll 16
      for (Index line = 0; line < across; ++line) {
        float* target = to + (column + line) * to_stride + row;
        add ? add_to(target, lanes(tile.packet[line]), down) : store(target, lanes(tile.packet[line]), down);
      }
    }
  }
}

}  // namespace weft::simd
