#pragma once

#include <functional>

#include "geometry/polygon.hpp"

namespace curves {

/// Nested boxes around runs of a polygon's edges. Edges that follow each other lie together, so nothing is sorted.
class EdgeTree {
 public:
  /// The polygon must outlive the tree.
  explicit EdgeTree(const Polygon& polygon);

  struct Nearest {
    std::size_t edge;
    double distance;
  };

  /// The search is quickest if `guess` is an edge near the answer.
  Nearest nearest(Point point, std::size_t guess) const;
  double distance_to_edge(Point point, std::size_t edge) const;

  /// Calls `visit(first, second)`, with first < second, for edges whose boxes meet, until it returns false.
  using Visitor = std::function<bool(std::size_t, std::size_t)>;
  void for_close_pairs(const Visitor& visit) const { descend(1, 1, visit); }

 private:
  bool descend(std::size_t first, std::size_t second, const Visitor& visit) const;
  void search(std::size_t node, Point point, Nearest& best) const;

  const Polygon* polygon_;
  std::size_t leaves_;
  std::vector<Box> boxes_;  // Node k has the children 2k and 2k + 1; edge i is node leaves_ + i.
};

}  // namespace curves
