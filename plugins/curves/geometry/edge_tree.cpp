#include "geometry/edge_tree.hpp"

#include <bit>

namespace curves {

EdgeTree::EdgeTree(const Polygon& polygon)
    : polygon_(&polygon), leaves_(std::bit_ceil(polygon.size())), boxes_(2 * leaves_) {
  for (std::size_t edge = 0; edge < polygon.size(); ++edge) {
    boxes_[leaves_ + edge].include(polygon[edge]);
    boxes_[leaves_ + edge].include(after(polygon, edge));
  }
  for (std::size_t node = 2 * leaves_ - 1; node > 1; --node) boxes_[node / 2].include(boxes_[node]);
}

double EdgeTree::distance_to_edge(Point point, std::size_t edge) const {
  return distance_to_segment(point, (*polygon_)[edge], after(*polygon_, edge));
}

EdgeTree::Nearest EdgeTree::nearest(Point point, std::size_t guess) const {
  Nearest best{guess, distance_to_edge(point, guess)};
  for (std::size_t node = leaves_ + guess; node > 1; node /= 2) search(node ^ 1, point, best);
  return best;
}

void EdgeTree::search(std::size_t node, Point point, Nearest& best) const {
  if (!(boxes_[node].squared_distance(point) < best.distance * best.distance)) return;
  if (node >= leaves_) {
    const double found = distance_to_edge(point, node - leaves_);
    if (found < best.distance) best = {node - leaves_, found};
    return;
  }
  const bool right_first = boxes_[2 * node + 1].squared_distance(point) < boxes_[2 * node].squared_distance(point);
  search(2 * node + (right_first ? 1 : 0), point, best);
  search(2 * node + (right_first ? 0 : 1), point, best);
}

bool EdgeTree::descend(std::size_t first, std::size_t second, const Visitor& visit) const {
  if (!boxes_[first].meets(boxes_[second])) return true;
  if (first >= leaves_) return first == second || visit(first - leaves_, second - leaves_);
  return descend(2 * first, 2 * second, visit) && descend(2 * first, 2 * second + 1, visit) &&
         (first == second || descend(2 * first + 1, 2 * second, visit)) &&
         descend(2 * first + 1, 2 * second + 1, visit);
}

}  // namespace curves
