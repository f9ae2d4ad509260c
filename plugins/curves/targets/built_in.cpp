#include "targets/built_in.hpp"

#include <algorithm>
#include <numbers>

#include "geometry/resample.hpp"

namespace curves {
namespace {

using std::numbers::pi;

Point circle(double angle) { return {std::cos(angle), std::sin(angle)}; }

Point square(double angle) {
  const Point point = circle(angle);
  return (1 / std::max(std::abs(point.x), std::abs(point.y))) * point;
}

Point heart(double angle) {
  const double y = 13 * std::cos(angle) - 5 * std::cos(2 * angle) - 2 * std::cos(3 * angle) - std::cos(4 * angle);
  const double side = std::sin(angle);
  return (1.0 / 16) * Point{-side * (14 * side * side + 2), y};
}

Point flower(double angle) { return (0.7 + 0.3 * std::cos(6 * angle)) * circle(angle); }

Point gear(double angle) { return (0.88 + std::clamp(0.25 * std::cos(12 * angle), -0.12, 0.12)) * circle(angle); }

/// A band with round ends that winds one and a half times.
Point spiral(double angle) {
  const double along = (1 - std::cos(angle)) / 2;
  return (0.25 + 0.65 * along + 0.1 * std::tanh(4 * std::sin(angle))) * circle(3 * pi * along);
}

/// NACA 2412, in the form whose trailing edge is closed.
Point airfoil(double angle) {
  const double x = (1 + std::cos(angle)) / 2;
  const double half = 0.6 * (0.2969 * std::sqrt(x) - x * (0.126 + x * (0.3516 - x * (0.2843 - x * 0.1036))));
  const double run = x < 0.4 ? 0.4 : 0.6;
  const Point camber{x, 0.02 * (1 - (x - 0.4) * (x - 0.4) / (run * run))};
  const double slope = std::atan(-0.04 * (x - 0.4) / (run * run));
  return camber + (angle < pi ? half : -half) * circle(slope + pi / 2);
}

Polygon traced(Point (*curve)(double), std::size_t count) {
  Polygon points(count);
  for (std::size_t index = 0; index < count; ++index) {
    points[index] = curve(2 * pi * static_cast<double>(index) / static_cast<double>(count));
  }
  return points;
}

Polygon star() {
  Polygon corners;
  for (int corner = 0; corner < 10; ++corner)
    corners.push_back((corner % 2 == 0 ? 1 : 0.45) * circle(pi / 2 + corner * pi / 5));
  return corners;
}

}  // namespace

Polygon built_in_outline(int number, std::size_t count) {
  constexpr std::array<Point (*)(double), built_in_outlines.size()> curves{circle, square, nullptr, heart,
                                                                           flower, gear,   spiral,  airfoil};
  // The circle and the square are spaced by angle, as in the NIGnets tutorial; the others by length.
  if (number < 2) return traced(curves.at(number), count);
  return resampled(curves.at(number) == nullptr ? star() : traced(curves.at(number), 4 * count), count);
}

}  // namespace curves
