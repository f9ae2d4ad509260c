#pragma once

#include <array>

#include "geometry/polygon.hpp"

namespace curves {

inline constexpr std::array built_in_outlines{"circle", "square", "star",   "heart",
                                              "flower", "gear",   "spiral", "airfoil"};

/// `count` points on the outline with this number in `built_in_outlines`.
Polygon built_in_outline(int number, std::size_t count);

}  // namespace curves
