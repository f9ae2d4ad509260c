#include "tracks/hex_grid.hpp"

namespace simplicial {
namespace {

using Cell = HexGrid::Cell;
using Eigen::Vector3d;

constexpr double row_height = std::numbers::sqrt3 / 2;
constexpr double degree = std::numbers::pi / 180;

/// Counter-clockwise from the east.
constexpr std::array<Cell, 6> directions{{{0, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, 0}, {-1, 1}}};

Cell moved(const Cell& cell, const Cell& step) { return {cell[0] + step[0], cell[1] + step[1]}; }

Id steps_between(const Cell& from, const Cell& to) {
  const Id rows = to[0] - from[0];
  const Id places = to[1] - from[1];
  return std::max({std::abs(rows), std::abs(places), std::abs(rows + places)});
}

}  // namespace

HexGrid::HexGrid(const std::vector<Track>& tracks, double cell_km) : spacing_(cell_km / earth_radius_km) {
  Vector3d sum = Vector3d::Zero();
  for (const Track& track : tracks) {
    for (const Fix& fix : track.fixes) sum += on_sphere(fix.longitude, fix.latitude);
  }
  // Whole degrees, so that the order of the rows, or a few more of them, seldom moves the grid.
  const double longitude = std::round(std::atan2(sum.y(), sum.x()) / degree);
  const double latitude = std::round(std::atan2(sum.z(), sum.head<2>().norm()) / degree);
  middle_ = on_sphere(longitude, latitude);
  east_ = on_sphere(longitude + 90, 0);
  north_ = on_sphere(longitude, latitude + 90);
}

Cell HexGrid::cell_at(const Vector3d& point) const {
  const double scale = std::sqrt(2 / std::max(1 + point.dot(middle_), 1e-12)) / spacing_;
  const double row = scale * point.dot(north_) / row_height;
  const double place = scale * point.dot(east_) - row / 2;
  // The three coordinates along the grid's axes sum to zero; the one that rounds worst gives way.
  const Eigen::Array3d exact(row, place, -row - place);
  Eigen::Array3d rounded = exact.round();
  Index worst = 0;
  (exact - rounded).abs().maxCoeff(&worst);
  rounded[worst] -= rounded.sum();
  return {static_cast<Id>(rounded[0]), static_cast<Id>(rounded[1])};
}

Fix HexGrid::center_of(const Cell& cell) const {
  const double x = spacing_ * (cell[1] + cell[0] / 2.0);
  const double y = spacing_ * cell[0] * row_height;
  const double square = std::min(x * x + y * y, 4.0);
  const Vector3d point = (1 - square / 2) * middle_ + std::sqrt(1 - square / 4) * (x * east_ + y * north_);
  return {std::atan2(point.y(), point.x()) / degree, std::atan2(point.z(), point.head<2>().norm()) / degree};
}

void HexGrid::bridge(const Vector3d& from, const Vector3d& to, int depth, std::vector<Cell>& cells) const {
  const Cell goal = cell_at(to);
  if (steps_between(cells.back(), goal) > 1 && depth < 40 && (from + to).norm() > 1e-9) {
    const Vector3d halfway = (from + to).normalized();
    bridge(from, halfway, depth + 1, cells);
    return bridge(halfway, to, depth + 1, cells);
  }
  // One step, except at the map's far pole or between opposite points, where no great circle helps.
  while (cells.back() != goal) {
    const auto left = [&](const Cell& step) { return steps_between(moved(cells.back(), step), goal); };
    cells.push_back(moved(cells.back(), std::ranges::min(directions, {}, left)));
  }
}

std::vector<Cell> HexGrid::trace(const Track& track, Index& budget) const {
  Vector3d from = on_sphere(track.fixes[0].longitude, track.fixes[0].latitude);
  std::vector<Cell> cells{cell_at(from)};
  for (const Fix& fix : track.fixes) {
    const Vector3d to = on_sphere(fix.longitude, fix.latitude);
    if (std::ssize(cells) + steps_between(cells.back(), cell_at(to)) > budget) {
      throw weft::ParameterError("cell_km", "the tracks pass too many cells of this size: use larger ones");
    }
    bridge(from, to, 0, cells);
    from = to;
  }
  budget -= std::ssize(cells);
  return cells;
}

Simplices HexGrid::complex_of(const std::vector<Cell>& cells) const {
  Simplices simplices{.vertex_count = std::ssize(cells), .geographic = true};
  for (Id vertex = 0; vertex < std::ssize(cells); ++vertex) {
    const Fix center = center_of(cells[vertex]);
    simplices.coordinates.insert(simplices.coordinates.end(), {center.longitude, center.latitude});
    simplices.names.push_back("r" + std::to_string(cells[vertex][0]) + "c" + std::to_string(cells[vertex][1]));
    Id before = -1;
    for (const Cell& step : std::span(directions).first(3)) {
      const auto found = std::ranges::equal_range(cells, moved(cells[vertex], step));
      const Id neighbor = found.empty() ? -1 : static_cast<Id>(found.begin() - cells.begin());
      if (neighbor >= 0) simplices.edges.push_back({vertex, neighbor});
      if (neighbor >= 0 && before >= 0) simplices.triangles.push_back({vertex, before, neighbor});
      before = neighbor;
    }
  }
  return simplices;
}

}  // namespace simplicial
