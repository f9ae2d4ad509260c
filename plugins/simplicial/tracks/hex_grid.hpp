#pragma once

#include "complex/complex.hpp"
#include "tracks/tracks.hpp"

namespace simplicial {

/// Hexagons on Lambert's equal-area map around the middle of some tracks. That map has no seam at the date line or
/// the poles, and all cells have one area; towards the far side of the globe they grow long and thin.
class HexGrid {
 public:
  /// The row, from south to north, and the place in it. Each row starts half a cell further east.
  using Cell = std::array<Id, 2>;

  static constexpr double earth_radius_km = 6371;

  HexGrid(const std::vector<Track>& tracks, double cell_km);

  /// The cells that a track passes, each next to the one before. A jump is filled in along its great circle. Throws
  /// when `budget`, from which each cell is taken, runs out.
  std::vector<Cell> trace(const Track& track, Index& budget) const;

  /// All adjacent cells are joined and all their triangles filled. `cells` are sorted and distinct.
  Simplices complex_of(const std::vector<Cell>& cells) const;

 private:
  Cell cell_at(const Eigen::Vector3d& point) const;
  Fix center_of(const Cell& cell) const;
  void bridge(const Eigen::Vector3d& from, const Eigen::Vector3d& to, int depth, std::vector<Cell>& cells) const;

  Eigen::Vector3d middle_, east_, north_;
  /// In Earth radii.
  double spacing_;
};

}  // namespace simplicial
