#include "plot/marks.hpp"

namespace weft::plot {
namespace {

Pen pen_of(const Style& style, std::size_t item, double usual_width) {
  const double width = item < style.widths.size() ? style.widths[item] : style.width > 0 ? style.width : usual_width;
  return {item < style.colors.size() ? style.colors[item] : *style.color, width > 0 ? std::min(width, 200.0) : 0,
          style.opacity, style.dashed};
}

/// Finer as there are more items, between the two bounds.
double width_for(std::size_t count, double thinnest, double thickest) {
  return std::clamp(thickest * std::sqrt(300.0 / static_cast<double>(count + 1)), thinnest, thickest);
}

/// Looks the same with fewer points: of each run within half a pixel's width it keeps the ends and the extremes.
std::vector<Point> thinned(std::span<const Point> points) {
  std::vector<Point> kept;
  for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
    std::size_t low = first, high = first;
    for (end = first + 1; end < points.size() && std::abs(points[end].x - points[first].x) < 0.5; ++end) {
      if (points[end].y < points[low].y) low = end;
      if (points[end].y > points[high].y) high = end;
    }
    for (const std::size_t index : {first, std::min(low, high), std::max(low, high), end - 1}) {
      const Point point = points[index];
      if (kept.empty() || std::abs(point.x - kept.back().x) + std::abs(point.y - kept.back().y) > 0.3)
        kept.push_back(point);
    }
  }
  return kept;
}

void paint_line(const Mark& mark, const std::vector<Point>& points, Painter& painter) {
  for (auto start = std::ranges::find_if(points, is_shown); start != points.end();) {
    const auto end = std::find_if_not(start, points.end(), is_shown);
    Pen pen = pen_of(mark.style, 0, 1.8);
    if (points.size() == 1) pen.width *= 3.5;
    painter.stroke(thinned({start, end}), pen);
    start = std::find_if(end, points.end(), is_shown);
  }
}

void paint_dots(const Mark& mark, const std::vector<Point>& points, Painter& painter) {
  const double radius = width_for(points.size(), 0.5, 3.2);
  for (std::size_t i = 0; i < points.size(); ++i) {
    Pen pen = pen_of(mark.style, i, radius);
    pen.width *= 2;
    if (is_shown(points[i])) painter.stroke({&points[i], 1}, pen);
  }
}

void paint_arrow(Point from, Point to, Pen pen, Painter& painter) {
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  if (length == 0 || pen.width == 0) return;
  const double head = std::min(4 + 2.4 * pen.width, 0.6 * length) / length;
  const Point back{(from.x - to.x) * head, (from.y - to.y) * head}, neck{to.x + back.x, to.y + back.y};
  painter.stroke(std::array{from, neck}, pen);
  pen.width = 0;
  const Point wing{-0.45 * back.y, 0.45 * back.x};
  painter.fill(std::array{to, Point{neck.x + wing.x, neck.y + wing.y}, Point{neck.x - wing.x, neck.y - wing.y}}, pen);
}

/// Faces, segments and arrows: shapes whose corners are indices of points.
void paint_joined(const Mark& mark, const std::vector<Point>& points, Painter& painter) {
  const std::size_t count = mark.indices.size() / mark.corners;
  // A face's thin edge hides the seam between it and its neighbours.
  const double width = mark.kind == Mark::faces ? (mark.style.opacity < 1 ? 0 : 0.5) : width_for(count, 0.3, 1.5);
  std::vector<Point> corners(mark.corners);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t corner = 0; corner < mark.corners; ++corner)
      corners[corner] = points[mark.indices[i * mark.corners + corner]];
    if (!std::ranges::all_of(corners, is_shown)) continue;
    const Pen pen = pen_of(mark.style, i, width);
    if (mark.kind == Mark::faces) painter.fill(corners, pen);
    if (mark.kind == Mark::segments && pen.width > 0) painter.stroke(corners, pen);
    if (mark.kind == Mark::arrows) paint_arrow(corners[0], corners[1], pen, painter);
  }
}

void paint_bars(const Mark& mark, const Frame& frame, const std::vector<Point>& tops, Painter& painter) {
  const double half = std::min(0.36 * frame.box.width / (frame.x.high - frame.x.low), 45.0);
  const double base = frame.y.log ? frame.box.bottom() : frame.pixel({0, 0}).y;
  for (std::size_t i = 0; i < tops.size(); ++i) {
    if (!is_shown(tops[i])) continue;
    const auto [x, y] = tops[i];
    painter.fill(std::array<Point, 4>{{{x - half, base}, {x - half, y}, {x + half, y}, {x + half, base}}},
                 pen_of(mark.style, i, 0));
  }
}

void paint_error_bars(const Mark& mark, const std::vector<Point>& ends, Painter& painter) {
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    if (!is_shown(ends[i]) || !is_shown(ends[i + 1])) continue;
    const Pen pen = pen_of(mark.style, i / 2, 1.3);
    painter.stroke({&ends[i], 2}, pen);
    for (const auto [x, y] : {ends[i], ends[i + 1]}) painter.stroke(std::array{Point{x - 4, y}, Point{x + 4, y}}, pen);
  }
}

}  // namespace

void paint(const Mark& mark, const Frame& frame, Painter& painter) {
  std::vector<Point> points(mark.points.size());
  std::ranges::transform(mark.points, points.begin(), [&](Point point) { return frame.pixel(point); });
  switch (mark.kind) {
    case Mark::line:
      return paint_line(mark, points, painter);
    case Mark::scatter:
      return paint_dots(mark, points, painter);
    case Mark::faces:
    case Mark::segments:
    case Mark::arrows:
      return paint_joined(mark, points, painter);
    case Mark::bars:
      return paint_bars(mark, frame, points, painter);
    case Mark::error_bars:
      return paint_error_bars(mark, points, painter);
    case Mark::polygon:
    case Mark::band:
      std::erase_if(points, [](Point point) { return !is_shown(point); });
      return painter.fill(thinned(points), pen_of(mark.style, 0, 0));
    case Mark::note:
      return;
  }
}

}  // namespace weft::plot
