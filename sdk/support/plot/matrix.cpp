// Heat maps and images, reduced to a picture as soon as the chart gets them.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "plot/contents.hpp"

namespace weft::plot {
namespace {

constexpr std::size_t most_cells_shown = 1600;

/// A grid of at most `side` by `side` pixels over a matrix.
struct Bins {
  Bins(std::size_t rows, std::size_t columns, std::size_t side)
      : row_step((rows + side - 1) / side),
        column_step((columns + side - 1) / side),
        height((rows + row_step - 1) / row_step),
        width((columns + column_step - 1) / column_step) {}

  std::size_t operator()(std::size_t row, std::size_t column) const {
    return row / row_step * width + column / column_step;
  }

  std::size_t row_step, column_step, height, width;
};

/// Each pixel shows the largest of its cells, so that a lone entry stays visible. NaN stands for no entry.
void keep_largest(double& pixel, double value) {
  if (std::isfinite(value) && !(std::abs(pixel) >= std::abs(value))) pixel = value;
}

ColorScale scale_of(const std::vector<double>& values) {
  ColorScale scale{0, 0};
  for (const double value : values) scale = {std::fmin(scale.low, value), std::fmax(scale.high, value)};
  if (scale.low == scale.high) return {0, 1};
  const double largest = std::max(-scale.low, scale.high);
  return scale.low < 0 && scale.high > 0 ? ColorScale{-largest, largest} : scale;
}

Picture colored(const Bins& bins, const std::vector<double>& values, const ColorScale& scale) {
  Picture picture{bins.width, bins.height, 3};
  picture.pixels.reserve(3 * values.size());
  for (const double value : values) {
    const Color color = std::isnan(value) ? white : scale(value);
    for (const std::uint8_t part : {color.red, color.green, color.blue}) picture.pixels.push_back(part);
  }
  return picture;
}

void require(bool fits) {
  if (!fits) throw std::logic_error("a chart was given a matrix whose values do not fit its shape");
}

}  // namespace

Chart& Chart::heat_map(Values values, std::size_t rows, std::size_t columns, HeatMapOptions options) {
  require(values.size() == rows * columns);
  if (values.size() == 0) return *this;
  const Bins bins(rows, columns, 400);
  std::vector<double> pixels(bins.width * bins.height, NAN);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      keep_largest(pixels[bins(row, column)], values[row * columns + column]);
    }
  }
  const ColorScale scale = scale_of(pixels);
  Matrix& matrix =
      contents_->matrix.emplace(Matrix{rows, columns, colored(bins, pixels, scale), false, scale, options});
  if (options.show_values && values.size() <= most_cells_shown) {
    for (std::size_t i = 0; i < values.size(); ++i) matrix.values.push_back(values[i]);
  }
  return *this;
}

Chart& Chart::sparse_matrix(Indices row_of, Indices column_of, Values values, std::size_t rows, std::size_t columns) {
  const bool pattern = values.size() == 0;
  require(row_of.size() == column_of.size() && (pattern || values.size() == row_of.size()));
  if (rows == 0 || columns == 0) return *this;
  const Bins bins(rows, columns, 256);
  std::vector<double> pixels(bins.width * bins.height, NAN);
  for (std::size_t i = 0; i < row_of.size(); ++i) {
    const std::size_t row = row_of[i], column = column_of[i];
    require(row < rows && column < columns);
    keep_largest(pixels[bins(row, column)], pattern ? 1 : values[i]);
  }
  const ColorScale scale = scale_of(pixels);
  contents_->matrix = Matrix{rows, columns, colored(bins, pixels, scale)};
  if (!pattern) contents_->matrix->scale = scale;
  return *this;
}

Chart& Chart::image(Values pixels, std::size_t channels, std::size_t rows, std::size_t columns) {
  require(channels >= 1 && channels <= 4 && pixels.size() == channels * rows * columns);
  if (pixels.size() == 0) return *this;
  const Bins bins(rows, columns, 768);
  Picture picture{bins.width, bins.height, channels % 2 == 0 ? 4U : 3U};
  picture.pixels.resize(bins.width * bins.height * picture.channels);
  for (std::size_t shown = 0; shown < picture.channels; ++shown) {
    const std::size_t plane = (channels > 2 ? shown : shown / 3) * rows * columns;
    for (std::size_t pixel = 0; pixel < bins.width * bins.height; ++pixel) {
      const std::size_t top = pixel / bins.width * bins.row_step, left = pixel % bins.width * bins.column_step;
      const std::size_t bottom = std::min(rows, top + bins.row_step),
                        right = std::min(columns, left + bins.column_step);
      double sum = 0;
      for (std::size_t row = top; row < bottom; ++row) {
        for (std::size_t column = left; column < right; ++column) sum += pixels[plane + row * columns + column];
      }
      const double mean = sum / static_cast<double>((bottom - top) * (right - left));
      picture.pixels[pixel * picture.channels + shown] = mean > 0 ? std::lround(255 * std::min(mean, 1.0)) : 0;
    }
  }
  contents_->matrix = Matrix{rows, columns, std::move(picture), true};
  return *this;
}

}  // namespace weft::plot
