#pragma once

#include "geometry/polygon.hpp"

namespace curves {

/// Small steps from the unit circle to a counter-clockwise polygon in the standard pose, each with as many points. They
/// follow the curve-shortening flow backwards, which rounds every simple curve and never makes it cross itself
/// (Grayson 1987).
std::vector<Polygon> path_from_circle(const Polygon& target);

}  // namespace curves
