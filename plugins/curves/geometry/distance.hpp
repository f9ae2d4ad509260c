#pragma once

#include "geometry/polygon.hpp"

namespace curves {

/// The larger of the two one-way distances between the outlines, edges included, to four digits.
double hausdorff_distance(const Polygon& first, const Polygon& second);

/// Over the coordinates of partner points. The first pair counts twice, as in a file that ends by repeating it.
double mean_squared_error(const Polygon& fit, const Polygon& target);

}  // namespace curves
