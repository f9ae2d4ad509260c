#include "surfaces/picture.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/polygon.hpp"

namespace curves {
namespace {

constexpr int side = 300;

struct Projected {
  Point pixel;
  double depth;
};

/// The nearest depth and its brightness at each pixel.
struct Canvas {
  void draw(const Projected& a, const Projected& b, const Projected& c) {
    const Point ab = b.pixel - a.pixel, ac = c.pixel - a.pixel;
    const double twice_area = cross(ab, ac);
    if (!std::isnormal(twice_area)) return;
    const Point slope = (1 / twice_area) * Point{(b.depth - a.depth) * ac.y - (c.depth - a.depth) * ab.y,
                                                 (c.depth - a.depth) * ab.x - (b.depth - a.depth) * ac.x};
    const double lit = std::max(0.0, 0.8 + 0.35 * slope.x + 0.49 * slope.y) / std::sqrt(1 + dot(slope, slope));
    Box box;
    for (const Point corner : {a.pixel, b.pixel, c.pixel}) box.include(corner);
    const auto pixel = [](double place) { return static_cast<int>(std::clamp(std::ceil(place), 0.0, double{side})); };
    for (int row = pixel(box.low.y); row < pixel(box.high.y); ++row) {
      for (int column = pixel(box.low.x); column < pixel(box.high.x); ++column) {
        const Point offset = Point{static_cast<double>(column), static_cast<double>(row)} - a.pixel;
        const double u = cross(offset, ac) / twice_area, v = cross(ab, offset) / twice_area;
        const double depth = a.depth + dot(slope, offset);
        if (u < 0 || v < 0 || u + v > 1 || depth < depths[row * side + column]) continue;
        depths[row * side + column] = depth;
        brightness[row * side + column] = lit;
      }
    }
  }

  std::vector<double> depths = std::vector(std::size_t{side} * side, -Box::far);
  std::vector<double> brightness = std::vector(std::size_t{side} * side, -1.0);
};

}  // namespace

weft::plot::Chart picture(const weft::Mesh& mesh, double degrees, weft::plot::Color color, const std::string& title) {
  const double turn = degrees * std::numbers::pi / 180, tilt = 0.45, scale = side / 2.7;
  std::vector<Projected> points;
  for (const auto& [x, y, z] : mesh.vertices) {
    const double across = x * std::cos(turn) + z * std::sin(turn), towards = z * std::cos(turn) - x * std::sin(turn);
    const double up = y * std::cos(tilt) - towards * std::sin(tilt);
    points.push_back({{side / 2.0 + scale * across, side / 2.0 - scale * up},
                      scale * (towards * std::cos(tilt) + y * std::sin(tilt))});
  }
  Canvas canvas;
  for (const auto& [a, b, c] : mesh.triangles) canvas.draw(points[a], points[b], points[c]);
  std::vector<double> pixels;
  for (const double channel : {color.red / 255.0, color.green / 255.0, color.blue / 255.0}) {
    for (const double lit : canvas.brightness)
      pixels.push_back(lit < 0 ? 1 : channel * (0.4 + 0.3 * lit) + 0.3 * lit * lit);
  }
  weft::plot::Chart chart({.title = title, .width = side, .height = side, .equal_aspect = true, .axes = false});
  chart.image(pixels, 3, side, side);
  return chart;
}

}  // namespace curves
