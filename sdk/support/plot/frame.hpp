// Everything around a chart's marks: where the plot lies, its title, legend, axes and colour bar.
#pragma once

#include <algorithm>

#include "plot/axis.hpp"
#include "plot/painter.hpp"

namespace weft::plot {

struct Frame {
  Box box;
  Axis x, y;
  std::string svg;  ///< Drawn beneath the marks.

  /// NaN for a point that the axes cannot show.
  Point pixel(Point point) const {
    constexpr double far = 1e6;
    return {std::clamp(x.pixel(point.x), -far, far), std::clamp(y.pixel(point.y), -far, far)};
  }
};

Frame frame_of(const Chart::Contents& chart);

}  // namespace weft::plot
