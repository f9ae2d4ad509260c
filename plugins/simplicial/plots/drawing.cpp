#include "plots/drawing.hpp"

namespace simplicial {
namespace {

namespace plot = weft::plot;

constexpr double radians_per_degree = std::numbers::pi / 180;

/// Hops from a vertex; -1 in other components.
std::vector<double> hops_from(const Complex& complex, Id start) {
  std::vector<double> hops(complex.vertex_count(), -1);
  std::vector<Id> queue{start};
  hops[start] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const Id neighbor : complex.neighbors(queue[next])) {
      if (hops[neighbor] >= 0) continue;
      hops[neighbor] = hops[queue[next]] + 1;
      queue.push_back(neighbor);
    }
  }
  return hops;
}

Id highest(const std::vector<double>& values) {
  return static_cast<Id>(std::ranges::max_element(values) - values.begin());
}

/// Of `values` at the listed vertices and their neighbors, or at all.
plot::Range range_around(const Complex& complex, const std::vector<double>& values, std::span<const Id> focus) {
  if (focus.empty()) return {std::ranges::min(values), std::ranges::max(values)};
  plot::Range range{values[focus[0]], values[focus[0]]};
  for (const Id vertex : focus) {
    for (const Id neighbor : complex.neighbors(vertex)) {
      range = {std::min({range.first, values[vertex], values[neighbor]}),
               std::max({range.second, values[vertex], values[neighbor]})};
    }
  }
  return range;
}

plot::Range widened(const plot::Range& range, double length) {
  const double middle = (range.first + range.second) / 2;
  return {middle - length / 2, middle + length / 2};
}

}  // namespace

Drawing::Drawing(const Complex& complex) : x(complex.vertex_count()), y(complex.vertex_count()), complex_(complex) {
  if (complex.geographic) {
    place_on_map();
  } else if (complex.dimensions >= 2) {
    place_by_coordinates();
  } else {
    place_by_distances();
  }
}

/// Longitudes run on past 180 degrees, so that a map across the date line is in one piece.
void Drawing::place_on_map() {
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  for (Id vertex = 0; vertex < complex_.vertex_count(); ++vertex) sum += complex_.position(vertex);
  const double middle = std::atan2(sum.y(), sum.x()) / radians_per_degree;
  for (Id vertex = 0; vertex < complex_.vertex_count(); ++vertex) {
    x[vertex] = middle + std::remainder(complex_.coordinate(vertex, 0) - middle, 360);
    y[vertex] = complex_.coordinate(vertex, 1);
  }
  if (std::ranges::min(x) < -180) std::ranges::for_each(x, [](double& longitude) { longitude += 360; });
  aspect_ = std::max(0.2, std::cos(radians_per_degree * (std::ranges::min(y) + std::ranges::max(y)) / 2));
}

void Drawing::place_by_coordinates() {
  std::vector<std::vector<double>> axes(complex_.dimensions);
  for (Id vertex = 0; vertex < complex_.vertex_count(); ++vertex) {
    for (Index axis = 0; axis < complex_.dimensions; ++axis) axes[axis].push_back(complex_.coordinate(vertex, axis));
  }
  const auto extent = [](const std::vector<double>& axis) { return std::ranges::max(axis) - std::ranges::min(axis); };
  if (axes.size() > 2) axes.erase(std::ranges::min_element(axes, {}, extent));
  x = std::move(axes[0]);
  y = std::move(axes[1]);
}

