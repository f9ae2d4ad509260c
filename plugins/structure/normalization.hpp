// The ways to normalise an interdependence matrix. Each scales its rows, its columns or both.
#pragma once

#include <weft/declaration.hpp>

#include <cmath>

namespace structure {

enum class Normalization { none, row, column, row_column };

inline void declare_normalization(weft::Declaration& node) {
  node.choice("normalization", {"none", "row", "column", "row_column"},
              "With row, each input is shared out and totals are kept. With column, each output is a mean. row_column "
              "divides by the roots of both sums, as graph convolution does.")
      .by_default("none");
}

/// The factor for a row or column (`side`) with this sum in the matrix as given.
inline float normalizing_factor(Normalization normalization, Normalization side, double sum) {
  if (sum == 0) return 1;
  if (normalization == Normalization::row_column) return static_cast<float>(1 / std::sqrt(sum));
  return normalization == side ? static_cast<float>(1 / sum) : 1;
}

inline bool scales(Normalization normalization, Normalization side) {
  return normalization == side || normalization == Normalization::row_column;
}

}  // namespace structure
