#include "geometry/polygon.hpp"

#include <algorithm>

namespace curves {

double distance_to_segment(Point point, Point from, Point to) {
  const double squared_length = dot(to - from, to - from);
  if (squared_length == 0) return distance(point, from);
  return distance(point, between(from, to, std::clamp(dot(point - from, to - from) / squared_length, 0.0, 1.0)));
}

void Box::include(Point point) { include(Box{point, point}); }

void Box::include(const Box& other) {
  low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
  high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
}

double Box::squared_distance(Point point) const {
  const Point gap{std::max(std::max(low.x - point.x, point.x - high.x), 0.0),
                  std::max(std::max(low.y - point.y, point.y - high.y), 0.0)};
  return dot(gap, gap);
}

double Box::size() const { return std::max(high.x - low.x, high.y - low.y); }

Box bounds(const Polygon& polygon) {
  Box box;
  for (const Point point : polygon) box.include(point);
  return box;
}

double signed_area(const Polygon& polygon) {
  double twice = 0;
  for (std::size_t index = 1; index + 1 < polygon.size(); ++index) {
    twice += cross(polygon[index] - polygon[0], polygon[index + 1] - polygon[0]);
  }
  return twice / 2;
}

double perimeter(const Polygon& polygon) {
  double length = 0;
  for (std::size_t index = 0; index < polygon.size(); ++index)
    length += distance(polygon[index], after(polygon, index));
  return length;
}

Polygon without_repeats(Polygon polygon) {
  polygon.erase(std::unique(polygon.begin(), polygon.end()), polygon.end());
  if (polygon.size() > 1 && polygon.back() == polygon.front()) polygon.pop_back();
  return polygon;
}

}  // namespace curves
