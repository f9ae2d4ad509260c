#pragma once

#include <limits>

#include "complex/complex.hpp"

namespace simplicial {

/// What is cut out of a triangulation.
struct Holes {
  /// x, y and radius of each.
  std::vector<double> discs;
  /// A triangle goes if a corner lies in a disc; otherwise, if its centroid does.
  bool by_corners = false;
  /// So does a triangle with a longer edge.
  double longest_edge = std::numeric_limits<double>::infinity();
};

/// The Delaunay triangulation of the vertices of `points`, by their first two coordinates. Vertices that are left in
/// no triangle are dropped; the others keep their names and are ordered by ascending x + y.
Simplices triangulate(const Simplices& points, const Holes& holes = {});

}  // namespace simplicial
