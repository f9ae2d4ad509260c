// What a chart has been given, in the data's own units.
#pragma once

#include "weft/support/plot.hpp"

namespace weft::plot {

struct Point {
  double x, y;
};

struct Mark {
  enum Kind { line, scatter, polygon, faces, segments, arrows, bars, error_bars, band, note };

  Kind kind;
  Style style;  ///< Its colour is always set.
  /// Error bars have a low and a high point each. A band goes out along its low side and back along its high one.
  std::vector<Point> points;
  std::vector<std::int32_t> indices;
  std::size_t corners = 0;
  std::string text;
};

/// Interleaved pixels with 3 (RGB) or 4 (RGBA) channels.
struct Picture {
  std::size_t width = 0, height = 0, channels = 3;
  std::vector<std::uint8_t> pixels;
};

/// The colours of a heat map: sequential from low to high, or diverging around zero if the values have both signs.
struct ColorScale {
  double low = 0, high = 1;

  Color operator()(double value) const {
    return low < 0 && high > 0 ? diverging(value / high) : sequential((value - low) / (high - low));
  }
};

/// A heat map or an image. Its picture has fewer pixels than it has cells if it is large.
struct Matrix {
  std::size_t rows, columns;
  Picture picture;
  bool is_image = false;
  std::optional<ColorScale> scale;
  HeatMapOptions options;
  std::vector<double> values;  ///< Only if they are to be shown.
};

struct Chart::Contents {
  ChartOptions options;
  std::vector<Mark> marks;
  std::optional<Matrix> matrix;
  std::size_t series = 0;
};

}  // namespace weft::plot
