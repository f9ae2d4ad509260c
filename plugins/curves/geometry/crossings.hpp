// Exact tests for a polygon that meets itself, and its repair.
#pragma once

#include "geometry/polygon.hpp"

namespace curves {

/// The exact sign of the turn from a over b to c: 1 to the left, -1 to the right, 0 on one line.
int orientation(Point a, Point b, Point c);

/// Two edges, first < second, that cross, touch or overlap. Neighbours count only if one folds back on the other.
struct Crossing {
  std::size_t first, second;
};

/// At most `limit` crossings. A polygon without repeated vertices is simple exactly if it has none.
std::vector<Crossing> crossings(const Polygon& polygon, std::size_t limit = 10000);

/// The same vertices, with the run between each two crossing edges reversed (the 2-opt move). Every such move shortens
/// the polygon, so they come to an end. Edges that only touch may remain.
Polygon untangled(Polygon polygon);

}  // namespace curves
