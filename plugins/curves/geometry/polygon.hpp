// Closed polygons in the plane. The last vertex joins the first, and is not repeated.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace curves {

struct Point {
  double x = 0, y = 0;

  bool operator==(const Point&) const = default;
  auto operator<=>(const Point&) const = default;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(double factor, Point a) { return {factor * a.x, factor * a.y}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double distance(Point a, Point b) { return std::sqrt(dot(a - b, a - b)); }
inline Point between(Point a, Point b, double fraction) { return a + fraction * (b - a); }

double distance_to_segment(Point point, Point from, Point to);

using Polygon = std::vector<Point>;

/// The vertex after number `index`, which ends the edge of that number.
inline Point after(const Polygon& polygon, std::size_t index) {
  return polygon[index + 1 < polygon.size() ? index + 1 : 0];
}

struct Box {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Point low{far, far}, high{-far, -far};

  void include(Point point);
  void include(const Box& other);
  bool meets(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
  double squared_distance(Point point) const;
  /// The longer side.
  double size() const;
};

Box bounds(const Polygon& polygon);
/// Positive for a counter-clockwise polygon.
double signed_area(const Polygon& polygon);
double perimeter(const Polygon& polygon);
/// Without the vertices that repeat the one before, the last counting as before the first.
Polygon without_repeats(Polygon polygon);

}  // namespace curves
