#include <algorithm>
#include <stdexcept>

#include "plot/contents.hpp"

namespace weft::plot {
namespace {

std::vector<Point> points_of(Values x, Values y) {
  if (x.size() != y.size()) throw std::logic_error("a chart was given unequal numbers of x and y");
  std::vector<Point> points(x.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {x[i], y[i]};
  return points;
}

Mark& add(Chart::Contents& chart, Mark::Kind kind, std::vector<Point> points, Style style) {
  // Intervals belong to the series before them.
  const bool interval = kind == Mark::band || kind == Mark::error_bars;
  if (!style.color && kind == Mark::note) style.color = black;
  if (!style.color && interval && !chart.marks.empty()) {
    style.color = chart.marks.back().kind == Mark::bars ? black : chart.marks.back().style.color;
  }
  if (!style.color) style.color = palette(interval ? chart.series : chart.series++);
  return chart.marks.emplace_back(Mark{kind, std::move(style), std::move(points)});
}

void join(Mark& mark, Indices indices, int corners) {
  const auto outside = [&](std::int32_t index) { return index < 0 || index >= std::ssize(mark.points); };
  if (corners < 1 || indices.size() % corners != 0 || std::ranges::any_of(indices, outside)) {
    throw std::logic_error("a chart was given indices that do not fit its points");
  }
  mark.indices.assign(indices.begin(), indices.end());
  mark.corners = corners;
}

}  // namespace

Chart::Chart(ChartOptions options) : contents_(std::make_shared<Contents>(Contents{std::move(options)})) {}

Chart& Chart::line(Values x, Values y, Style style) {
  add(*contents_, Mark::line, points_of(x, y), std::move(style));
  return *this;
}

Chart& Chart::scatter(Values x, Values y, Style style) {
  add(*contents_, Mark::scatter, points_of(x, y), std::move(style));
  return *this;
}

Chart& Chart::polygon(Values x, Values y, Style style) {
  add(*contents_, Mark::polygon, points_of(x, y), std::move(style));
  return *this;
}

Chart& Chart::faces(Values x, Values y, Indices indices, int corners, Style style) {
  join(add(*contents_, Mark::faces, points_of(x, y), std::move(style)), indices, corners);
  return *this;
}

Chart& Chart::segments(Values x, Values y, Indices ends, Style style) {
  join(add(*contents_, Mark::segments, points_of(x, y), std::move(style)), ends, 2);
  return *this;
}

Chart& Chart::arrows(Values x, Values y, Indices ends, Style style) {
  join(add(*contents_, Mark::arrows, points_of(x, y), std::move(style)), ends, 2);
  return *this;
}

Chart& Chart::bars(Values heights, Style style) {
  std::vector<Point> tops(heights.size());
  for (std::size_t i = 0; i < tops.size(); ++i) tops[i] = {static_cast<double>(i), heights[i]};
  add(*contents_, Mark::bars, std::move(tops), std::move(style));
  return *this;
}

Chart& Chart::error_bars(Values x, Values low, Values high, Style style) {
  const std::vector<Point> lows = points_of(x, low), highs = points_of(x, high);
  std::vector<Point> ends;
  for (std::size_t i = 0; i < lows.size(); ++i) ends.insert(ends.end(), {lows[i], highs[i]});
  add(*contents_, Mark::error_bars, std::move(ends), std::move(style));
  return *this;
}

Chart& Chart::band(Values x, Values low, Values high, Style style) {
  std::vector<Point> outline = points_of(x, low);
  const std::vector<Point> highs = points_of(x, high);
  outline.insert(outline.end(), highs.rbegin(), highs.rend());
  if (style.opacity == 1) style.opacity = 0.18;
  add(*contents_, Mark::band, std::move(outline), std::move(style));
  return *this;
}

Chart& Chart::note(double x, double y, std::string text, Style style) {
  add(*contents_, Mark::note, {{x, y}}, std::move(style)).text = std::move(text);
  return *this;
}

}  // namespace weft::plot
