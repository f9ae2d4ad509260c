// SVG's path and transform grammars. Only svg_path.cpp includes svgpp, which is slow to compile.
#pragma once

#include <optional>
#include <string_view>

#include "geometry/polygon.hpp"

namespace curves {

struct Transform {
  Point x_axis{1, 0}, y_axis{0, 1}, origin;

  Point operator()(Point point) const { return origin + point.x * x_axis + point.y * y_axis; }
  /// First `inner`, then this.
  Transform operator*(const Transform& inner) const {
    const Transform linear{x_axis, y_axis, {}};
    return {linear(inner.x_axis), linear(inner.y_axis), (*this)(inner.origin)};
  }
};

struct Stroke {
  Polygon points;
  bool closed = false;
};

/// The most points that the curves of one drawing may be flattened to.
inline constexpr std::size_t svg_point_limit = 5'000'000;

/// The subpaths, flattened to a few millionths of their size. Throws std::invalid_argument with the cause.
std::vector<Stroke> parse_path_data(std::string_view data);
Transform parse_transform(std::string_view list);

}  // namespace curves
