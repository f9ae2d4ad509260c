// A grid's interdependence matrix: its normalising factors, and its entries for those who want to see them.
#pragma once

#include "../interdependence.hpp"
#include "geometry.hpp"

namespace structure {

/// Empty where all factors are 1.
struct GridFactors {
  GridFactors(const Grid& grid, bool padding, Normalization normalization);

  std::vector<float> cells, centres;
};

/// For one channel. With `padding` it has a column per centre and offset, and else one per centre.
weft::SparseBuilder grid_matrix(const Grid& grid, bool padding, const GridFactors& factors);

}  // namespace structure
