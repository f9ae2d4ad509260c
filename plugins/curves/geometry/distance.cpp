#include "geometry/distance.hpp"

#include <algorithm>

#include "geometry/edge_tree.hpp"

namespace curves {
namespace {

struct Measured {
  Point point;
  EdgeTree::Nearest nearest;
};

/// Raises `farthest` to the greatest distance from the segment to the tree's polygon. The distance to one edge is
/// convex along the segment, so its values at the ends bound all that lies between them.
void search_segment(const EdgeTree& tree, const Measured& from, const Measured& to, double resolution,
                    double& farthest) {
  const double bound = std::min(std::max(from.nearest.distance, tree.distance_to_edge(to.point, from.nearest.edge)),
                                std::max(to.nearest.distance, tree.distance_to_edge(from.point, to.nearest.edge)));
  if (bound <= farthest * (1 + 1e-4) + resolution) return;
  const Point point = between(from.point, to.point, 0.5);
  if (point == from.point || point == to.point) return;
  const Measured middle{point, tree.nearest(point, from.nearest.edge)};
  farthest = std::max(farthest, middle.nearest.distance);
  search_segment(tree, from, middle, resolution, farthest);
  search_segment(tree, middle, to, resolution, farthest);
}

double one_way_distance(const Polygon& from, const Polygon& to, double farthest) {
  const EdgeTree tree(to);
  std::vector<Measured> vertices;
  vertices.reserve(from.size());
  for (const Point point : from) {
    vertices.push_back({point, tree.nearest(point, vertices.empty() ? 0 : vertices.back().nearest.edge)});
    farthest = std::max(farthest, vertices.back().nearest.distance);
  }
  const double resolution = 1e-10 * bounds(from).size();
  for (std::size_t index = 0; index < from.size(); ++index) {
    search_segment(tree, vertices[index], vertices[(index + 1) % from.size()], resolution, farthest);
  }
  return farthest;
}

}  // namespace

double hausdorff_distance(const Polygon& first, const Polygon& second) {
  return one_way_distance(first, second, one_way_distance(second, first, 0));
}

double mean_squared_error(const Polygon& fit, const Polygon& target) {
  double sum = dot(fit[0] - target[0], fit[0] - target[0]);
  for (std::size_t index = 0; index < fit.size(); ++index)
    sum += dot(fit[index] - target[index], fit[index] - target[index]);
  return sum / static_cast<double>(2 * (fit.size() + 1));
}

}  // namespace curves
