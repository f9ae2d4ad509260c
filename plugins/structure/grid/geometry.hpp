// Patches on a grid and where their centres lie (Zhang, "RPN 2: On Interdependence Function Learning", 2024).
#pragma once

#include <weft/shape.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace structure {

using weft::Index;

/// Along rows, columns and depth.
using Cell = std::array<Index, 3>;

enum class PatchShape { cuboid, cylinder, sphere };

struct Patch {
  PatchShape shape = PatchShape::cuboid;
  /// The box around the patch reaches this far from its centre. A round patch has the radius before[0].
  Cell before{}, after{};

  /// In ascending order, depth changing fastest.
  std::vector<Cell> offsets() const;
};

/// The packings that a shape has; without a shape, all of them.
std::vector<const char*> packing_names(std::optional<PatchShape> shape = {});

struct Packing {
  Cell distances{1, 1, 1};
  /// Every other row of centres starts half a step in.
  bool stagger = false;
  /// Each cell that no patch holds becomes one more centre.
  bool cover = false;
};

/// Nothing if the shape has no such packing. Hexagonal packings are staggered, and complete ones cover the grid.
std::optional<Packing> named_packing(const Patch& patch, std::string_view name);

struct Grid {
  Grid(Cell extents, const Patch& shape, const Packing& packing);

  Index cells() const { return size[0] * size[1] * size[2]; }
  Index index(Cell cell) const { return (cell[0] * size[1] + cell[1]) * size[2] + cell[2]; }
  Cell cell(Index index) const { return {index / (size[1] * size[2]), index / size[2] % size[1], index % size[2]}; }

  /// The index of the cell at `from + sign * offset`, or -1 outside the grid.
  Index neighbour(Cell from, Cell offset, Index sign = 1) const {
    for (int axis = 0; axis < 3; ++axis) {
      from[axis] += sign * offset[axis];
      if (from[axis] < 0 || from[axis] >= size[axis]) return -1;
    }
    return index(from);
  }

  /// Moves the trailing axes of extent 1 to the front. Indices stay the same, and the last axis is a line of memory.
  Cell along_lines(Cell value) const {
    const int turns = size[2] > 1 ? 0 : size[1] > 1 ? 1 : 2;
    std::rotate(value.begin(), value.end() - turns, value.end());
    return value;
  }

  Cell size;
  Patch patch;
  std::vector<Cell> offsets;
  /// Cell indices, ascending.
  std::vector<std::int32_t> centres;
  /// How many centres lie along each axis, if they form a rectangle.
  std::optional<Cell> lattice;
};

}  // namespace structure
