#pragma once

#include <array>

#include "geometry/polygon.hpp"

namespace curves {

/// Networks see every target in one standard pose: centred, of size 1, counter-clockwise and in step with the unit
/// circle. A frame leads from there back to the target's own units, direction and first point.
struct Frame {
  Point centre;
  Point x_axis{1, 0}, y_axis{0, 1};
  /// The network's parameter t at the target's first point, and whether t rises (1) or falls (-1) from there.
  double start = 0, direction = 1;

  Point to_target(Point standard) const { return centre + standard.x * x_axis + standard.y * y_axis; }
  Point to_standard(Point own) const;
  /// The parameter t, in [0, 1), at this fraction of the way round the target.
  double parameter(double fraction) const;
  /// True for a drawing whose y axis points down.
  bool mirrored() const { return cross(x_axis, y_axis) < 0; }

  static constexpr int numbers = 8;
  using Numbers = std::array<double, numbers>;
};

/// With `stretch`, the standard pose is equally wide in all directions, which suits thin shapes.
Frame frame_of(const Polygon& samples, bool y_down, bool stretch);

/// The samples in the standard pose, where point i of n belongs to t = i / n.
Polygon in_standard_pose(const Polygon& samples, const Frame& frame);

}  // namespace curves
