#include "matrix.hpp"

#include "reduction.hpp"

namespace structure {

GridFactors::GridFactors(const Grid& grid, bool padding, Normalization normalization) {
  const auto factors = [&](Normalization side, const Reduction& reduction, const std::vector<float>& ones,
                           Index count) {
    std::vector<float> sums(count), lines(reduction.workspace_size());
    reduction.clear(lines.data());
    reduction.run(ones.data(), sums.data(), 0, reduction.lines(), lines.data());
    for (float& sum : sums) sum = normalizing_factor(normalization, side, sum);
    return sums;
  };
  if (scales(normalization, Normalization::row)) {
    std::vector<float> at_centres(grid.cells());
    for (const Index centre : grid.centres) at_centres[centre] = 1;
    cells = factors(Normalization::row, Reduction(grid, 1, Reduction::transposed_sum), at_centres, grid.cells());
  }
  // A column of the padding matrix has one entry at most.
  if (scales(normalization, Normalization::column) && !padding) {
    const std::vector<float> ones(grid.cells(), 1);
    centres = factors(Normalization::column, Reduction(grid, 1, Reduction::sum), ones, std::ssize(grid.centres));
  }
}

weft::SparseBuilder grid_matrix(const Grid& grid, bool padding, const GridFactors& factors) {
  const Index patch_size = std::ssize(grid.offsets), centres = std::ssize(grid.centres);
  check_matrix_entries(static_cast<double>(centres * patch_size));
  std::vector<std::int32_t> centre_at(grid.cells(), -1);
  for (std::int32_t centre = 0; centre < centres; ++centre) centre_at[grid.centres[centre]] = centre;
  weft::SparseBuilder matrix{static_cast<std::int32_t>(padding ? centres * patch_size : centres)};
  for (Index row = 0; row < grid.cells(); ++row) {
    const Cell cell = grid.cell(row);
    for (Index offset = patch_size - 1; offset >= 0; --offset) {
      const Index from = grid.neighbour(cell, grid.offsets[offset], -1);
      const Index centre = from < 0 ? -1 : centre_at[from];
      if (centre < 0) continue;
      const float value =
          (factors.cells.empty() ? 1 : factors.cells[row]) * (factors.centres.empty() ? 1 : factors.centres[centre]);
      matrix.add(padding ? centre * patch_size + offset : centre, value);
    }
    matrix.end_row();
  }
  return matrix;
}

}  // namespace structure