/// Each axis is the difference of the distances to two far-apart vertices; smoothing then parts equal places.
void Drawing::place_by_distances() {
  for (Id vertex = 0; vertex < complex_.vertex_count(); ++vertex) x[vertex] = complex_.degree(vertex);
  const Id start = highest(x);
  const std::vector<double> west = hops_from(complex_, highest(hops_from(complex_, start)));
  const std::vector<double> east = hops_from(complex_, highest(west));
  std::ranges::transform(west, east, x.begin(), [](double a, double b) { return std::min(a, b); });
  const std::vector<double> south = hops_from(complex_, highest(x));
  std::ranges::transform(x, south, y.begin(), [](double a, double b) { return std::min(a, b); });
  const std::vector<double> north = hops_from(complex_, highest(y));
  const double reach = std::ranges::max(west) + 1;
  weft::Random random(0);
  for (Id vertex = 0; vertex < complex_.vertex_count(); ++vertex) {
    const std::span<const Id> neighbors = complex_.neighbors(vertex);
    Eigen::Vector2d place(west[vertex] - east[vertex], south[vertex] - north[vertex]);
    // Other components lie in a strip below.
    if (west[vertex] < 0) place = {random.uniform(-reach, reach), -1.2 * reach};
    if (west[vertex] < 0 && !neighbors.empty() && neighbors[0] < vertex) place = {x[neighbors[0]], y[neighbors[0]]};
    x[vertex] = place.x() + random.uniform(-0.5, 0.5);
    y[vertex] = place.y() + random.uniform(-0.5, 0.5);
  }
  for (std::vector<double>* axis : {&x, &y, &x, &y}) {
    for (const auto [a, b] : complex_.edges) {
      const double pull = 0.3 * ((*axis)[b] - (*axis)[a]);
      (*axis)[a] += pull / complex_.degree(a);
      (*axis)[b] -= pull / complex_.degree(b);
    }
  }
}

plot::Chart Drawing::chart(const std::string& title, int width, std::span<const Id> focus) const {
  plot::Range across = range_around(complex_, x, focus);
  plot::Range up = range_around(complex_, y, focus);
  const double wide = 1.06 * aspect_ * (across.second - across.first);
  const double tall = 1.06 * (up.second - up.first);
  const double shape = focus.empty() && wide > 0 ? std::clamp(tall / wide, 0.4, 0.85) : 0.9;
  const double length = std::max({wide, tall / shape, 1e-9});
  across = widened(across, length / aspect_);
  up = widened(up, length * shape);
  const bool is_map = complex_.geographic && focus.empty();
  plot::Chart chart({.title = title,
                     .x_label = is_map ? "longitude" : "",
                     .y_label = is_map ? "latitude" : "",
                     .width = width,
                     .height = static_cast<int>(width * shape) + 30,
                     .equal_aspect = !complex_.geographic,
                     .axes = is_map,
                     .x_range = across,
                     .y_range = up});
  const auto visible = [&](const auto& simplices) {
    const auto inside = [&](Id vertex) {
      return x[vertex] >= across.first && x[vertex] <= across.second && y[vertex] >= up.first && y[vertex] <= up.second;
    };
    std::vector<Id> corners;
    for (const auto& simplex : simplices) {
      const auto [left, right] = std::ranges::minmax(simplex, {}, [&](Id vertex) { return x[vertex]; });
      const bool wraps = complex_.geographic && x[right] - x[left] > 180;
      if (!wraps && std::ranges::any_of(simplex, inside)) corners.insert(corners.end(), simplex.begin(), simplex.end());
    }
    return corners;
  };
  chart.faces(x, y, visible(complex_.triangles), 3, {.color = plot::Color{232, 237, 245}});
  chart.segments(x, y, visible(complex_.edges), {.color = plot::Color{190, 198, 211}, .width = 0.6});
  return chart;
}

void Drawing::append_steps(std::vector<Id>& ends, std::span<const Id> walk) {
  for (std::size_t step = 1; step < walk.size(); ++step) ends.insert(ends.end(), {walk[step - 1], walk[step]});
}

void Drawing::add_walk(plot::Chart& chart, std::span<const Id> walk, const plot::Style& style) const {
  std::vector<Id> ends;
  append_steps(ends, walk);
  chart.arrows(x, y, ends, style);
}

}  // namespace simplicial
