#pragma once

#include "geometry/polygon.hpp"

namespace curves {

/// The larger of the two one-way distances between the outlines, edges included, to four digits.
double hausdorff_distance(const Polygon& first, const Polygon& second);

}  // namespace curves
