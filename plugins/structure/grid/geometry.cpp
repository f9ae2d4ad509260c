#include "geometry.hpp"

#include <cmath>
#include <numbers>

namespace structure {
namespace {

/// Each distance is a factor times the patch's reach along that axis.
struct NamedPacking {
  PatchShape shape;
  const char* name;
  std::array<double, 3> factors;
};

using enum PatchShape;
constexpr double root2 = std::numbers::sqrt2, root3 = std::numbers::sqrt3, root6 = 2.449489742783178;

// The rounded thirds are those of tinyBIG, the paper's code; exact ones would move some distances by a cell.
constexpr NamedPacking named_packings[] = {
    {cuboid, "densest_packing", {0, 0, 0}},
    {cuboid, "sparse_square", {3, 3, 3}},
    {cuboid, "complete_square", {2, 2, 2}},
    {cuboid, "dense_square", {1, 1, 1}},
    {cylinder, "densest_packing", {0, 0, 0}},
    {cylinder, "sparse_square", {2, 2, 2}},
    {cylinder, "complete_square", {root2, root2, 2}},
    {cylinder, "sparse_hexagonal", {root3, 2, 2}},
    {cylinder, "complete_hexagonal", {1.5, root3, 2}},
    {cylinder, "dense_hexagonal", {0.5 * root6, root2, 1}},
    {cylinder, "denser_hexagonal", {0.5 * root3, 1, 1}},
    {sphere, "densest_packing", {0, 0, 0}},
    {sphere, "sparse_simple_cubic", {2, 2, 2}},
    {sphere, "complete_simple_cubic", {0.6667 * root3, 0.6667 * root3, 0.6667 * root3}},
    {sphere, "dense_simple_cubic", {1, 1, 1}},
    {sphere, "sparse_face_centered_cubic", {2, root3, 0.6667 * root6}},
    {sphere, "complete_face_centered_cubic", {root2, 0.6667 * root6, 1.3333}},
    {sphere, "dense_face_centered_cubic", {1, 1, 1}},
    {sphere, "sparse_hexagonal", {2, 2, root6}},
    {sphere, "complete_hexagonal", {0.6667 * root3, 0.6667 * root3, 1}},
    {sphere, "dense_hexagonal", {1, 1, 1}},
};

void cover(Grid& grid) {
  std::vector<char> covered(grid.cells());
  const auto mark = [&](Index centre) {
    const Cell from = grid.cell(centre);
    for (const Cell& offset : grid.offsets) {
      if (const Index cell = grid.neighbour(from, offset); cell >= 0) covered[cell] = 1;
    }
  };
  for (const Index centre : grid.centres) mark(centre);
  const Index regular = std::ssize(grid.centres);
  for (std::int32_t cell = 0; cell < grid.cells(); ++cell) {
    if (covered[cell] != 0) continue;
    grid.centres.push_back(cell);
    grid.lattice.reset();
    mark(cell);
  }
  std::inplace_merge(grid.centres.begin(), grid.centres.begin() + regular, grid.centres.end());
}

}  // namespace

std::vector<Cell> Patch::offsets() const {
  std::vector<Cell> all;
  for (Index i = -before[0]; i <= after[0]; ++i) {
    for (Index j = -before[1]; j <= after[1]; ++j) {
      for (Index k = -before[2]; k <= after[2]; ++k) {
        const Index squared = i * i + j * j + (shape == sphere ? k * k : 0);
        if (shape == cuboid || squared <= before[0] * before[0]) all.push_back({i, j, k});
      }
    }
  }
  return all;
}

std::vector<const char*> packing_names(std::optional<PatchShape> shape) {
  std::vector<const char*> names;
  for (const NamedPacking& packing : named_packings) {
    const bool listed = std::find(names.begin(), names.end(), std::string_view(packing.name)) != names.end();
    if (!listed && packing.shape == shape.value_or(packing.shape)) names.push_back(packing.name);
  }
  return names;
}

std::optional<Packing> named_packing(const Patch& patch, std::string_view name) {
  for (const NamedPacking& named : named_packings) {
    if (named.shape != patch.shape || named.name != name) continue;
    Cell distances;
    for (int axis = 0; axis < 3; ++axis) {
      distances[axis] = std::max<Index>(1, std::floor(named.factors[axis] * static_cast<double>(patch.before[axis])));
    }
    return Packing{distances, name.ends_with("_hexagonal"), name.starts_with("complete_")};
  }
  return {};
}

Grid::Grid(Cell extents, const Patch& shape, const Packing& packing)
    : size(extents), patch(shape), offsets(shape.offsets()), lattice(Cell{}) {
  const Cell& step = packing.distances;
  for (int axis = 0; axis < 3; ++axis) (*lattice)[axis] = (size[axis] + step[axis] - 1) / step[axis];
  centres.reserve((*lattice)[0] * (*lattice)[1] * (*lattice)[2]);
  for (Index i = 0; i < size[0]; i += step[0]) {
    const Index first = packing.stagger && i / step[0] % 2 == 1 ? step[1] / 2 : 0;
    if (first > 0) lattice.reset();
    for (Index j = first; j < size[1]; j += step[1]) {
      for (Index k = 0; k < size[2]; k += step[2]) centres.push_back(static_cast<std::int32_t>(index({i, j, k})));
    }
  }
  if (packing.cover) cover(*this);
}

}  // namespace structure
