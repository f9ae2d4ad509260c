// Matrix transposition in vector registers.
#pragma once

#include <weft/lanes.hpp>

namespace weft::simd {

// GCC warns that the vector type loses its aliasing attribute here, which a local tile does not need.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"
using Tile = Eigen::internal::PacketBlock<Packet, width>;
#pragma GCC diagnostic pop

/// A vector of each of three planes to three vectors of pixels. As 3 shares no factor with the width, each plane's
/// values go to different lanes, so one shuffle a plane is enough. Compilers take three.
template <int... lane>
void interleave_three(const float* from, Index plane_stride, float* to, std::integer_sequence<int, lane...>) {
  // AVX2 shuffles quickly only within each half of a vector.
  constexpr int part = width == 8 ? 4 : width;
  constexpr int a_third = (2 * part + 1) / 3;  // modulo `part`
  const auto spread = [=]<int plane>() {
    const Lanes x = load(from + plane * plane_stride);
    return __builtin_shufflevector(x, x, (lane / part * part + (lane + part - plane) * a_third % part)...);
  };
  const Lanes red = spread.template operator()<0>(), green = spread.template operator()<1>(),
              blue = spread.template operator()<2>();
  const auto pixels = [&]<int first>() {
    const Lanes two = __builtin_shufflevector(red, green, (lane + ((first + lane % part) % 3 == 1 ? width : 0))...);
    return __builtin_shufflevector(two, blue, (lane + ((first + lane % part) % 3 == 2 ? width : 0))...);
  };
  const Lanes a = pixels.template operator()<0>(), b = pixels.template operator()<part>(),
              c = pixels.template operator()<2 * part>();
  store(to, __builtin_shufflevector(a, b, (lane < part ? lane : width + lane - part)...));
  store(to + width, part == width ? b : __builtin_shufflevector(c, a, (lane < part ? lane : width + lane)...));
  store(to + 2 * width,
        part == width ? c : __builtin_shufflevector(b, c, (lane < part ? lane + part : width + lane)...));
}

/// Colour planes to pixels. With the count known, compilers turn this into a few shuffles.
template <int planes>
void interleave(const float* __restrict from, Index plane_stride, Index length, float* __restrict to) {
  Index at = 0;
  for (; planes == 3 && at + width <= length; at += width) {
    interleave_three(from + at, plane_stride, to + 3 * at, std::make_integer_sequence<int, width>());
  }
  for (; at < length; ++at) {
    for (int plane = 0; plane < planes; ++plane) to[at * planes + plane] = from[plane * plane_stride + at];
  }
}

/// The reverse; with `add`, += instead.
template <int planes, bool add>
void separate(const float* __restrict from, Index length, float* __restrict to, Index plane_stride) {
  for (int plane = 0; plane < planes; ++plane, to += plane_stride) {
    for (Index at = 0; at < length; ++at) to[at] = add ? to[at] + from[at * planes + plane] : from[at * planes + plane];
  }
}

/// to[column * to_stride + row] = row_at(row)[column]; with `add`, += instead.
template <bool add = false, class RowAt>
void transpose_rows(const RowAt& row_at, Index rows, Index columns, float* to, Index to_stride) {
  const auto move_tile = [&](Index row, Index column, Index down, Index across) {
    Tile tile;
#pragma GCC unroll 16
    for (Index line = 0; line < width; ++line) {
      tile.packet[line] = packet(line < down ? load(row_at(row + line) + column, across) : Lanes{});
    }
    Eigen::internal::ptranspose(tile);
#pragma GCC unroll 16
    for (Index line = 0; line < width; ++line) {
      if (line >= across) break;
      float* target = to + (column + line) * to_stride + row;
      add ? add_to(target, lanes(tile.packet[line]), down) : store(target, lanes(tile.packet[line]), down);
    }
  };
  for (Index column = 0; column < columns; column += width) {
    for (Index row = 0; row < rows; row += width) {
      move_tile(row, column, std::min(width, rows - row), std::min(width, columns - column));
    }
  }
}

/// The same for rows that are `from_stride` apart.
template <bool add = false>
void transpose(const float* from, Index from_stride, Index rows, Index columns, float* to, Index to_stride) {
  if (!add && to_stride == rows) {
    if (rows == 1) return interleave<1>(from, from_stride, columns, to);
    if (rows == 2) return interleave<2>(from, from_stride, columns, to);
    if (rows == 3) return interleave<3>(from, from_stride, columns, to);
    if (rows == 4) return interleave<4>(from, from_stride, columns, to);
  }
  if (from_stride == columns) {
    if (columns == 1) return separate<1, add>(from, rows, to, to_stride);
    if (columns == 2) return separate<2, add>(from, rows, to, to_stride);
    if (columns == 3) return separate<3, add>(from, rows, to, to_stride);
    if (columns == 4) return separate<4, add>(from, rows, to, to_stride);
  }
  transpose_rows<add>([=](Index row) { return from + row * from_stride; }, rows, columns, to, to_stride);
}

}  // namespace weft::simd
