#include "geometry/shortening.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

namespace curves {
namespace {

constexpr double longest_move = 0.03;
constexpr std::size_t most_steps = 400;

/// The mean of each point and its `reach` neighbours on either side.
Polygon averaged(const Polygon& polygon, std::size_t reach) {
  const std::size_t count = polygon.size();
  Point sum;
  for (std::size_t offset = 0; offset <= 2 * reach; ++offset) sum = sum + polygon[(count - reach + offset) % count];
  Polygon means(count);
  for (std::size_t index = 0, entering = (reach + 1) % count, leaving = count - reach; index < count; ++index) {
    means[index] = (1 / static_cast<double>(2 * reach + 1)) * sum;
    sum = sum + polygon[entering] - polygon[leaving];
    if (++entering == count) entering = 0;
    if (++leaving == count) leaving = 0;
  }
  return means;
}

/// Slides the points along the outline to equal distances, by nothing on average.
Polygon evened(const Polygon& polygon) {
  const std::size_t count = polygon.size();
  std::vector<double> lengths{0};
  double sum = 0;
  for (std::size_t edge = 0; edge < count; ++edge) {
    sum += lengths.back();
    lengths.push_back(lengths.back() + distance(polygon[edge], after(polygon, edge)) + 1e-12);
  }
  const double whole = lengths.back(), step = whole / static_cast<double>(count);
  double along = std::fmod(sum / static_cast<double>(count) - (whole - step) / 2 + whole, whole);
  Polygon even(count);
  for (std::size_t index = 0, edge = 0; index < count; ++index, along += step) {
    if (along >= whole) along -= whole, edge = 0;
    while (edge + 1 < count && lengths[edge + 1] <= along) ++edge;
    even[index] =
        between(polygon[edge], after(polygon, edge), (along - lengths[edge]) / (lengths[edge + 1] - lengths[edge]));
  }
  return even;
}

/// Centres it and scales its largest coordinate to 1.
Polygon standardised(Polygon polygon) {
  Point centre;
  for (const Point point : polygon) centre = centre + (1 / static_cast<double>(polygon.size())) * point;
  const Box box = bounds(polygon);
  const double size =
      std::max({box.high.x - centre.x, box.high.y - centre.y, centre.x - box.low.x, centre.y - box.low.y, 1e-12});
  for (Point& point : polygon) point = (1 / size) * (point - centre);
  return polygon;
}

double largest_move(const Polygon& from, const Polygon& to) {
  double largest = 0;
  for (std::size_t index = 0; index < from.size(); ++index)
    largest = std::max(largest, dot(from[index] - to[index], from[index] - to[index]));
  return std::sqrt(largest);
}

}  // namespace

std::vector<Polygon> path_from_circle(const Polygon& target) {
  std::vector<Polygon> path{target, evened(target)};
  // On evenly spaced points, averaging is a step of the flow. The window widens as the curve gets rounder.
  for (std::size_t reach = 1; 8 * reach < target.size() && path.size() < most_steps;) {
    Polygon next = averaged(path.back(), reach);
    const double move = largest_move(path.back(), next);
    if (move < longest_move) reach += reach / 4 + 1;
    if (move > longest_move / 2) path.push_back(standardised(evened(next)));
  }
  // The flow ends in a circle that may be turned against the network's; the steps share that turn.
  Polygon circle(target.size());
  std::complex<double> turn;
  for (std::size_t index = 0; index < circle.size(); ++index) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(index) / static_cast<double>(circle.size());
    circle[index] = {std::cos(angle), std::sin(angle)};
    turn += std::complex(dot(path.back()[index], circle[index]), cross(path.back()[index], circle[index]));
  }
  for (std::size_t step = 0; step < path.size(); ++step) {
    const double angle = std::arg(turn) * static_cast<double>(step) / static_cast<double>(path.size() - 1);
    const Point x_axis{std::cos(angle), std::sin(angle)};
    for (Point& point : path[step]) point = point.x * x_axis + point.y * Point{-x_axis.y, x_axis.x};
  }
  path.push_back(circle);
  std::ranges::reverse(path);
  return path;
}

}  // namespace curves
