#include <algorithm>
#include <cmath>

#include "plot/painter.hpp"

namespace weft::plot {
namespace {

/// Canvas pixels for each pixel of the chart, for sharpness on dense screens.
constexpr double density = 2;

/// The first pixel whose centre is at or after `position`, within [0, size].
int first_pixel(double position, int size) {
  return static_cast<int>(std::clamp<double>(position + 0.499999, 0, size));
}

}  // namespace

PixelPainter::PixelPainter(const Box& box)
    : box_(box),
      width_(static_cast<int>(std::ceil(box.width * density))),
      height_(static_cast<int>(std::ceil(box.height * density))),
      canvas_(static_cast<std::size_t>(width_) * height_) {}

Point PixelPainter::to_canvas(Point point) const {
  return {(point.x - box_.left) * density, (point.y - box_.top) * density};
}

void PixelPainter::blend(int column, int row, Color color, float alpha) {
  std::array<float, 4>& pixel = canvas_[static_cast<std::size_t>(row) * width_ + column];
  const std::array<float, 4> paint{1.F * color.red, 1.F * color.green, 1.F * color.blue, 1};
  for (std::size_t part = 0; part < 4; ++part) pixel[part] += alpha * (paint[part] - pixel[part]);
}

void PixelPainter::stroke_segment(Point from, Point to, const Pen& pen) {
  // Walks the longer direction, here called x, and shades each pixel near the line by its distance from it.
  const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
  if (steep) from = {from.y, from.x}, to = {to.y, to.x};
  if (from.x > to.x) std::swap(from, to);
  const int columns = steep ? height_ : width_, rows = steep ? width_ : height_;
  const double dx = to.x - from.x, dy = to.y - from.y, slope = dx > 0 ? dy / dx : 0;
  const double inverse_square = dx > 1e-9 ? 1 / (dx * dx + dy * dy) : 0;
  const double reach = pen.width * density / 2 + 0.5, spread = reach * std::sqrt(1 + slope * slope);
  for (int column = first_pixel(from.x - reach, columns); column < first_pixel(to.x + reach, columns); ++column) {
    const double x = column + 0.5 - from.x, centre = from.y + slope * std::clamp(x, 0.0, dx);
    for (int row = first_pixel(centre - spread, rows); row < first_pixel(centre + spread, rows); ++row) {
      const double y = row + 0.5 - from.y, along = std::clamp((x * dx + y * dy) * inverse_square, 0.0, 1.0);
      const double off_x = x - along * dx, off_y = y - along * dy;
      const double cover = std::min(reach - std::sqrt(off_x * off_x + off_y * off_y), 1.0);
      if (cover > 0)
        blend(steep ? row : column, steep ? column : row, pen.color, static_cast<float>(cover * pen.opacity));
    }
  }
}

void PixelPainter::stroke(std::span<const Point> points, const Pen& pen) {
  if (points.size() == 1) stroke_segment(to_canvas(points[0]), to_canvas(points[0]), pen);
  for (std::size_t i = 1; i < points.size(); ++i) stroke_segment(to_canvas(points[i - 1]), to_canvas(points[i]), pen);
}

void PixelPainter::fill(std::span<const Point> outline, const Pen& pen) {
  crossings_.clear();
  for (std::size_t i = 0; i < outline.size(); ++i) {
    Point top = to_canvas(outline[i]), bottom = to_canvas(outline[i == 0 ? outline.size() - 1 : i - 1]);
    if (top.y > bottom.y) std::swap(top, bottom);
    for (int row = first_pixel(top.y, height_); row < first_pixel(bottom.y, height_); ++row) {
      crossings_.emplace_back(row, top.x + (bottom.x - top.x) * (row + 0.5 - top.y) / (bottom.y - top.y));
    }
  }
  std::ranges::sort(crossings_);
  for (std::size_t i = 0; i + 1 < crossings_.size(); i += 2) {
    const auto [row, left] = crossings_[i];
    for (int column = first_pixel(left, width_); column < first_pixel(crossings_[i + 1].second, width_); ++column) {
      blend(column, row, pen.color, static_cast<float>(pen.opacity));
    }
  }
}

Picture PixelPainter::finish() const {
  Picture picture{static_cast<std::size_t>(width_), static_cast<std::size_t>(height_), 4};
  picture.pixels.reserve(4 * canvas_.size());
  for (const auto& [r, g, b, alpha] : canvas_) {
    const float scale = alpha > 0.002F ? 1 / alpha : 0;
    // Every fifth level is enough for the eye, and packs far better.
    for (const float part : {r * scale, g * scale, b * scale, 255 * alpha}) {
      picture.pixels.push_back(5 * (std::min(static_cast<int>(part) + 2, 255) / 5));
    }
  }
  return picture;
}

}  // namespace weft::plot
