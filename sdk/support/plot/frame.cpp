#include "plot/frame.hpp"

#include "plot/svg.hpp"
#include "weft/support/strings.hpp"

namespace weft::plot {
namespace {

constexpr double margin = 10, line_height = 17, widest_label = 130, color_bar_room = 66;
constexpr std::size_t most_legend_rows = 4;

/// The axis that shows one coordinate of all marks, with a little room around them.
Axis axis_over(const Chart::Contents& chart, double Point::* coordinate, bool log, const std::optional<Range>& range) {
  Axis axis{.log = log, .whole = !chart.options.equal_aspect, .low = INFINITY, .high = -INFINITY};
  const auto include = [&](double value) {
    const double scaled = axis.scaled(value);
    if (std::isnan(scaled)) return;
    axis.low = std::min(axis.low, scaled);
    axis.high = std::max(axis.high, scaled);
    axis.whole = axis.whole && value == std::floor(value);
  };
  bool bars = false;
  for (const Mark& mark : chart.marks) {
    for (const Point& point : mark.points) include(point.*coordinate);
    bars = bars || mark.kind == Mark::bars;
  }
  const bool vertical = coordinate == &Point::y;
  if (bars && vertical) include(0);
  if (axis.low > axis.high) axis.low = 0, axis.high = 1;
  const double size = std::max(std::abs(axis.low), std::abs(axis.high));
  double room = (axis.high - axis.low) * (bars || (log && vertical) ? 0.07 : 0.035);
  if (room < size * 1e-11 || room < 1e-290) room = log ? 0.5 : size < 1e-280 ? 1 : size / 10;
  if (!vertical && (bars || !chart.options.x_categories.empty())) room = 0.6;
  if (!(bars && vertical && axis.low == 0)) axis.low -= room;
  axis.high += room;
  if (range && axis.scaled(range->first) < axis.scaled(range->second)) {
    axis = {.log = log, .low = axis.scaled(range->first), .high = axis.scaled(range->second)};
  }
  return axis;
}

Axis axis_of_cells(std::size_t count) { return {.whole = true, .low = -0.5, .high = static_cast<double>(count) - 0.5}; }

/// Draws the legend from `top` down and returns its height.
double draw_legend(const Chart::Contents& chart, double top, std::string& svg) {
  double left = margin;
  std::size_t rows = 0;
  for (const Mark& mark : chart.marks) {
    if (mark.style.label.empty()) continue;
    const std::string label = fitted(mark.style.label, chart.options.width - 60);
    const double width = 38 + text_width(label);
    if (rows == 0 || left + width > chart.options.width) {
      if (rows == most_legend_rows) {
        svg += text_element({left, top + line_height * rows - 5}, "…");
        break;
      }
      ++rows;
      left = margin;
    }
    const double y = top + line_height * rows - 9;
    const bool area =
        mark.kind == Mark::polygon || mark.kind == Mark::faces || mark.kind == Mark::bars || mark.kind == Mark::band;
    const bool dot = mark.kind == Mark::scatter;
    PathPainter sample(1000);
    sample.stroke(
        std::array{Point{left + (dot ? 10 : 3), y}, Point{left + (dot ? 10 : 18), y}},
        {*mark.style.color, area || dot ? 8 : 2.2, std::max(mark.style.opacity, 0.3), mark.style.dashed && !area});
    svg += *sample.finish() + text_element({left + 26, y + 4}, label, {.anchor = "start", .color = black});
    left += width;
  }
  return line_height * rows;
}

/// Puts the axes on the box. A matrix shrinks the box to keep its cells square; other charts widen a range instead.
void place_axes(const Chart::Contents& chart, Box box, Frame& frame) {
  box.width = std::max(box.width, 10.0);
  box.height = std::max(box.height, 10.0);
  const double x_span = frame.x.high - frame.x.low, y_span = frame.y.high - frame.y.low;
  const double unit = std::min(box.width / x_span, box.height / y_span);
  if (chart.matrix) {
    const double least = chart.matrix->is_image ? 0 : 0.3;
    const double width = std::max({unit * x_span, least * box.width, 1.0});
    box = {box.left + (box.width - width) / 2, box.top, width, std::max({unit * y_span, least * box.height, 1.0})};
  } else if (chart.options.equal_aspect) {
    for (const auto& [axis, length] : {std::pair{&frame.x, box.width}, std::pair{&frame.y, box.height}}) {
      const double extra = (length / unit - (axis->high - axis->low)) / 2;
      axis->low -= extra;
      axis->high += extra;
    }
  }
  frame.box = box;
  frame.x.start = box.left;
  frame.x.end = box.right();
  frame.y.start = chart.matrix ? box.top : box.bottom();
  frame.y.end = chart.matrix ? box.bottom() : box.top;
}

double widest(const std::vector<Tick>& ticks) {
  double width = 0;
  for (const Tick& tick : ticks) width = std::max(width, text_width(tick.label));
  return std::min(width, widest_label);
}

struct Ticks {
  std::vector<Tick> x, y;
  bool slanted = false;  ///< Names along x that have no room side by side.
};

Ticks ticks_of(const Chart::Contents& chart, const Frame& frame) {
  if (!chart.options.axes || (chart.matrix && chart.matrix->is_image)) return {};
  const auto& x_names = chart.matrix ? chart.matrix->options.column_labels : chart.options.x_categories;
  Ticks ticks{x_names.empty() ? frame.x.ticks(80) : frame.x.named_ticks(x_names, 15), frame.y.ticks(55)};
  if (chart.matrix && !chart.matrix->options.row_labels.empty()) {
    ticks.y = frame.y.named_ticks(chart.matrix->options.row_labels, 13);
  }
  ticks.slanted = !x_names.empty() && (widest(ticks.x) + 3) * static_cast<double>(ticks.x.size()) > frame.box.width;
  return ticks;
}

void draw_ticks(const Chart::Contents& chart, const Ticks& ticks, Frame& frame) {
  const Box& box = frame.box;
  PathPainter lines(1 << 20);
  const Pen faint{{233, 236, 241}};
  for (const auto& [value, label] : ticks.x) {
    const double x = frame.x.pixel(value);
    if (chart.options.x_categories.empty()) lines.stroke(std::array{Point{x, box.top}, Point{x, box.bottom()}}, faint);
    frame.svg += text_element({x + (ticks.slanted ? 4 : 0), box.bottom() + (ticks.slanted ? 13 : 16)},
                              fitted(label, widest_label),
                              ticks.slanted ? Lettering{.anchor = "end", .turn = -40} : Lettering{});
  }
  for (const auto& [value, label] : ticks.y) {
    const double y = frame.y.pixel(value);
    lines.stroke(std::array{Point{box.left, y}, Point{box.right(), y}}, faint);
    frame.svg += text_element({box.left - 7, y + 4}, fitted(label, widest_label), {.anchor = "end"});
  }
  if (!chart.matrix) frame.svg += *lines.finish();
  if (!ticks.x.empty() || !ticks.y.empty()) frame.svg += "<rect " + placed(box) + " stroke=\"#c9ced8\"/>";
}

void draw_color_bar(const ColorScale& scale, Frame& frame) {
  constexpr int steps = 32;
  const Box bar{frame.box.right() + 10, frame.box.top, 10, frame.box.height};
  for (int step = 0; step < steps; ++step) {
    const double height = bar.height / steps;
    frame.svg += "<rect " + placed({bar.left, bar.top + step * height, bar.width, height + 0.6}) + " fill=\"" +
                 hex(scale(std::lerp(scale.high, scale.low, step / (steps - 1.0)))) + "\"/>";
  }
  frame.svg +=
      text_element({bar.right() + 4, bar.top + 9}, rounded_number(scale.high, 3), {.anchor = "start", .size = 11});
  frame.svg +=
      text_element({bar.right() + 4, bar.bottom()}, rounded_number(scale.low, 3), {.anchor = "start", .size = 11});
}

}  // namespace

Frame frame_of(const Chart::Contents& chart) {
  const ChartOptions& options = chart.options;
  Frame frame;
  frame.x =
      chart.matrix ? axis_of_cells(chart.matrix->columns) : axis_over(chart, &Point::x, options.log_x, options.x_range);
  frame.y =
      chart.matrix ? axis_of_cells(chart.matrix->rows) : axis_over(chart, &Point::y, options.log_y, options.y_range);

  double top = margin / 2;
  if (!options.title.empty()) {
    const double size = options.width < 300 ? 12 : 14;
    frame.svg += text_element({margin, top + size + 1}, fitted(options.title, options.width - 2 * margin, size),
                              {.anchor = "start", .color = black, .size = size, .bold = true});
    top += size + 6;
  }
  top += draw_legend(chart, top, frame.svg) + margin / 2;

  // The ticks depend on the room for the plot, and that room on their labels; a few rounds settle both.
  const bool color_bar = chart.matrix && chart.matrix->scale;
  const Axis x = frame.x, y = frame.y;
  Ticks ticks;
  double left = 0, below = 0;
  for (int round = 0; round < 3; ++round) {
    left = ticks.y.empty() ? 0 : widest(ticks.y) + 7;
    below = ticks.x.empty() ? 0 : ticks.slanted ? 16 + 0.65 * widest(ticks.x) : line_height;
    const double overhang =
        ticks.slanted ? 0.77 * widest({ticks.x[0]}) - frame.x.pixel(ticks.x[0].value) + frame.box.left : 0;
    const double start = margin + std::max(overhang, left + (options.y_label.empty() ? 0 : line_height));
    const double end = options.width - (color_bar ? color_bar_room : ticks.x.empty() ? margin : 1.6 * margin);
    const double bottom = options.height - margin - below - (options.x_label.empty() ? 0 : line_height);
    frame.x = x;
    frame.y = y;
    place_axes(chart, {start, top, end - start, bottom - top}, frame);
    ticks = ticks_of(chart, frame);
  }

  draw_ticks(chart, ticks, frame);
  const Box& box = frame.box;
  frame.svg += text_element({box.left + box.width / 2, box.bottom() + below + line_height},
                            fitted(options.x_label, options.width));
  frame.svg += text_element({box.left - left - 8, box.top + box.height / 2}, fitted(options.y_label, options.height),
                            {.turn = -90});
  if (color_bar) draw_color_bar(*chart.matrix->scale, frame);
  return frame;
}

}  // namespace weft::plot
