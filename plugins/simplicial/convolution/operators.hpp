// The boundary operators and Laplacians, matrix-free, on one vector register of channels at a time. Every loop has a
// fixed arity, two ends to an edge and three sides to a triangle, so none has a branch to mispredict.
#pragma once

#include <weft/lanes.hpp>

#include "complex/complex.hpp"

namespace simplicial {

using weft::simd::Lanes;

/// What the operators need of a complex: a whole one, or the crop around one sample.
///
/// A crop lists its simplices by distance, so that each level is a prefix of the next. A Laplacian takes a signal that
/// is right on one level to a signal that is right on the level below. A whole complex is the same at every level.
struct LocalComplex {
  static LocalComplex whole(const Complex& complex) {
    return {complex.edges.data(), complex.sides.data(), nullptr, complex.counts()};
  }

  Counts at(int level) const { return levels != nullptr ? levels[level] : all; }

  const Edge* edges;
  const Sides* sides;
  const Counts* levels;
  Counts all;
};

enum class Operator {
  boundary1,    ///< B1
  coboundary1,  ///< B1'
  boundary2,    ///< B2
  coboundary2,  ///< B2'
  laplacian0,   ///< B1 B1'
  down,         ///< B1' B1
  up,           ///< B2 B2'
  laplacian2,   ///< B2' B2
};

constexpr int source_rank(Operator op) { return std::array{1, 0, 2, 1, 0, 1, 1, 2}[static_cast<int>(op)]; }
constexpr int target_rank(Operator op) { return std::array{0, 1, 1, 2, 0, 1, 1, 2}[static_cast<int>(op)]; }
constexpr bool is_laplacian(Operator op) { return source_rank(op) == target_rank(op); }
constexpr Operator transposed(Operator op) {
  return is_laplacian(op) ? op : static_cast<Operator>(static_cast<int>(op) ^ 1);
}

/// y += op x, where x is on the level `from` and y on the level `to`. Both, and `spare`, have room for the larger.
/// Swapping the levels and transposing `op` gives the adjoint, if x is zero beyond its own level.
void add_product(Operator op, const LocalComplex& complex, int from, int to, const Lanes* x, Lanes* y, Lanes* spare);

/// Divides each row of y, which is on `level`, by the sum of the absolute values in that row of the Laplacian `op`.
void normalize_rows(Operator op, const LocalComplex& complex, int level, Lanes* y, Lanes* spare);

}  // namespace simplicial
