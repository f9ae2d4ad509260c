#pragma once

#include "geometry/polygon.hpp"

namespace curves {

/// `count` points on the outline, in its direction and from about its first vertex. A polygon of just that many
/// vertices is kept as it is. Otherwise corners become points, and the rest are evenly spaced between them; the
/// set of points does not depend on the polygon's direction or first vertex.
Polygon resampled(const Polygon& polygon, std::size_t count);

}  // namespace curves
