// A record that stands for a tensor of overlapping patches without holding it.
#pragma once

#include <weft/shapes.hpp>

namespace weft {

/// Element [image, centre, tap] of the tensor is cells[image, centres[centre] + taps[tap]]. Only `cells` has a
/// gradient.
struct PatchView {
  static constexpr const char* record = "structure.patches";
  static constexpr int cells_field = 0;
  /// Each image's cells end in this many unused floats, so that a whole vector can be read at any tap.
  static constexpr Index spare_cells = 16;

  /// `extents` are the tensor's after its first: one axis or more for the centres, then channel and offset.
  static void declare(Shapes& shapes, int port, Index images, Index cell_count, std::span<const std::int32_t> centres,
                      std::span<const std::int32_t> taps, const Shape& extents) {
    shapes.field(port, "cells", f32, {images, cell_count}, 0);
    shapes.constant_field(port, "centres", centres);
    shapes.constant_field(port, "taps", taps);
    shapes.constant_field(port, "extents", std::vector<std::int32_t>(extents.begin(), extents.end()));
  }

  explicit PatchView(ConstView value)
      : cells(value.field(cells_field)),
        centres(value.field(1).span<std::int32_t>()),
        taps(value.field(2).span<std::int32_t>()),
        extents(value.field(3).span<std::int32_t>()) {}

  /// The tensor's shape, without its last `dropped` axes.
  Shape shape(int dropped = 0) const {
    Shape whole{cells.extent(0)};
    for (const std::int32_t extent : extents.first(extents.size() - dropped)) whole.push_back(extent);
    return whole;
  }

  ConstView cells;
  std::span<const std::int32_t> centres, taps, extents;
};

/// Taps [first, first + count) lie side by side in the cells, from `cell` on.
struct TapRun {
  std::int32_t first, count, cell;
};

inline std::vector<TapRun> tap_runs(std::span<const std::int32_t> taps, Index longest = INT32_MAX) {
  std::vector<TapRun> runs;
  for (std::int32_t tap = 0; tap < std::ssize(taps); ++tap) {
    if (runs.empty() || runs.back().count == longest || runs.back().cell + runs.back().count != taps[tap]) {
      runs.push_back({tap, 0, taps[tap]});
    }
    ++runs.back().count;
  }
  return runs;
}

}  // namespace weft
